//! How much room a school has, at a point or along a line.
//!
//! Room comes in levels, each twice as wide as the last. The floor and the surface narrow none, since a school flattens
//! between them.

use glam::{DVec2, DVec3, IVec2, UVec2, Vec3Swizzles};

use crate::School;
use crate::collision::floor;
use crate::collision::walls::Walls;
use crate::world::bounds::Bounds;

/// The radius of the narrowest level, and the least height over the floor and under the surface, in body lengths.
const CLEARANCE: f64 = 0.3;
/// The radius of a school, in separation radii, over the cube root of its count.
const PACKING: f64 = 0.5;
/// Ground is a wall to the side if it rises by this share of the way to it.
const BANK: f64 = 0.5;
const MOST_CELLS: i64 = 1 << 22;

pub struct Room<'a> {
    walls: &'a Walls<'a>,
    region: Bounds,
    surface: f64,
    clearance: f64,
    least_depth: f64,
    /// The lattice's finest spacing, in metres: about a body length.
    pub unit: f64,
    /// The level that holds the whole school, and the highest that is worth a stride.
    pub wide: u32,
    pub widest: u32,
    /// For fish that cannot pitch.
    pub only_height: Option<f64>,
}

impl<'a> Room<'a> {
    pub fn new(school: &School, walls: &'a Walls<'a>, region: Bounds, ends: [DVec3; 2]) -> Self {
        let (species, length) = (&school.species, f64::from(school.species.body_length));
        let lengths = 2.0 * PACKING * f64::from(species.separation_radius) * f64::from(school.count).cbrt();
        let wide = lengths.max(2.0).log2().round() as u32;
        let unit = lengths.max(2.0) * length / f64::from(1 << wide);
        let widest = (((region.max.x - region.min.x) / (16.0 * unit)).log2() as u32).max(wide);
        let (surface, clearance) = (school.surface.into(), CLEARANCE * length);
        let mut room =
            Self { walls, region, surface, clearance, least_depth: 0.0, unit, wide, widest, only_height: None };
        // Fish turn from water that is shallower than they like, unless they are in such already.
        let depths = ends.into_iter().filter_map(|end| room.column(end.xz())).map(|[floor, top]| 0.95 * (top - floor));
        room.least_depth = depths.fold(f64::from(species.shallows) * length, f64::min).max(2.0 * clearance);
        room
    }

    pub fn radius(&self, level: u32) -> f64 {
        if level == 0 { self.clearance } else { 0.5 * self.unit * f64::from(1 << level) }
    }

    /// That of the whole school, in metres.
    pub fn width(&self) -> f64 {
        2.0 * self.radius(self.wide)
    }

    fn surface_at(&self, point: DVec2) -> f64 {
        self.surface + f64::from(self.walls.around.level_at(point))
    }

    /// The heights of the floor and the surface, where the water is deep enough.
    fn column(&self, point: DVec2) -> Option<[f64; 2]> {
        let (floor, top) = (f64::from(self.walls.around.floor.height_at(point)?), self.surface_at(point));
        (top - floor >= self.least_depth).then_some([floor, top])
    }

    /// The nearest point above or below that has a level's room from the floor and the surface, or is midway.
    pub fn afloat(&self, point: DVec3, level: u32) -> Option<DVec3> {
        let [floor, top] = self.column(point.xz()).filter(|_| self.region.holds(point))?;
        if let Some(height) = self.only_height {
            return (floor + self.clearance..top).contains(&height).then(|| point.with_y(height));
        }
        let margin = (1.01 * self.radius(level.min(self.wide))).min(0.5 * (top - floor));
        Some(point.with_y(point.y.max(floor + margin).min(top - margin)))
    }

    /// Whether dry land or shallows surely part two points, whatever else there is. It floods the floor's cells,
    /// unless there are millions.
    pub fn is_parted(&self, [from, to]: [DVec3; 2]) -> bool {
        let Some(field) = self.walls.around.floor.field() else { return false };
        let cell_of = |point: DVec3| ((point.xz() - field.origin()) / field.cell_size()).floor().as_ivec2();
        let (first, last) = (cell_of(self.region.min).max(IVec2::ZERO), cell_of(self.region.max));
        let size = last.min(UVec2::from(field.size()).as_ivec2()) - first + 1;
        if size.as_i64vec2().element_product() > MOST_CELLS {
            return false;
        }
        let is_wet = |cell: IVec2| {
            let surface = self.surface_at(field.origin() + (cell.as_dvec2() + 0.5) * field.cell_size());
            field.corners(cell).is_some_and(|floors| floors.iter().any(|floor| surface - floor >= self.least_depth))
        };
        let (mut is_seen, mut shore) = (vec![false; size.element_product() as usize], vec![cell_of(to)]);
        while let Some(cell) = shore.pop() {
            if cell.chebyshev_distance(cell_of(from)) <= 1 {
                return false;
            }
            let beside = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|side| cell + side - first);
            let fresh = beside.into_iter().filter(|at| at.cmpge(IVec2::ZERO).all() && at.cmplt(size).all());
            let fresh = fresh.filter(|at| !std::mem::replace(&mut is_seen[(at.y * size.x + at.x) as usize], true));
            shore.extend(fresh.map(|at| at + first).filter(|cell| is_wet(*cell)));
        }
        true
    }

    /// The highest level, up to `most`, that a point has room for.
    pub fn level_at(&self, point: DVec3, most: u32) -> u32 {
        (1..=most.min(self.widest)).rev().find(|level| self.is_open(point, point, self.radius(*level))).unwrap_or(0)
    }

    /// Whether a ball can go from one point to another.
    pub fn is_open(&self, from: DVec3, to: DVec3, radius: f64) -> bool {
        let is_over_the_ground = |aside: DVec3, lift: f64| {
            let [from, to] = [from, to].map(|end| {
                let end = end + aside;
                end.with_y((end.y + lift).min(self.surface_at(end.xz()) - 0.99 * self.least_depth))
            });
            floor::trace(&self.walls.around.floor, from, to - from).is_none()
        };
        let has_no_banks = || {
            let onward = (to - from).with_y(0.0).normalize_or(DVec3::X) * radius;
            let sides = [onward.cross(DVec3::Y), DVec3::Y.cross(onward), onward, -onward];
            sides[..if from == to { 4 } else { 2 }].iter().all(|aside| is_over_the_ground(*aside, BANK * radius))
        };
        is_over_the_ground(DVec3::ZERO, -0.9 * radius.min(self.clearance))
            && (radius <= self.clearance || self.walls.around.floor.field().is_none() || has_no_banks())
            && !self.walls.any_in_the_way(from, to - from, radius)
    }
}
