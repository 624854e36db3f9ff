//! The tables of threats, refuges and obstacles.

use super::table::Table;
use super::threats::{Course, PATH_KEYS, SceneThreat};
use crate::error::check;
use crate::formats::file::Fault;
use crate::world::point::check_point;
use crate::{Obstacle, Threat, limits};

/// `pieces` counts those of the scene's paths so far.
pub fn threat(table: &Table<'_>, pieces: &mut u32) -> Result<SceneThreat, Fault> {
    let keys = ["position", "b", "velocity", "fear_radius", "strength", "affects", "start", "end"];
    table.refuse_keys_but(&[keys.as_slice(), &PATH_KEYS].concat())?;
    let course = Course::read(table, pieces)?;
    let start = course.as_ref().map(|course| course.at(0.0).to_array());
    let position = table.require("position", |table, key| Ok(table.numbers(key)?.or(start)))?;
    let threat =
        Threat::capsule(position, table.numbers("b")?.unwrap_or(position), table.require("fear_radius", Table::float)?)
            .with_velocity(table.velocity("velocity")?)
            .with_strength(table.float("strength")?.unwrap_or(1.0))
            .with_affects(table.groups("affects")?.unwrap_or(u32::MAX));
    check_point("position", threat.a).and(threat.to_capsule()).map_err(|error| table.locate(error))?;
    Ok(SceneThreat { threat, course })
}

pub fn refuge(table: &Table<'_>) -> Result<SceneThreat, Fault> {
    table.refuse_keys_but(&["position", "radius", "reach", "b", "velocity", "affects", "start", "end"])?;
    let (position, radius) = (table.require("position", Table::numbers::<3>)?, table.require("radius", Table::float)?);
    let ball = Threat::refuge(position, radius);
    let (b, fear_radius) = (table.numbers("b")?.unwrap_or(position), table.float("reach")?.unwrap_or(ball.fear_radius));
    let refuge = Threat { b: b.into(), fear_radius, ..ball }
        .with_velocity(table.velocity("velocity")?)
        .with_affects(table.groups("affects")?.unwrap_or(u32::MAX));
    check("radius", radius, 0.001..=limits::SIZE)
        .and(check("reach", fear_radius, radius..=limits::SIZE))
        .and(check_point("position", refuge.a))
        .and(refuge.to_capsule())
        .map_err(|error| table.locate(error))?;
    Ok(SceneThreat { threat: refuge, course: None })
}

pub fn obstacle(table: &Table<'_>) -> Result<Obstacle, Fault> {
    table.refuse_keys_but(&["a", "b", "radius", "velocity", "start", "end"])?;
    let a = table.require("a", Table::numbers::<3>)?;
    let obstacle = Obstacle::capsule(a, table.numbers("b")?.unwrap_or(a), table.require("radius", Table::float)?)
        .with_velocity(table.velocity("velocity")?);
    obstacle.to_capsule().map_err(|error| table.locate(error))?;
    Ok(obstacle)
}
