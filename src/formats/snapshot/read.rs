//! Reads and checks a snapshot's body. No count is trusted before the bytes that it claims are seen to be there.

use std::collections::HashSet;

use glam::{DVec2, DVec3, IVec2, IVec3, Vec3};

use super::write::{OPACITIES, STATES};
use crate::collision::tracks::{Rates, Track, Tracks, WallTracks};
use crate::error::check;
use crate::gpu::layout::{AGROUND, EATEN, LONGEST_LEAP, LURED, MOST_TICKS, RESTING, STARTLED};
use crate::questions::answers::{Drives, FishRecord, records};
use crate::roster::History;
use crate::simulation::leaps::Leap;
use crate::simulation::snapshot::{SavedSchool, Snapshot, World};
use crate::world::capsule::Capsule;
use crate::world::clock::check_step_rate;
use crate::world::heightfield::Floor;
use crate::world::moving::Moving;
use crate::world::point::{check_height, check_velocity};
use crate::world::surroundings::Surroundings;
use crate::{
    Error, Event, EventKind, Events, Flow, Heightfield, Mesh, Parameter, Path, Result, School, SchoolId, Solid,
    Species, Viewpoint, limits,
};

/// Far above any real count of steps, and far enough below the largest that counting on cannot overflow.
const MAX_STEPS: u64 = 1 << 62;

/// Far above how far any fish can be from its home, in metres.
const MAX_LAG: f64 = 1e6;

pub struct Reader<'a>(pub &'a [u8]);

macro_rules! numbers {
    ($($type:ident),*) => {$(
        pub fn $type(&mut self) -> Result<$type> {
            Ok($type::from_le_bytes(bytemuck::pod_read_unaligned(self.take(size_of::<$type>() as u64, "a number")?)))
        }
    )*};
}

impl<'a> Reader<'a> {
    numbers!(u8, u16, u32, u64, i32, f32, f64);

    fn take(&mut self, bytes: u64, what: impl std::fmt::Display) -> Result<&'a [u8]> {
        let taken = usize::try_from(bytes).ok().and_then(|bytes| self.0.split_off(..bytes));
        taken.ok_or_else(|| Error::snapshot(format!("it claims {what}, and has only {} bytes left", self.0.len())))
    }

    fn flag(&mut self, field: &str) -> Result<bool> {
        Ok(self.choice(field, 1)? == 1)
    }

    fn steps(&mut self, field: &str) -> Result<u64> {
        let value = self.u64()?;
        check(field, value, 0..=MAX_STEPS).map(|()| value)
    }

    fn count(&mut self, field: &str, most: u32) -> Result<u32> {
        let value = self.u32()?;
        check(field, value, 0..=most).map(|()| value)
    }

    /// A byte of at most so much.
    fn choice(&mut self, field: &str, most: u32) -> Result<u32> {
        let value = self.u8()?.into();
        check(field, value, 0..=most).map(|()| value)
    }

    fn school_id(&mut self) -> Result<SchoolId> {
        Ok(SchoolId { serial: self.count("serial", u32::MAX - 1)?, index: self.count("index", limits::SCHOOLS - 1)? })
    }

    fn dvec2(&mut self) -> Result<DVec2> {
        Ok(DVec2::new(self.f64()?, self.f64()?))
    }

    fn dvec3(&mut self) -> Result<DVec3> {
        Ok(DVec3::new(self.f64()?, self.f64()?, self.f64()?))
    }

    fn vec3(&mut self) -> Result<Vec3> {
        Ok(Vec3::new(self.f32()?, self.f32()?, self.f32()?))
    }
}

