//! From a scene's text to its parts, each of them checked.

use std::collections::hash_map::{Entry, HashMap};
use std::ops::Range;
use std::path::Path;

use glam::{DVec2, DVec3, Quat, Vec3};

use super::table::Table;
use super::{Scene, SceneSchool, Timed};
use crate::error::check;
use crate::formats::file::Fault;
use crate::world::clock::check_step_rate;
use crate::world::heightfield::Floor;
use crate::world::point::check_height;
use crate::world::surroundings::DEFAULT_FLOOR;
use crate::{Mesh, Obstacle, Parameter, School, Solid, Species, TerrainFile, TerrainOptions, Threat, limits};

const SCHOOL_KEYS: [&str; 12] = [
    "preset",
    "count",
    "home",
    "home_radius",
    "surface",
    "current",
    "fear_radius",
    "seed",
    "start",
    "end",
    "look",
    "inside",
];
const FILE_KEYS: [&str; 8] =
    ["file", "cell_size", "origin", "height_range", "size", "big_endian", "flip_rows", "nodata"];

pub fn scene(path: &Path, text: &str) -> Result<Scene, Fault> {
    let entries = toml::de::DeTable::parse(text).map_err(|cause| {
        let offset = cause.span().map_or(0, |span| span.start);
        let line = text.get(..offset).unwrap_or(text).rfind('\n').map_or(text, |end| &text[end + 1..]).lines().next();
        let message = format!("`{:.80}` is not valid TOML: {}", line.unwrap_or_default().trim(), cause.message());
        Fault::at(text.as_bytes(), offset, message)
    })?;
    let root = Table::root(text, entries.get_ref());
    root.refuse_keys_but(&["seed", "step_rate", "terrain", "school", "threat", "obstacle", "solid"])?;
    let step_rate = root.number("step_rate")?.unwrap_or(60.0);
    check_step_rate(step_rate).map_err(|error| root.locate(error))?;

    let schools = root.tables("school")?;
    if schools.is_empty() {
        return Err(Fault::new(
            "it has no `school`: add a [[school]] table, with `preset`, `count`, `home` and `home_radius`",
        ));
    }
    let solids = solids(&root.tables("solid")?, path)?;
    for table in &schools {
        let inside = table.count("inside", limits::SOLIDS)?.filter(|inside| *inside as usize >= solids.len());
        if let Some(inside) = inside {
            let fix = format!("the scene has {} [[solid]] tables, counted from 0", solids.len());
            return Err(table.fault("inside", format!("`inside` is {inside}: {fix}")));
        }
    }
    let mut schools = timed(&schools, "schools", limits::SCHOOLS, step_rate, school)?;
    let mut copies = HashMap::new();
    for Timed { item, steps } in &mut schools {
        let earlier = copies.entry((item.school.seed, steps.start)).or_insert(0);
        item.copy = std::mem::replace(earlier, *earlier + 1);
    }
    Ok(Scene {
        path: path.into(),
        text: text.into(),
        seed: root.seed("seed")?.unwrap_or(0),
        step_rate,
        schools,
        solids,
        threats: timed(&root.tables("threat")?, "threats", limits::THREATS, step_rate, threat)?,
        obstacles: timed(&root.tables("obstacle")?, "obstacles", limits::OBSTACLES, step_rate, obstacle)?,
        floor: root.table("terrain")?.map_or(Ok(Floor::Flat(DEFAULT_FLOOR)), |table| floor(&table, path))?,
    })
}

