//! Whether a point is within a mesh, which may be open, overlap itself, or have walls of any thickness.
//!
//! It is judged mainly by eight level rays, since it is tops and bottoms that meshes most often lack. A
//! winding number would cope with holes too, but is zero in the water of a tank whose glass has two faces.

use glam::DVec3;

use super::shapes::crossing;
use crate::Solid;
use crate::world::moving::Moves;

const BEARINGS: usize = 8;
/// So many rays may escape from a point that is enclosed, as they do at both ends of a tunnel.
const MOST_ESCAPES: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Enclosure {
    Outside,
    /// The faces round it turn their backs to it, as within a rock or a box of single sheets.
    Body,
    /// They face it, as in a cave or a tank of thick glass.
    Hollow,
    /// As a hollow, but as open as a tunnel is, or the corner between two wings of a building.
    Nook,
}

/// What a ray meets of a solid.
struct Crossings {
    first: f64,
    first_faces_it: bool,
    count: usize,
}

fn crossings(solid: &Solid, start: DVec3, direction: DVec3) -> Option<Crossings> {
    let bounds = solid.bounds();
    let travel = direction * bounds.min.distance(bounds.max);
    let mirrored = solid.scale.element_product() < 0.0;
    let met = solid.along(start, travel, 0.0).filter_map(|triangle @ [_, b, c]| {
        let first = crossing(triangle, direction).filter(|distance| *distance > 0.0)?;
        Some(Crossings { first, first_faces_it: (b.cross(c).dot(direction) < 0.0) != mirrored, count: 1 })
    });
    met.reduce(|a, b| Crossings { count: a.count + b.count, ..if a.first < b.first { a } else { b } })
}

/// How far below a point the solid's next triangle is.
pub fn depth_to_next(solid: &Solid, point: DVec3) -> Option<f64> {
    crossings(solid, point, DVec3::NEG_Y).map(|met| met.first)
}

pub fn enclosure(solid: &Solid, point: DVec3) -> Enclosure {
    if !solid.bounds().holds(point) {
        return Enclosure::Outside;
    }
    let (mut escapes, mut facing, mut odd) = (0, 0, 0);
    for bearing in 0..BEARINGS {
        // Off the axes, along which so many edges run.
        let angle = (bearing as f64 + 0.37) * std::f64::consts::TAU / BEARINGS as f64;
        match crossings(solid, point, DVec3::X.rotate_y(angle)) {
            Some(met) => (facing, odd) = (facing + usize::from(met.first_faces_it), odd + met.count % 2),
            None if escapes == MOST_ESCAPES => return Enclosure::Outside,
            None => escapes += 1,
        }
    }
    let is_most = |count: usize| 2 * count > BEARINGS - escapes;
    let is_closed = |direction| crossings(solid, point, direction).is_some();
    if !is_most(facing) {
        Enclosure::Body
    } else if is_most(odd) || (is_closed(DVec3::NEG_Y) && (escapes == 0 || is_closed(DVec3::Y))) {
        if escapes == MOST_ESCAPES { Enclosure::Nook } else { Enclosure::Hollow }
    } else {
        // A courtyard, or the middle of a ring.
        Enclosure::Outside
    }
}
