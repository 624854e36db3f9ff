//! Writes a snapshot's body. `read.rs` is its mirror.

use std::collections::HashMap;

use crate::collision::tracks::{Rates, Track, Tracks};
use crate::simulation::leaps::Leap;
use crate::simulation::snapshot::{SavedSchool, Snapshot, World};
use crate::world::capsule::Capsule;
use crate::world::heightfield::Floor;
use crate::world::moving::Moving;
use crate::world::solid::meshes_of;
use crate::{Event, Events, FishState, Heightfield, Mesh, Solid, Species, Viewpoint};

/// A fish's state is stored as its place in this list.
pub const STATES: [Option<FishState>; 4] =
    [Some(FishState::Swimming), Some(FishState::Stranded), Some(FishState::Held), None];

/// So is a solid's opacity.
pub const OPACITIES: [Option<bool>; 3] = [None, Some(false), Some(true)];

/// Appends numbers, little-endian.
macro_rules! put {
    ($bytes:expr, $($value:expr),*) => {{ $($bytes.extend($value.to_le_bytes());)* }};
}

pub fn snapshot(bytes: &mut Vec<u8>, snapshot: &Snapshot) {
    put!(bytes, snapshot.step_rate, u8::from(snapshot.world.is_some()));
    if let Some(saved) = &snapshot.world {
        world(bytes, saved);
    }
    put!(bytes, Species::PARAMETERS.len() as u8);
    for parameter in Species::PARAMETERS {
        put!(bytes, parameter.name().len() as u8);
        bytes.extend(parameter.name().as_bytes());
    }
    put!(bytes, snapshot.schools.len() as u32);
    snapshot.schools.iter().for_each(|saved| school(bytes, saved));
}