pub fn snapshot(bytes: &[u8], version: u32) -> Result<Snapshot> {
    let reader = &mut Reader(bytes);
    let step_rate = reader.f64()?;
    check_step_rate(step_rate)?;
    let world = reader.flag("has_world")?.then(|| world(reader, version)).transpose()?;
    let parameters = (0..reader.u8()?).map(|_| parameter(reader)).collect::<Result<Vec<_>>>()?;
    let count = reader.count("schools", limits::SCHOOLS)?;
    let schools = (0..count).map(|_| school(reader, &parameters, version)).collect::<Result<Vec<_>>>()?;

    let mut indices = HashSet::new();
    let in_order = schools.is_sorted_by(|a, b| a.id.serial < b.id.serial);
    if !in_order || !schools.iter().all(|saved| indices.insert(saved.id.index)) {
        return Err(Error::snapshot("its schools are out of order, or two have one id"));
    }
    if !reader.0.is_empty() {
        return Err(Error::snapshot(format!("{} bytes follow its last school", reader.0.len())));
    }
    Ok(Snapshot { step_rate, world, schools })
}

fn world(reader: &mut Reader<'_>, version: u32) -> Result<World> {
    let (steps, next_serial) = (reader.steps("steps")?, reader.count("next_serial", u32::MAX - 1)?);
    let mut around = Surroundings {
        floor: floor(reader)?,
        threats: capsules(reader, "threats", limits::THREATS, version)?,
        obstacles: capsules(reader, "obstacles", limits::OBSTACLES, version)?,
        ..Default::default()
    };
    let mut tracks = WallTracks::default();
    if version >= 2 {
        let meshes = meshes(reader)?;
        around.solids = solids(reader, &meshes, version)?;
        if version >= 3 {
            let obstacles = |reader: &mut Reader<'_>| capsules(reader, "obstacles", limits::OBSTACLES, version);
            tracks.obstacles = tracks_of(reader, &around.obstacles, obstacles)?;
            tracks.solids = tracks_of(reader, &around.solids, |reader| solids(reader, &meshes, version))?;
        }
        around.surface = heightfield(reader)?;
        around.flows = (0..reader.count("flows", limits::FLOWS)?).map(|_| flow(reader)).collect::<Result<_>>()?;
        Flow::check_list(&around.flows)?;
        let uniforms = reader.count("uniforms", limits::FORCE_UNIFORMS)?;
        for number in around.force_uniforms[..uniforms as usize].as_flattened_mut() {
            *number = reader.f32()?;
            check("a uniform", *number, f32::MIN..=f32::MAX)?;
        }
    }
    let events = if version >= 3 { events(reader, steps)? } else { Events::default() };
    if version >= 3 {
        let viewpoints = (0..reader.count("viewpoints", limits::VIEWPOINTS)?).map(|_| viewpoint(reader));
        around.viewpoints = viewpoints.collect::<Result<_>>()?;
        Viewpoint::check_list(&around.viewpoints)?;
    }
    Ok(World { steps, next_serial, around, tracks, events })
}

fn viewpoint(reader: &mut Reader<'_>) -> Result<Viewpoint> {
    let viewpoint = Viewpoint::new(reader.dvec3()?, reader.f32()?);
    Ok(Viewpoint { sleep_beyond: Some(reader.f32()?).filter(|metres| *metres != f32::INFINITY), ..viewpoint })
}

fn events(reader: &mut Reader<'_>, steps: u64) -> Result<Events> {
    let lost = reader.steps("lost")?;
    let list = (0..reader.count("events", limits::EVENTS)?).map(|_| {
        let (step, school, id) = (reader.u64()?, reader.school_id()?, reader.count("an event's fish", limits::FISH)?);
        check("an event's step", step, 0..=steps)?;
        let (position, farthest) = (reader.dvec3()?, 2.0 * limits::WORLD);
        position.to_array().into_iter().try_for_each(|along| check("an event's place", along, -farthest..=farthest))?;
        let kind = match reader.choice("an event's kind", AGROUND)? {
            EATEN => EventKind::Eaten { by_school: reader.school_id()?, by_id: reader.count("by_id", limits::FISH)? },
            STARTLED => EventKind::Startled,
            LURED => EventKind::Lured,
            _ => EventKind::Stranded,
        };
        Ok(Event { step, kind, school, id, position })
    });
    Ok(Events { list: list.collect::<Result<_>>()?, lost })
}

