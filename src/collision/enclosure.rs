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
/// Faces that are this near each other, in metres, are the two sides of one.
const TWO_SIDED: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Enclosure {
    Outside,
    /// The faces round it turn their backs to it, as within a rock or a box of single sheets.
    Body,
    /// They face it, as in a cave or a tank of thick glass.
    Hollow,
    /// As a hollow, but as open as a tunnel is, the corner between two wings of a building, or the slope into a ring.
    Nook,
}

/// What a ray meets of a solid.
pub struct Crossings {
    /// In metres.
    pub first: f64,
    pub first_faces_it: bool,
    /// Of walls, each of one face or two.
    pub count: usize,
    /// The backs that it meets, less the fronts.
    pub winding: i32,
}

/// `direction` is a unit vector.
pub fn crossings(solid: &Solid, start: DVec3, direction: DVec3) -> Option<Crossings> {
    let bounds = solid.bounds();
    let travel = direction * (bounds.min.distance(bounds.max) + start.distance(bounds.centre()));
    let mirrored = solid.scale.element_product() < 0.0;
    let mut met = Vec::from_iter(solid.along(start, travel, 0.0).filter_map(|triangle @ [_, b, c]| {
        let distance = crossing(triangle, direction).filter(|distance| *distance > 0.0)?;
        Some((distance, (b.cross(c).dot(direction) < 0.0) != mirrored))
    }));
    met.sort_by(|a, b| a.0.total_cmp(&b.0));
    let walls = || met.chunk_by(|a, b| b.0 - a.0 < TWO_SIDED);
    Some(Crossings {
        first: met.first()?.0,
        first_faces_it: walls().next()?.iter().all(|(_, faces_it)| *faces_it),
        count: walls().count(),
        winding: met.iter().map(|(_, faces_it)| if *faces_it { -1 } else { 1 }).sum(),
    })
}

/// They are off the axes, along which so many edges run.
pub fn bearings() -> impl Iterator<Item = DVec3> {
    (0..BEARINGS).map(|bearing| DVec3::X.rotate_y((bearing as f64 + 0.37) * std::f64::consts::TAU / BEARINGS as f64))
}

/// Whether `is_closed` holds along enough bearings.
pub fn is_closed_all_round(mut is_closed: impl FnMut(DVec3) -> bool) -> bool {
    bearings().filter(|bearing| !is_closed(*bearing)).nth(MOST_ESCAPES).is_none()
}

/// Whether a point has one wall on most sides, and not the two of something thick.
pub fn is_within_one_sheet(solid: &Solid, point: DVec3) -> bool {
    is_closed_all_round(|bearing| crossings(solid, point, bearing).is_some_and(|met| met.count % 2 == 1))
}

pub fn enclosure(solid: &Solid, point: DVec3) -> Enclosure {
    let (mut walls, mut facing, mut odd, mut wound) = (0, 0, 0, 0);
    let mut count = |met: Crossings| {
        (walls, facing, odd) = (walls + 1, facing + usize::from(met.first_faces_it), odd + met.count % 2);
        wound += usize::from(met.winding > 0);
    };
    if !solid.bounds().holds(point)
        || !is_closed_all_round(|bearing| crossings(solid, point, bearing).map(&mut count).is_some())
    {
        return Enclosure::Outside;
    }
    let is_most = |count: usize| 2 * count > walls;
    let is_closed = |direction: DVec3| crossings(solid, point, direction.normalize()).is_some();
    let holds_water = || bearings().all(|bearing| [0.5, 1.5].iter().all(|out| is_closed(bearing * out - DVec3::Y)));
    if !is_most(facing) {
        // The middle of a ring that is wound inside out has backs round it too.
        let is_body = is_most(odd) || is_most(wound) || (is_closed(DVec3::NEG_Y) && is_closed(DVec3::Y));
        if is_body { Enclosure::Body } else { Enclosure::Outside }
    } else if is_most(odd) || (is_closed(DVec3::NEG_Y) && (walls == BEARINGS || is_closed(DVec3::Y))) {
        let is_tight = walls > BEARINGS - MOST_ESCAPES && (is_most(odd) || holds_water());
        if is_tight { Enclosure::Hollow } else { Enclosure::Nook }
    } else {
        // A courtyard, or the middle of a ring.
        Enclosure::Outside
    }
}