fn world(bytes: &mut Vec<u8>, world: &World) {
    put!(bytes, world.steps, world.next_serial);
    match &world.around.floor {
        Floor::Flat(height) => put!(bytes, 0u8, height),
        Floor::Field(field) => heightfield(bytes, Some(field)),
    }
    capsules(bytes, &world.around.threats);
    capsules(bytes, &world.around.obstacles);
    let lists = [Some(&world.around.solids), world.tracks.solids.before.as_ref()];
    let indices = meshes(bytes, &meshes_of(lists.into_iter().flatten().flat_map(|list| &list.set)));
    solids(bytes, &world.around.solids, &indices);
    tracks(bytes, &world.tracks.obstacles, capsules);
    tracks(bytes, &world.tracks.solids, |bytes, list| solids(bytes, list, &indices));
    heightfield(bytes, world.around.surface.as_ref());
    put!(bytes, world.around.flows.len() as u32);
    for flow in &world.around.flows {
        let ([columns, rows, layers], origin) = (flow.size(), flow.origin());
        put!(bytes, columns, rows, layers, flow.cell_size(), origin.x, origin.y, origin.z);
        bytes.extend(flow.samples().iter().flat_map(|sample| sample.to_array()).flat_map(f32::to_le_bytes));
    }
    put!(bytes, world.around.force_uniforms.len() as u32);
    bytes.extend(world.around.force_uniforms.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
    events(bytes, &world.events);
    put!(bytes, world.around.viewpoints.len() as u32);
    for Viewpoint { position, full_rate_within, sleep_beyond } in &world.around.viewpoints {
        put!(bytes, position.x, position.y, position.z, full_rate_within, sleep_beyond.unwrap_or(f32::INFINITY));
    }
}

fn events(bytes: &mut Vec<u8>, events: &Events) {
    put!(bytes, events.lost, events.list.len() as u32);
    for Event { step, kind, school, id, position } in &events.list {
        let (code, by) = kind.code();
        put!(bytes, step, school.serial, school.index, id, position.x, position.y, position.z, code as u8);
        by.into_iter().for_each(|(school, id)| put!(bytes, school.serial, school.index, id));
    }
}

fn heightfield(bytes: &mut Vec<u8>, field: Option<&Heightfield>) {
    put!(bytes, u8::from(field.is_some()));
    if let Some(field) = field {
        put!(bytes, field.size()[0], field.size()[1], field.cell_size(), field.origin().x, field.origin().y);
        bytes.extend(field.heights().flat_map(f32::to_le_bytes));
    }
}

fn capsules(bytes: &mut Vec<u8>, capsules: &Moving<Capsule>) {
    put!(bytes, capsules.age, capsules.set.len() as u32);
    for capsule in &capsules.set {
        let (a, b, velocity) = (capsule.a, capsule.b, capsule.velocity);
        put!(bytes, a.x, a.y, a.z, b.x, b.y, b.z, capsule.radius, velocity.x, velocity.y, velocity.z, capsule.strength);
        put!(bytes, capsule.affects, capsule.shelter);
    }
}

/// Returns each one's index, by its address.
fn meshes(bytes: &mut Vec<u8>, meshes: &[&Mesh]) -> HashMap<usize, u32> {
    put!(bytes, meshes.len() as u32);
    for mesh in meshes {
        put!(bytes, mesh.vertices().len() as u32, mesh.triangles().len() as u32);
        bytes.extend(mesh.vertices().iter().flat_map(|vertex| vertex.to_array()).flat_map(f32::to_le_bytes));
        bytes.extend(mesh.triangles().as_flattened().iter().flat_map(|index| index.to_le_bytes()));
    }
    meshes.iter().map(|mesh| mesh.address()).zip(0..).collect()
}

fn solids(bytes: &mut Vec<u8>, solids: &Moving<Solid>, indices: &HashMap<usize, u32>) {
    put!(bytes, solids.age, solids.set.len() as u32);
    for Solid { mesh, position, rotation, scale, velocity, angular_velocity: spin, opaque } in &solids.set {
        put!(bytes, indices[&mesh.address()], position.x, position.y, position.z);
        put!(bytes, rotation.x, rotation.y, rotation.z, rotation.w);
        put!(bytes, scale.x, scale.y, scale.z, velocity.x, velocity.y, velocity.z, spin.x, spin.y, spin.z);
        put!(bytes, OPACITIES.iter().position(|known| known == opaque).unwrap_or_default() as u8);
    }
}

fn tracks<T>(bytes: &mut Vec<u8>, tracks: &Tracks<T>, list: impl Fn(&mut Vec<u8>, &Moving<T>)) {
    put!(bytes, u8::from(tracks.before.is_some()));
    tracks.before.iter().for_each(|before| list(bytes, before));
    put!(bytes, tracks.tracks.len() as u32);
    for (index, Track { age, interval, rates: Rates { velocity, spin, growth }, is_sudden }) in &tracks.tracks {
        put!(bytes, *index as u32, age, interval, velocity.x, velocity.y, velocity.z, spin.x, spin.y, spin.z, growth);
        put!(bytes, u8::from(*is_sudden));
    }
}

fn school(bytes: &mut Vec<u8>, saved: &SavedSchool) {
    let SavedSchool { id, school, history, calm_for, leap: saved_leap, fish } = saved;
    put!(bytes, id.serial, id.index, history.age, history.unedited, history.lag);
    bytes.extend(Species::PARAMETERS.iter().flat_map(|parameter| parameter.get(&school.species).to_le_bytes()));
    put!(bytes, school.species.look, school.count, school.home.x, school.home.y, school.home_radius, school.surface);
    put!(bytes, school.current.x, school.current.y, school.current.z, school.fear_radius);
    put!(bytes, u8::from(school.asleep), school.seed, school.label, school.inside.unwrap_or(u32::MAX));
    put!(bytes, school.groups, school.affects, history.aside.x, history.aside.y, history.path_age);
    put!(bytes, school.path.as_ref().map_or(0, |path| path.points.len() as u32));
    if let Some(path) = &school.path {
        path.points.iter().for_each(|point| put!(bytes, point.x, point.y, point.z));
        put!(bytes, path.radius, u8::from(path.is_loop), path.duration.unwrap_or(0.0));
    }
    put!(bytes, u8::from(history.roused == Some(history.total_age())), calm_for.unwrap_or(u32::MAX));
    put!(bytes, history.carried.x, history.carried.y, history.turn.unwrap_or(u32::MAX), u8::from(saved_leap.is_some()));
    saved_leap.iter().for_each(|saved| leap(bytes, saved));
    for fish in fish {
        let (position, velocity) = (fish.position, fish.velocity);
        let state = STATES.iter().position(|state| *state == fish.state).unwrap_or_default() as u8;
        put!(bytes, position.x, position.y, position.z, velocity.x, velocity.y, velocity.z, fish.alarm, state);
        put!(bytes, fish.startle, fish.data, if school.path.is_some() { fish.progress } else { 0.0 });
        fish.drives.timers().into_iter().for_each(|ticks| put!(bytes, ticks as u16));
        put!(bytes, fish.drives.phase() as u8);
    }
}

fn leap(bytes: &mut Vec<u8>, Leap { length, ahead, is_current, bounds, home, starts }: &Leap) {
    put!(bytes, *length as u8, *ahead as u8, u8::from(*is_current), home.x, home.y, u8::from(bounds.is_some()));
    bounds.iter().flatten().for_each(|corner| put!(bytes, corner.x, corner.y, corner.z));
    for (position, velocity) in starts {
        put!(bytes, position.x, position.y, position.z, velocity.x, velocity.y, velocity.z);
    }
}