fn floor(reader: &mut Reader<'_>) -> Result<Floor> {
    if let Some(field) = heightfield(reader)? {
        return Ok(Floor::Field(field));
    }
    let height = reader.f32()?;
    check_height("floor", height).map(|()| Floor::Flat(height))
}

fn heightfield(reader: &mut Reader<'_>) -> Result<Option<Heightfield>> {
    if !reader.flag("has_heightfield")? {
        return Ok(None);
    }
    let (size, cell_size, origin) = ([reader.u32()?, reader.u32()?], reader.f64()?, reader.dvec2()?);
    Heightfield::check_size(size[0].into(), size[1].into())?;
    let samples = u64::from(size[0] * size[1]);
    let heights = records(reader.take(4 * samples, format_args!("{samples} heights"))?).map(f32::from_le_bytes);
    Heightfield::new(size, cell_size, Vec::from_iter(heights))?.with_origin(origin).map(Some)
}

fn flow(reader: &mut Reader<'_>) -> Result<Flow> {
    let (size, cell_size, origin) = ([reader.u32()?, reader.u32()?, reader.u32()?], reader.f64()?, reader.dvec3()?);
    Flow::check_size(size)?;
    let samples = u64::from(size[0] * size[1] * size[2]);
    let samples = records::<[[u8; 4]; 3]>(reader.take(12 * samples, format_args!("{samples} velocities"))?);
    Flow::new(size, cell_size, &Vec::from_iter(samples.map(|sample| sample.map(f32::from_le_bytes))))?
        .with_origin(origin)
}

fn path(reader: &mut Reader<'_>) -> Result<Option<Path>> {
    let points = (0..reader.count("path", limits::PATH_POINTS)?).map(|_| reader.dvec3()).collect::<Result<Vec<_>>>()?;
    if points.is_empty() {
        return Ok(None);
    }
    let (radius, is_loop) = (reader.f32()?, reader.flag("path_loop")?);
    Ok(Some(Path { points, radius, is_loop, duration: Some(reader.f32()?).filter(|seconds| *seconds != 0.0) }))
}

fn capsules(reader: &mut Reader<'_>, field: &str, most: u32, version: u32) -> Result<Moving<Capsule>> {
    let age = reader.steps("age")?;
    let set = (0..reader.count(field, most)?).map(|_| {
        let (a, b, radius) = (reader.dvec3()?, reader.dvec3()?, reader.f32()?);
        let (velocity, strength) = (reader.vec3()?, reader.f32()?);
        let affects = if version >= 2 { reader.u32()? } else { u32::MAX };
        let shelter = if version >= 3 { reader.f32()? } else { 0.0 };
        Capsule { a, b, radius, velocity, strength, affects, shelter }.validated("radius")
    });
    Ok(Moving { set: set.collect::<Result<_>>()?, age })
}

/// Those of two lists of solids.
fn meshes(reader: &mut Reader<'_>) -> Result<Vec<Mesh>> {
    let mut all_triangles = 0u64;
    let meshes = (0..reader.count("meshes", 2 * limits::SOLIDS)?).map(|_| {
        let (vertices, triangles) = (u64::from(reader.u32()?), u64::from(reader.u32()?));
        all_triangles += triangles;
        Mesh::check_size(vertices, triangles.max(all_triangles.div_ceil(2)))?;
        let mut rows =
            |count, what| reader.take(12 * count, format_args!("{count} {what}")).map(records::<[[u8; 4]; 3]>);
        let vertices = Vec::from_iter(rows(vertices, "vertices")?.map(|vertex| vertex.map(f32::from_le_bytes)));
        Mesh::new(&vertices, &Vec::from_iter(rows(triangles, "triangles")?.map(|row| row.map(u32::from_le_bytes))))
    });
    meshes.collect()
}

