//! From a scene's text to its parts, each of them checked.

use std::collections::HashMap;
use std::ops::Range;

use super::camera::CameraTrack;
use super::capsules::{obstacle, refuge, threat};
use super::oversights::oversights;
use super::table::Table;
use super::timed::{SceneSchool, Timed, first_past};
use super::{Scene, files, models, size};
use crate::error::check;
use crate::formats::file::{Fault, read_file, text_of};
use crate::world::clock::check_step_rate;
use crate::world::heightfield::Floor;
use crate::world::surroundings::DEFAULT_FLOOR;
use crate::{Error, Parameter, Path, Result, School, Species, limits};

/// A path's radius where none is given, in body lengths.
const PATH_RADIUS: f32 = 10.0;
/// The room that a school has to spawn in at the start of its path where no `home_radius` is given, in body lengths.
const START_RADIUS: f32 = 100.0;
const PATH_KEYS: [&str; 4] = ["path", "path_loop", "path_radius", "path_duration"];
const SCHOOL_KEYS: [&str; 15] = [
    "preset",
    "goal",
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
    "groups",
    "affects",
];

impl Scene {
    /// Reads a scene, and the files that it names.
    ///
    /// # Errors
    /// [`Error::File`], with the line and the key.
    pub fn read(path: impl AsRef<std::path::Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_text(
            path,
            text_of(&read_file(path, limits::SCENE_FILE_BYTES)?).map_err(|fault| fault.in_file(path))?,
        )
    }

    /// As [`read`](Self::read), for a scene that is already in memory. `name` stands for its path.
    ///
    /// # Errors
    /// As [`read`](Self::read).
    pub fn from_text(name: impl AsRef<std::path::Path>, text: &str) -> Result<Self> {
        // TOML does not take a lone carriage return for a line end.
        scene(name.as_ref(), &text.replace("\r\n", "\n").replace('\r', "\n"))
            .map_err(|fault| fault.in_file(name.as_ref()))
    }
}

pub fn entries(text: &str) -> Result<toml::de::DeTable<'_>, Fault> {
    size::check(text)?;
    let entries = toml::de::DeTable::parse(text).map_err(|cause| {
        let offset = cause.span().map_or(0, |span| span.start);
        let line = text.get(..offset).unwrap_or(text).rfind('\n').map_or(text, |end| &text[end + 1..]).lines().next();
        let message = format!("`{:.80}` is not valid TOML: {}", line.unwrap_or_default().trim(), cause.message());
        Fault::at(text.as_bytes(), offset, message)
    })?;
    Ok(entries.into_inner())
}

fn scene(path: &std::path::Path, text: &str) -> Result<Scene, Fault> {
    let entries = entries(text)?;
    let root = Table::root(text, &entries);
    root.refuse_keys_but(&[
        "seed",
        "step_rate",
        "full_rate_within",
        "sleep_beyond",
        "terrain",
        "school",
        "threat",
        "refuge",
        "obstacle",
        "solid",
        "surface",
        "flow",
        "camera",
    ])?;
    let step_rate = root.number("step_rate")?.unwrap_or(60.0);
    check_step_rate(step_rate).map_err(|error| root.locate(error))?;

    let schools = root.tables("school")?;
    if schools.is_empty() {
        return Err(Fault::new(
            "it has no `school`: add a [[school]] table, with `preset`, `count`, `home` and `home_radius`",
        ));
    }
    let solids = root.tables("solid")?;
    let solid_files = solids.iter().filter_map(|table| table.text("file").ok()?).map(Into::into).collect();
    let solids = files::solids(&solids, path)?.into_iter().zip(&solids);
    let solids = solids.map(|(item, table)| Ok(Timed { item, steps: steps(table, step_rate)? }));
    let solids = solids.collect::<Result<Vec<_>, Fault>>()?;
    for table in &schools {
        let Some(inside) = table.count("inside", limits::SOLIDS)? else { continue };
        let fix = match solids.get(inside as usize) {
            None => format!("the scene has {} [[solid]] tables, counted from 0", solids.len()),
            Some(tank) if tank.steps.contains(&steps(table, step_rate)?.start) => continue,
            Some(_) => "that solid is not there when the school starts: change the `start` or `end` of either".into(),
        };
        return Err(table.fault("inside", format!("`inside` is {inside}: {fix}")));
    }
    let (tables, mut schools) = (&schools, timed(&schools, step_rate, school)?);
    check_present(&schools, tables, "schools", limits::SCHOOLS)?;
    let mut warnings = Vec::new();
    let dresses = models::dresses(tables, &mut schools, path, &mut warnings)?;
    let mut copies = HashMap::new();
    for Timed { item, steps } in &mut schools {
        let earlier = copies.entry((item.school.seed, steps.start)).or_insert(0);
        item.copy = std::mem::replace(earlier, *earlier + 1);
    }
    let floor = root.table("terrain")?.map(|table| files::floor(&table, path, &mut warnings)).transpose()?;
    let surface = root.table("surface")?.map(|table| files::surface(&table, path, &mut warnings)).transpose()?;
    let (threat_tables, refuge_tables) = (root.tables("threat")?, root.tables("refuge")?);
    let mut pieces = 0;
    let mut threats = timed(&threat_tables, step_rate, |table| threat(table, &mut pieces))?;
    threats.extend(timed(&refuge_tables, step_rate, refuge)?);
    check_present(&threats, &[threat_tables, refuge_tables].concat(), "threats and refuges", limits::THREATS)?;
    let obstacle_tables = root.tables("obstacle")?;
    let obstacles = timed(&obstacle_tables, step_rate, obstacle)?;
    check_present(&obstacles, &obstacle_tables, "obstacles", limits::OBSTACLES)?;
    let mut scene = Scene {
        warnings,
        files: files::all_named(&root, path)?,
        path: path.into(),
        text: text.into(),
        seed: root.seed("seed")?.unwrap_or(0),
        step_rate,
        schools,
        solids,
        solid_files,
        dresses,
        threats,
        obstacles,
        floor: floor.unwrap_or(Floor::Flat(DEFAULT_FLOOR)),
        surface,
        flows: files::flows(&root.tables("flow")?, path)?,
        camera: CameraTrack::read(&root)?,
    };
    scene.warnings.extend(oversights(&root, &scene)?);
    Ok(scene)
}

