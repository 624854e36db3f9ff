//! Writes a snapshot's body. `read.rs` is its mirror.

use super::STATES;
use crate::Species;
use crate::simulation::snapshot::{SavedSchool, Snapshot, World};
use crate::world::heightfield::Floor;
use crate::world::threat::Capsules;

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
    match &world.floor {
        Floor::Flat(height) => put!(bytes, 0u8, height),
        Floor::Field(field) => {
            put!(bytes, 1u8, field.size()[0], field.size()[1], field.cell_size(), field.origin().x, field.origin().y);
            bytes.extend(field.heights().flat_map(f32::to_le_bytes));
        }
    }
    capsules(bytes, &world.threats);
    capsules(bytes, &world.obstacles);
}

fn capsules(bytes: &mut Vec<u8>, capsules: &Capsules) {
    put!(bytes, capsules.age, capsules.set.len() as u32);
    for capsule in &capsules.set {
        let (a, b, velocity) = (capsule.a, capsule.b, capsule.velocity);
        put!(bytes, a.x, a.y, a.z, b.x, b.y, b.z, capsule.radius, velocity.x, velocity.y, velocity.z, capsule.strength);
    }
}

fn school(bytes: &mut Vec<u8>, saved: &SavedSchool) {
    let SavedSchool { id, school, history, fish } = saved;
    put!(bytes, id.serial, id.index, history.age, history.unedited, history.lag);
    bytes.extend(Species::PARAMETERS.iter().flat_map(|parameter| parameter.get(&school.species).to_le_bytes()));
    put!(bytes, school.species.look, school.count, school.home.x, school.home.y, school.home_radius, school.surface);
    put!(bytes, school.current.x, school.current.y, school.current.z, school.fear_radius);
    put!(bytes, u8::from(school.asleep), school.seed, school.label);
    for fish in fish {
        let (position, velocity) = (fish.position, fish.velocity);
        let state = STATES.iter().position(|state| *state == fish.state).unwrap_or_default() as u8;
        put!(bytes, position.x, position.y, position.z, velocity.x, velocity.y, velocity.z, fish.alarm, state);
    }
}
