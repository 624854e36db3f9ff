//! What of the solids is rock or ground to a school that does not live in them, however their meshes were made.

use glam::DVec3;

use crate::collision::enclosure::{
    Crossings, Enclosure, bearings, crossings, enclosure, is_closed_all_round, is_within_one_sheet,
};
use crate::collision::walls::Walls;
use crate::world::moving::Moves;
use crate::{School, Solid, limits};

/// A rock's other pieces are sought within so many widths of the piece that a point is in.
const PIECE_WIDTHS: f64 = 3.0;

pub struct Ground<'a> {
    school: &'a School,
    walls: &'a Walls<'a>,
    tank: Option<&'a Solid>,
    /// The solids that lie over or under the whole home.
    spanning: Vec<&'a Solid>,
}

impl<'a> Ground<'a> {
    pub fn new(school: &'a School, walls: &'a Walls<'a>, tank: Option<&'a Solid>) -> Self {
        let spans = |solid: &&Solid| {
            let (middle, bounds) = (school.anchor().with_y(solid.bounds().max.y + 1.0), solid.bounds());
            let mut rim = bearings().map(|bearing| middle + bearing * f64::from(school.home_radius));
            bounds.holds(middle.with_y(bounds.max.y))
                && rim.all(|point| crossings(solid, point, DVec3::NEG_Y).is_some())
        };
        Self { school, walls, tank, spanning: walls.solids.iter().filter(spans).collect() }
    }

    /// If a point is within a solid or under one, how much deeper it must be at least to be free of it. What lies
    /// wholly above `top` is no seabed, but a deck or a lily pad.
    pub fn depth_within(&self, point: DVec3, top: f64) -> Option<f64> {
        let near = || self.walls.solids_along(point, DVec3::ZERO).filter(|solid| !self.holds_the_tank(solid));
        let to_the_next = |solid: &Solid| crossings(solid, point, DVec3::NEG_Y).map(|met| met.first);
        if let Some(solid) = near().find(|solid| self.encloses(solid, point)) {
            return Some(to_the_next(solid).unwrap_or(point.y - solid.bounds().min.y));
        }
        let mut above = self.walls.solids_along(point, DVec3::Y * 2.0 * f64::from(limits::HEIGHT));
        if let Some(seabed) = above.find(|solid| solid.bounds().min.y < top && self.buries(solid, point)) {
            return Some(to_the_next(seabed).unwrap_or(f64::INFINITY));
        }
        let pieces = near().filter(|solid| !self.spans_the_home(solid));
        let widest = pieces.map(|solid| solid.bounds().min.distance(solid.bounds().max)).reduce(f64::max)?;
        is_closed_all_round(|bearing| self.meets_a_back(point, bearing, PIECE_WIDTHS * widest)).then_some(0.0)
    }

    /// A tank may stand in a cave.
    fn holds_the_tank(&self, solid: &Solid) -> bool {
        let bounds = solid.bounds();
        self.tank.map(Moves::bounds).is_some_and(|tank| bounds.holds(tank.min) && bounds.holds(tank.max))
    }

    fn spans_the_home(&self, solid: &Solid) -> bool {
        self.spanning.iter().any(|spanning| std::ptr::eq(*spanning, solid))
    }

    /// The bed of a lake that the home lies in is no enclosure, nor is a cave that it lies in. A hollow in a single
    /// sheet with a lid is a rock that is wound inside out.
    fn encloses(&self, solid: &Solid, point: DVec3) -> bool {
        let is_closed = |way| crossings(solid, point, way).is_some();
        if self.spans_the_home(solid) && !is_closed(DVec3::Y) && is_closed(DVec3::NEG_Y) {
            return false;
        }
        match enclosure(solid, point) {
            Enclosure::Outside => false,
            Enclosure::Body => true,
            _ if !is_within_one_sheet(solid, point) => !self.spans_the_home(solid),
            _ => is_closed(DVec3::Y) || enclosure(solid, self.school.anchor().with_y(point.y)) == Enclosure::Outside,
        }
    }

    /// A sheet is a seabed if it faces up. So is one that is wound in any other way, if it is all that lies under the
    /// home.
    fn buries(&self, solid: &Solid, point: DVec3) -> bool {
        let is_the_lowest = || self.spans_the_home(solid) && crossings(solid, point, DVec3::NEG_Y).is_none();
        let is_a_bed = |met: Crossings| met.winding > 0 || (met.count % 2 == 1 && is_the_lowest());
        self.tank.is_none() && crossings(solid, point, DVec3::Y).is_some_and(is_a_bed)
    }

    fn meets_a_back(&self, point: DVec3, bearing: DVec3, metres: f64) -> bool {
        let is_a_piece = |solid| !self.holds_the_tank(solid) && !self.spans_the_home(solid);
        let met = self.walls.solids_along(point, bearing * metres).filter_map(|solid| {
            crossings(solid, point, bearing).map(|met| (met.first, !met.first_faces_it && is_a_piece(solid)))
        });
        met.min_by(|a, b| a.0.total_cmp(&b.0)).is_some_and(|(_, is_a_back)| is_a_back)
    }
}