/// Reads tables that have a `start` and an `end`, of which only so many may be there at one time.
fn timed<T>(
    tables: &[Table<'_>],
    what: &str,
    most: u32,
    step_rate: f64,
    read: fn(&Table<'_>) -> Result<T, Fault>,
) -> Result<Vec<Timed<T>>, Fault> {
    let items = tables.iter().map(|table| Ok(Timed { item: read(table)?, steps: steps(table, step_rate)? }));
    let items = items.collect::<Result<Vec<_>, Fault>>()?;
    let mut changes: Vec<(u64, i64, usize)> = items
        .iter()
        .enumerate()
        .flat_map(|(index, item)| [(item.steps.start, 1, index), (item.steps.end, -1, index)])
        .collect();
    changes.sort_unstable();
    let mut present = 0;
    for (_, change, index) in changes {
        present += change;
        if present > most.into() {
            return Err(
                tables[index].fault("", format!("this makes {present} {what} at one time, and the limit is {most}"))
            );
        }
    }
    Ok(items)
}

fn steps(table: &Table<'_>, step_rate: f64) -> Result<Range<u64>, Fault> {
    let (start, end) = (table.number("start")?.unwrap_or(0.0), table.number("end")?.unwrap_or(f64::INFINITY));
    check("start", start, 0.0..=1e9).map_err(|error| table.locate(error))?;
    if end.is_nan() || end < start {
        return Err(table.fault("end", format!("`end` is {end}: use a time at or after `start`, which is {start}")));
    }
    Ok((start * step_rate).round() as u64..(end * step_rate).round() as u64)
}

fn velocity(table: &Table<'_>, key: &str) -> Result<Vec3, Fault> {
    Ok(DVec3::from(table.numbers(key)?.unwrap_or_default()).as_vec3())
}

fn school(table: &Table<'_>) -> Result<SceneSchool, Fault> {
    table.refuse_keys_but(&Vec::from_iter(
        SCHOOL_KEYS.into_iter().chain(Species::PARAMETERS.iter().map(Parameter::name)),
    ))?;
    let preset = table.require("preset", Table::text)?;
    let unknown = || table.fault("preset", format!("unknown `preset` {preset:?}: use {}", Species::PRESETS.join(", ")));
    let mut species = Species::preset(&preset.trim().to_lowercase()).ok_or_else(unknown)?;
    let mut stated = Vec::new();
    for parameter in Species::PARAMETERS {
        if let Some(value) = table.float(parameter.name())? {
            parameter.set(&mut species, value);
            stated.push(parameter);
        }
    }
    species.look = table.count("look", Species::LOOKS - 1)?.unwrap_or(species.look);

    let count = table.require("count", |table, key| table.count(key, limits::FISH))?;
    let school = School {
        surface: table.float("surface")?.unwrap_or(0.0),
        current: velocity(table, "current")?,
        fear_radius: table.float("fear_radius")?.unwrap_or(0.0),
        inside: table.count("inside", limits::SOLIDS)?,
        ..School::new(
            species,
            count,
            table.require("home", Table::numbers::<2>)?,
            table.require("home_radius", Table::float)?,
        )
    };
    school.validate().map_err(|error| table.locate(error))?;
    Ok(SceneSchool { school, seed: table.seed("seed")?, stated, copy: 0, offset: table.offset })
}

fn threat(table: &Table<'_>) -> Result<Threat, Fault> {
    table.refuse_keys_but(&["position", "b", "velocity", "fear_radius", "strength", "start", "end"])?;
    let position = table.require("position", Table::numbers::<3>)?;
    let threat =
        Threat::capsule(position, table.numbers("b")?.unwrap_or(position), table.require("fear_radius", Table::float)?)
            .with_velocity(velocity(table, "velocity")?)
            .with_strength(table.float("strength")?.unwrap_or(1.0));
    crate::world::point::check_point("position", threat.a)
        .and(threat.to_capsule())
        .map_err(|error| table.locate(error))?;
    Ok(threat)
}

fn obstacle(table: &Table<'_>) -> Result<Obstacle, Fault> {
    table.refuse_keys_but(&["a", "b", "radius", "velocity", "start", "end"])?;
    let a = table.require("a", Table::numbers::<3>)?;
    let obstacle = Obstacle::capsule(a, table.numbers("b")?.unwrap_or(a), table.require("radius", Table::float)?)
        .with_velocity(velocity(table, "velocity")?);
    obstacle.to_capsule().map_err(|error| table.locate(error))?;
    Ok(obstacle)
}

fn solids(tables: &[Table<'_>], scene_path: &Path) -> Result<Vec<Solid>, Fault> {
    if let Some(table) = tables.get(limits::SOLIDS as usize) {
        return Err(table.fault("", format!("there are {} solids, and the limit is {}", tables.len(), limits::SOLIDS)));
    }
    let (mut meshes, mut triangles) = (HashMap::new(), 0);
    let solids = tables.iter().map(|table| {
        table.refuse_keys_but(&["file", "position", "scale", "yaw", "velocity"])?;
        let mesh = match meshes.entry(table.require("file", Table::text)?) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let mesh = read_mesh(&scene_path.with_file_name("").join(new.key()));
                let mesh = mesh.map_err(|error| table.fault("file", format!("`file` {error}")))?;
                triangles += mesh.triangles().len();
                Mesh::check_size(0, triangles as u64)
                    .map_err(|error| table.fault("file", format!("with this `file`, {error}")))?;
                new.insert(mesh)
            }
        };
        let yaw = table.float("yaw")?.unwrap_or(0.0);
        check("yaw", yaw, -1e6..=1e6).map_err(|error| table.locate(error))?;
        let scale = table.numbers("scale").map(|axes| axes.map(|axes: [f64; 3]| DVec3::from(axes).as_vec3()));
        let scale = scale.or_else(|_| table.float("scale").map(|scale| scale.map(Vec3::splat)))?;
        let solid = Solid::new(mesh, table.numbers::<3>("position")?.unwrap_or_default())
            .with_rotation(Quat::from_rotation_y(yaw.to_radians()))
            .with_scale(scale.unwrap_or(Vec3::ONE))
            .with_velocity(velocity(table, "velocity")?);
        solid.validated().map_err(|error| table.locate(error))
    });
    solids.collect()
}

#[cfg(feature = "mesh")]
fn read_mesh(path: &Path) -> crate::Result<Mesh> {
    Mesh::read(path)
}

#[cfg(not(feature = "mesh"))]
fn read_mesh(path: &Path) -> crate::Result<Mesh> {
    Err(Fault::new("this build reads no meshes: enable the feature `mesh`").in_file(path))
}

fn floor(table: &Table<'_>, scene_path: &Path) -> Result<Floor, Fault> {
    table.refuse_keys_but(&[&["floor"], FILE_KEYS.as_slice()].concat())?;
    let file = match (table.float("floor")?, table.text("file")?) {
        (Some(height), None) => {
            return check_height("floor", height).map(|()| Floor::Flat(height)).map_err(|error| table.locate(error));
        }
        (None, Some(file)) => scene_path.with_file_name("").join(file),
        _ => return Err(table.fault("floor", "[terrain] needs either `file` or `floor`, and not both")),
    };
    let options = TerrainOptions {
        size: table.counts("size")?,
        height_range: table.numbers("height_range")?.map(|range: [f64; 2]| range.map(|height| height as f32)),
        big_endian: table.flag("big_endian")?.unwrap_or(false),
        flip_rows: table.flag("flip_rows")?.unwrap_or(false),
        nodata: table.float("nodata")?,
    };
    let (cell_size, origin) = (table.number("cell_size")?, DVec2::from(table.numbers("origin")?.unwrap_or_default()));
    let field =
        TerrainFile::read(file, &options).and_then(|file| file.into_heightfield(cell_size)?.with_origin(origin));
    field.map(Floor::Field).map_err(|error| match error {
        crate::Error::File { .. } => table.fault("file", format!("`file` {error}")),
        other => table.locate(other),
    })
}
