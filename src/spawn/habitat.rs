//! The water that a new school may start in: clear of every wall, outside the solids, or within its own.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::ground::Ground;
use crate::collision::enclosure::{Enclosure, enclosure};
use crate::collision::walls::{Wall, Walls};
use crate::random::random3;
use crate::world::moving::Moves;
use crate::{Error, Result, School, Solid};

/// No fish starts nearer than this to a wall or the surface, in body lengths.
pub const MARGIN: f64 = 0.3;
/// Nor its spine nearer than this.
const GIRTH: f64 = 0.1;
/// A fish that would show through a wall is turned by the first of these that clears it, in degrees.
const TURNS: [f64; 10] = [0.0, 18.0, -18.0, 36.0, -36.0, 54.0, -54.0, 72.0, -72.0, 90.0];
/// The water in a solid is found by trying random points of its box, until so many are wet or so many are tried.
const WET_SAMPLES: usize = 64;
const MOST_SAMPLES: u64 = 20_000;

pub struct Habitat<'a> {
    school: &'a School,
    walls: &'a Walls<'a>,
    ground: Ground<'a>,
    pub interior: Option<Interior<'a>>,
}

/// The water within the solid that a school lives in.
pub struct Interior<'a> {
    pub solid: &'a Solid,
    is_body: bool,
    /// Points of it, the most central first.
    pub samples: Vec<DVec3>,
    /// Roughly, in cubic metres.
    pub volume: f64,
}

impl Interior<'_> {
    fn holds(&self, point: DVec3) -> bool {
        let kind = enclosure(self.solid, point);
        kind != Enclosure::Outside && (kind == Enclosure::Body) == self.is_body
    }
}

impl<'a> Habitat<'a> {
    pub fn new(school: &'a School, walls: &'a Walls<'a>) -> Result<Self> {
        school.inside.map_or(Ok(()), |index| check_inside(index, walls.solids.len()))?;
        let tank = school.inside.map(|index| &walls.solids[index as usize]);
        let mut habitat = Self { school, walls, ground: Ground::new(school, walls, tank), interior: None };
        if let Some((index, solid)) = school.inside.zip(tank) {
            let interior = habitat.explore(solid);
            habitat.interior = Some(interior.ok_or_else(|| Error::invalid("inside", index, habitat.why_dry(solid)))?);
        }
        Ok(habitat)
    }

    fn why_dry(&self, solid: &Solid) -> String {
        let (bounds, School { home, home_radius, .. }) = (solid.bounds(), self.school);
        format!(
            "no water that is wide enough for these fish lies both within that solid, which reaches from {:.2} to \
             {:.2}, under the surface at {:.2} m, and within {home_radius} m of the home at {home}; check its \
             `position` and `scale`, that its sides enclose something, `body_length`, `home` and `surface`",
            bounds.min,
            bounds.max,
            self.surface_at(bounds.centre().xz()),
        )
    }

    fn margin(&self) -> f64 {
        MARGIN * f64::from(self.school.species.body_length)
    }

    /// The height of the water at an x and z.
    pub fn surface_at(&self, point: DVec2) -> f64 {
        f64::from(self.school.surface) + f64::from(self.walls.around.level_at(point))
    }

    /// The depth of the water, which is zero where there is none.
    pub fn depth_at(&self, point: DVec2) -> f64 {
        self.walls.around.floor.height_at(point).map_or(0.0, |floor| self.surface_at(point) - f64::from(floor))
    }

    fn explore(&self, solid: &'a Solid) -> Option<Interior<'a>> {
        let (bounds, anchor, radius) = (solid.bounds(), self.school.anchor(), f64::from(self.school.home_radius));
        let low = bounds.min.max(anchor - DVec3::new(radius, f64::INFINITY, radius));
        let top = self.surface_at(bounds.centre().xz()) - self.margin();
        let high = bounds.max.min((anchor + radius).with_y(top));
        let mut found: [Vec<DVec3>; 4] = Default::default();
        let mut tried = 0;
        while tried < MOST_SAMPLES && found[Enclosure::Hollow as usize].len() < WET_SAMPLES && low.cmplt(high).all() {
            let point = low.midpoint(high) + random3(tried) * (high - low) / 2.0;
            tried += 1;
            let kind = enclosure(solid, point);
            if kind != Enclosure::Outside
                && (point - anchor).with_y(0.0).length() <= radius
                && self.depth_within(point).is_none()
                && self.has_margin(point)
            {
                found[kind as usize].push(point);
            }
            // A hollow, if there is one, shows within a few dozen times as many samples as the body round it.
            if found[Enclosure::Body as usize].len() >= 32 * WET_SAMPLES {
                break;
            }
        }
        let [_, body, hollow, nooks] = found;
        // A few hollow points among many are by faces that are wound the wrong way.
        let is_body = body.len() >= (32 * hollow.len()).max(nooks.len());
        let mut samples = if is_body { body } else { [hollow, nooks].concat() };
        let centre = samples.iter().sum::<DVec3>() / samples.len() as f64;
        samples.sort_by(|a, b| a.distance(centre).total_cmp(&b.distance(centre)));
        let volume = (high - low).element_product() * samples.len() as f64 / tried as f64;
        (!samples.is_empty()).then_some(Interior { solid, is_body, samples, volume })
    }

    /// The bearing nearest to `wanted` on which a fish may start at a point, with its whole body clear. If there is
    /// none, how much deeper the next such place is at least.
    pub fn fit(&self, point: DVec3, wanted: f64) -> Result<f64, f64> {
        if self.interior.as_ref().is_some_and(|interior| !interior.holds(point)) {
            return Err(0.0);
        }
        self.depth_within(point).map_or(Ok(()), Err)?;
        let length = f64::from(self.school.species.body_length);
        let (half, girth) = (0.5 * length * f64::from(1.0 + self.school.species.size_variation), GIRTH * length);
        if self.walls.sweep(point, DVec3::ZERO, half + girth).is_none() {
            return Ok(wanted);
        }
        let is_clear = |bearing: &f64| {
            let spine = DVec3::X.rotate_y(-bearing) * half;
            self.has_margin(point) && [spine, -spine].iter().all(|end| self.walls.sweep(point, *end, girth).is_none())
        };
        TURNS.iter().map(|degrees| wanted + degrees.to_radians()).find(is_clear).ok_or(0.0)
    }

    fn has_margin(&self, point: DVec3) -> bool {
        self.walls.sweep(point, DVec3::ZERO, 0.999 * self.margin()).is_none()
    }

    fn depth_within(&self, point: DVec3) -> Option<f64> {
        let in_a_capsule = self.walls.along(point, DVec3::ZERO, 0.0).find_map(|wall| {
            let Wall::Capsule(capsule) = wall else { return None };
            Some(f64::from(capsule.radius) - capsule.off_axis(point).length()).filter(|depth| *depth > 0.0)
        });
        let top = || self.surface_at(point.xz()) - self.margin();
        in_a_capsule
            .or_else(|| if self.walls.solids.is_empty() { None } else { self.ground.depth_within(point, top()) })
    }
}

pub fn check_inside(index: u32, solids: usize) -> Result<()> {
    if index as usize >= solids {
        return Err(Error::invalid(
            "inside",
            index,
            format!("there are {solids} solids, counted from 0: set them first"),
        ));
    }
    Ok(())
}
