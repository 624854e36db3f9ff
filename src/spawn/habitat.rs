//! The water that a new school may start in: clear of every wall, outside the solids, or within its own.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::collision::enclosure::{Enclosure, depth_to_next, enclosure};
use crate::collision::walls::{Wall, Walls};
use crate::random::random3;
use crate::world::moving::Moves;
use crate::{Error, Result, School, Solid};

/// No fish starts nearer than this to a wall or the surface, in body lengths.
pub const MARGIN: f64 = 0.3;
/// The water in a solid is found by trying random points of its box, until so many are wet or so many are tried.
const WET_SAMPLES: usize = 64;
const MOST_SAMPLES: u64 = 20_000;

pub struct Habitat<'a> {
    school: &'a School,
    walls: &'a Walls<'a>,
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
        let mut habitat = Self { school, walls, interior: None };
        if let Some(index) = school.inside {
            check_inside(index, walls.solids.len())?;
            let solid = &walls.solids[index as usize];
            let interior = habitat.explore(solid);
            habitat.interior = Some(interior.ok_or_else(|| Error::invalid("inside", index, habitat.why_dry(solid)))?);
        }
        Ok(habitat)
    }

    fn why_dry(&self, solid: &Solid) -> String {
        let (bounds, School { home, home_radius, .. }) = (solid.bounds(), self.school);
        format!(
            "no water that is wide enough for these fish lies both within that solid, which reaches from {:.2} to {:.2}, \
             under the surface at {:.2} m, and within {home_radius} m of the home at {home}; check its `position` and \
             `scale`, that its sides enclose something, `body_length`, `home` and `surface`",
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
                && self.obstruction_within(Some(solid), point).is_none()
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

    /// `None` where a fish may start. Elsewhere, how much deeper the next such place is at least.
    pub fn obstruction(&self, point: DVec3) -> Option<f64> {
        match &self.interior {
            Some(interior) if !interior.holds(point) => Some(0.0),
            interior => self.obstruction_within(interior.as_ref().map(|interior| interior.solid), point),
        }
    }

    fn obstruction_within(&self, own: Option<&Solid>, point: DVec3) -> Option<f64> {
        // A tank may stand in a cave.
        let holds_own = |solid: &Solid| {
            own.map(Moves::bounds).is_some_and(|own| solid.bounds().holds(own.min) && solid.bounds().holds(own.max))
        };
        let within = self.walls.along(point, DVec3::ZERO, 0.0).find_map(|wall| match wall {
            Wall::Capsule(capsule) => {
                Some(f64::from(capsule.radius) - capsule.off_axis(point).length()).filter(|depth| *depth > 0.0)
            }
            Wall::Solid(solid) if holds_own(solid) || enclosure(solid, point) == Enclosure::Outside => None,
            Wall::Solid(solid) => Some(depth_to_next(solid, point).unwrap_or(point.y - solid.bounds().min.y)),
        });
        within.or_else(|| self.walls.sweep(point, DVec3::ZERO, 0.999 * self.margin()).map(|_| 0.0))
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