/// Reads tables that have a `start` and an `end`.
fn timed<T>(
    tables: &[Table<'_>],
    step_rate: f64,
    mut read: impl FnMut(&Table<'_>) -> Result<T, Fault>,
) -> Result<Vec<Timed<T>>, Fault> {
    tables.iter().map(|table| Ok(Timed { steps: steps(table, step_rate)?, item: read(table)? })).collect()
}

/// Refuses more than so many at one time.
fn check_present<T>(items: &[Timed<T>], tables: &[Table<'_>], what: &str, most: u32) -> Result<(), Fault> {
    first_past(items, |_| 1, most).map_or(Ok(()), |(index, present)| {
        Err(tables[index].fault("", format!("this makes {present} {what} at one time, and the limit is {most}")))
    })
}

fn steps(table: &Table<'_>, step_rate: f64) -> Result<Range<u64>, Fault> {
    let (start, end) = (table.number("start")?.unwrap_or(0.0), table.number("end")?.unwrap_or(f64::INFINITY));
    check("start", start, 0.0..=1e9).map_err(|error| table.locate(error))?;
    if end.is_nan() || end < start {
        return Err(table.fault("end", format!("`end` is {end}: use a time at or after `start`, which is {start}")));
    }
    Ok((start * step_rate).round() as u64..(end * step_rate).round() as u64)
}

pub fn school(table: &Table<'_>) -> Result<SceneSchool, Fault> {
    table.refuse_keys_but(&Vec::from_iter(
        SCHOOL_KEYS
            .into_iter()
            .chain(PATH_KEYS)
            .chain(models::KEYS)
            .chain(Species::PARAMETERS.iter().map(Parameter::name)),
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
    let preset_look = species.look;
    species.look = table.count("look", Species::LOOKS - 1)?.unwrap_or(species.look);

    let count = table.require("count", |table, key| table.count(key, limits::FISH))?;
    let path = path(table, species.body_length)?;
    let (goal, path) = if table.has("goal") { (path, None) } else { (None, path) };
    // A path takes the place of a home, so it needs none.
    let start = path.as_ref().map(|path| path.points.first().map_or([0.0; 2], |point| [point.x, point.z]));
    let start_radius = start.map(|_| (START_RADIUS * species.body_length).min(limits::HOME_RADIUS));
    let home = table.require("home", |table, key| Ok(table.numbers(key)?.or(start)))?;
    let home_radius = table.require("home_radius", |table, key| Ok(table.float(key)?.or(start_radius)))?;
    let school = School {
        surface: table.float("surface")?.unwrap_or(0.0),
        current: table.velocity("current")?,
        fear_radius: table.float("fear_radius")?.unwrap_or(0.0),
        inside: table.count("inside", limits::SOLIDS)?,
        groups: table.groups("groups")?.unwrap_or(1),
        affects: table.groups("affects")?.unwrap_or(u32::MAX),
        path,
        ..School::new(species, count, home, home_radius)
    };
    school.validate().map_err(|error| table.locate(error))?;
    if let Some(goal) = &goal {
        goal.validate(school.anchor()).map_err(|error| match error {
            Error::Invalid { field, fix, .. } if field == "path" => {
                table.locate(Error::invalid("goal", goal.points[0], fix))
            }
            other => table.locate(other),
        })?;
    }
    let (seed, has_path_radius) = (table.seed("seed")?, table.has("path_radius"));
    Ok(SceneSchool { school, seed, goal, has_path_radius, stated, preset_look, copy: 0, offset: table.offset })
}

/// With a `goal`, that is its one point.
fn path(table: &Table<'_>, body_length: f32) -> Result<Option<Path>, Fault> {
    let points = match table.numbers("goal")? {
        Some(_) if table.has("path") || table.has("path_loop") => {
            return Err(table.fault("goal", "`goal` takes the place of `path` and `path_loop`: remove it, or them"));
        }
        Some(goal) => Some(vec![goal]),
        None => table.has_with(&PATH_KEYS).and_then(|_| table.points("path"))?,
    };
    let Some(points) = points else { return Ok(None) };
    let path = Path::new(points, table.float("path_radius")?.unwrap_or(PATH_RADIUS * body_length));
    Ok(Some(Path {
        is_loop: table.flag("path_loop")?.unwrap_or(false),
        duration: table.float("path_duration")?,
        ..path
    }))
}
