//! Warnings about parts of a scene that are valid, but can have no effect.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Scene;
use super::table::Table;
use crate::formats::file::Fault;
use crate::{Flow, Heightfield, School};

pub fn oversights(root: &Table<'_>, scene: &Scene) -> Result<Vec<String>, Fault> {
    let mut warnings = Vec::new();
    for (table, timed) in root.tables("school")?.iter().zip(&scene.schools) {
        if has_a_path_in_the_air(&timed.item.school, scene.surface.as_ref()) {
            let message = "`path` is wholly above the water: its points are [x, y, z], and y is up";
            warnings.push(table.warning(&scene.path, "path", message));
        }
        if table.has("bite") && timed.item.school.species.bite > 0.0 && !timed.item.school.hunts() {
            let message = "`bite` does nothing without a `hunt`, and a `fear_radius` or a `menace`";
            warnings.push(table.warning(&scene.path, "bite", message));
        }
    }
    for (table, flow) in root.tables("flow")?.iter().zip(&scene.flows) {
        if scene.floor.field().is_some_and(|terrain| is_off(flow, terrain)) {
            let message = "this flow is wholly off the terrain: check the `origin` and `cell_size` of both";
            warnings.push(table.warning(&scene.path, "origin", message));
        }
    }
    Ok(warnings)
}

fn has_a_path_in_the_air(school: &School, surface: Option<&Heightfield>) -> bool {
    let level = |point: DVec2| school.surface + surface.and_then(|surface| surface.height_at(point)).unwrap_or(0.0);
    let is_in_the_air = |point: &DVec3| point.y > level(point.xz()).into();
    school.path.as_ref().is_some_and(|path| path.points.iter().all(is_in_the_air))
}

fn is_off(flow: &Flow, terrain: &Heightfield) -> bool {
    let span = DVec2::from(terrain.size().map(|samples| f64::from(samples - 1))) * terrain.cell_size();
    let bounds = flow.bounds();
    bounds.max.xz().cmple(terrain.origin()).any() || bounds.min.xz().cmpge(terrain.origin() + span).any()
}