fn solids(reader: &mut Reader<'_>, meshes: &[Mesh], version: u32) -> Result<Moving<Solid>> {
    let age = reader.steps("age")?;
    let set = (0..reader.count("solids", limits::SOLIDS)?).map(|_| {
        let mesh = meshes.get(reader.u32()? as usize).ok_or_else(|| Error::snapshot("a solid's mesh is not in it"))?;
        let solid = Solid::new(mesh, reader.dvec3()?).with_rotation(reader.vec3()?.extend(reader.f32()?));
        let solid = solid.with_scale(reader.vec3()?).with_velocity(reader.vec3()?);
        if version < 3 {
            return Ok(solid);
        }
        let solid = solid.with_angular_velocity(reader.vec3()?);
        Ok(Solid { opaque: OPACITIES[reader.choice("opaque", 2)? as usize], ..solid })
    });
    Ok(Moving { age, ..Moving::of_solids(&set.collect::<Result<Vec<_>>>()?)? })
}

fn tracks_of<T>(
    reader: &mut Reader<'_>,
    now: &Moving<T>,
    list: impl Fn(&mut Reader<'_>) -> Result<Moving<T>>,
) -> Result<Tracks<T>> {
    let before = reader.flag("has_an_earlier_list")?.then(|| list(reader)).transpose()?;
    let bodies = before.as_ref().unwrap_or(now).set.len() as u32;
    let tracks = (0..reader.count("tracks", bodies)?).map(|_| {
        let index = reader.count("a track's index", bodies - 1)? as usize;
        let (age, interval) = (reader.count("a track's age", 1000)?, reader.count("a track's interval", 1000)?);
        let rates = Rates { velocity: reader.dvec3()?, spin: reader.dvec3()?, growth: reader.f64()? };
        let sizes = [rates.velocity.length(), rates.spin.length(), rates.growth.abs()];
        sizes.into_iter().try_for_each(|size| check("a track's rate", size, 0.0..=f64::from(limits::SPEED)))?;
        Ok((index, Track { age, interval, rates, is_sudden: reader.flag("is_sudden")? }))
    });
    Ok(Tracks { tracks: tracks.collect::<Result<_>>()?, before })
}

fn parameter(reader: &mut Reader<'_>) -> Result<&'static Parameter> {
    let length = reader.u8()?;
    let name = String::from_utf8_lossy(reader.take(length.into(), "a name")?);
    Parameter::named(&name)
        .ok_or_else(|| Error::snapshot(format!("its species have {name:?}, which is newer: upgrade shoaling")))
}

fn school(reader: &mut Reader<'_>, parameters: &[&Parameter], version: u32) -> Result<SavedSchool> {
    let id = reader.school_id()?;
    let (age, unedited) = (reader.steps("age")?, reader.steps("unedited")?);
    let mut history = History { age, unedited, lag: reader.f64()?, ..Default::default() };

    // A number that the file does not name is newer than it, and zero turns its behaviour off.
    let mut species = Species::shoal();
    Species::PARAMETERS.iter().for_each(|parameter| parameter.set(&mut species, 0.0));
    for parameter in parameters {
        parameter.set(&mut species, reader.f32()?);
    }
    species.look = reader.u32()?;
    let mut school = School {
        count: reader.u32()?,
        home: reader.dvec2()?,
        home_radius: reader.f32()?,
        surface: reader.f32()?,
        current: reader.vec3()?,
        fear_radius: reader.f32()?,
        asleep: reader.flag("asleep")?,
        seed: reader.u64()?,
        label: reader.u64()?,
        ..School::new(species, 0, DVec2::ZERO, 0.0)
    };
    if version >= 2 {
        school.inside = Some(reader.u32()?).filter(|solid| *solid != u32::MAX);
        (school.groups, school.affects) = (reader.u32()?, reader.u32()?);
        (history.aside, history.path_age) = (reader.dvec2()?, reader.steps("path_age")?);
        school.path = path(reader)?;
    }
    if version >= 3 && reader.flag("is_roused")? {
        history = history.rouse();
    }
    let calm_for = if version >= 3 { Some(reader.u32()?).filter(|steps| *steps != u32::MAX) } else { None };
    school.validate()?;
    let mut saved_leap = None;
    if version >= 3 {
        (history.carried, history.turn) = (reader.dvec2()?, Some(reader.u32()?).filter(|turn| *turn != u32::MAX));
        check("turn", history.turn.unwrap_or(0), 0..=LONGEST_LEAP - 1)?;
        saved_leap = reader.flag("has_leap")?.then(|| leap(reader, &school)).transpose()?;
    }
    let lags = [history.lag, history.aside.length(), history.carried.length()];
    lags.into_iter().try_for_each(|lag| check("lag", lag, 0.0..=MAX_LAG))?;

    let fish_bytes = [41, 53, 60][version as usize - 1];
    let rows = &mut Reader(reader.take(fish_bytes * u64::from(school.count), format_args!("{} fish", school.count))?);
    let fish = (0..school.count).map(|_| fish(rows, &school, version)).collect::<Result<_>>()?;
    Ok(SavedSchool { id, school, history, calm_for, leap: saved_leap, fish })
}

fn leap(reader: &mut Reader<'_>, school: &School) -> Result<Leap> {
    let length = reader.choice("a leap's length", LONGEST_LEAP)?;
    let (ahead, is_current) = (reader.choice("the rest of a leap", length)?, reader.flag("is_current")?);
    let home = IVec2::new(reader.i32()?, reader.i32()?);
    let has_bounds = reader.flag("has_bounds")?;
    let mut corner = || Ok::<_, Error>(IVec3::new(reader.i32()?, reader.i32()?, reader.i32()?));
    let bounds = if has_bounds { Some([corner()?, corner()?]) } else { None };
    let count = if ahead > 0 { school.count } else { 0 };
    let rows = &mut Reader(reader.take(36 * u64::from(count), format_args!("{count} fish in a leap"))?);
    let starts = (0..count).map(|_| {
        let (position, velocity) = (rows.dvec3()?, rows.vec3()?);
        check_motion(school, position, velocity).map(|()| (position, velocity))
    });
    Ok(Leap { length, ahead, is_current, bounds, home, starts: starts.collect::<Result<_>>()? })
}

/// Whatever a simulation can hold is accepted, even where a fish could not be put.
fn check_motion(school: &School, position: DVec3, velocity: Vec3) -> Result<()> {
    for offset in (position - school.anchor()).to_array() {
        check("a fish's distance from home", offset, -32_769.0..=32_769.0)?;
    }
    check_velocity("a fish's velocity", velocity, limits::SPEED)
}

fn fish(reader: &mut Reader<'_>, school: &School, version: u32) -> Result<FishRecord> {
    let (position, velocity, alarm, state) = (reader.dvec3()?, reader.vec3()?, reader.f32()?, reader.u8()?);
    let (startle, data, progress) =
        if version >= 2 { (reader.f32()?, reader.u32()?, reader.f32()?) } else { (0.0, 0, 0.0) };
    check_motion(school, position, velocity)?;
    check("a fish's alarm", alarm, 0.0..=1.0)?;
    check("a fish's startle", startle, 0.0..=1.0)?;
    check("a fish's progress", progress, -1e6..=1e6)?;
    check("a fish's state", state, 0..=3)?;
    let drives = if version >= 3 { drives(reader)? } else { Drives::default() };
    Ok(FishRecord { position, velocity, alarm, startle, data, progress, drives, state: STATES[usize::from(state)] })
}

fn drives(reader: &mut Reader<'_>) -> Result<Drives> {
    let timers = [reader.u16()?, reader.u16()?, reader.u16()?].map(u32::from);
    timers.into_iter().try_for_each(|ticks| check("a fish's timer", ticks, 0..=MOST_TICKS))?;
    Ok(Drives::new(timers, reader.choice("a fish's phase", RESTING)?))
}
