//! The host's twin of `wgsl/collision/walls.wgsl`: what does a ball touch first, on its way along a line?

use glam::DVec3;

use super::bvh::{self, Vector};
use super::floor;
use super::shapes::{Touch, approach, crossing, off_triangle};
use crate::Solid;
use crate::world::bounds::Bounds;
use crate::world::capsule::Capsule;
use crate::world::moving::Moves;
use crate::world::surroundings::Surroundings;

/// The units of the BVH over capsules and solids, in a metre.
const UNITS: f64 = 65536.0;

pub struct Walls<'a> {
    pub around: &'a Surroundings,
    capsules: Vec<Capsule>,
    pub solids: Vec<Solid>,
    /// Each leaf holds an index into the capsules and then the solids.
    bvh: Vec<Vector>,
}

/// An obstacle or a placed mesh.
pub enum Wall<'a> {
    Capsule(&'a Capsule),
    Solid(&'a Solid),
}

impl<'a> Walls<'a> {
    /// Those that are now within `margin` metres of a box, and the solids that are as near to those. All the solids are
    /// listed, under their own indices.
    pub fn near(around: &'a Surroundings, near: Bounds, margin: f64, step_rate: f64) -> Self {
        let near = near.widened(margin);
        let capsules = Vec::from_iter(around.obstacles.now(step_rate).filter(|capsule| near.meets(capsule.bounds())));
        let solids = Vec::from_iter(around.solids.now(step_rate));
        let bounds = capsules.iter().map(Moves::bounds).chain(solids.iter().map(Moves::bounds));
        let met = solids.iter().map(Moves::bounds).filter(|bounds| near.meets(*bounds));
        let wider = near.union(Bounds::of_all(met).widened(margin));
        let near = bounds.zip(0..).filter(|(bounds, _)| wider.meets(*bounds));
        let mut things =
            Vec::from_iter(near.map(|(bounds, index)| (Bounds { speed: 0.0, ..bounds.scaled(UNITS) }, index)));
        let mut nodes = Vec::new();
        bvh::build(&mut things, 1, &|index| [[*index; 4]], &|_, _| None, &mut nodes);
        Self { around, capsules, solids, bvh: nodes }
    }

    /// Those that may come within `margin` metres of a line.
    pub fn along(&self, start: DVec3, travel: DVec3, margin: f64) -> impl Iterator<Item = Wall<'_>> {
        let start = start * UNITS;
        bvh::along(&self.bvh, start, start, travel * UNITS, DVec3::splat(margin * UNITS)).map(|leaf| {
            let index = leaf[0][0] as usize;
            self.capsules
                .get(index)
                .map_or_else(|| Wall::Solid(&self.solids[index - self.capsules.len()]), Wall::Capsule)
        })
    }

    pub fn solids_along(&self, start: DVec3, travel: DVec3) -> impl Iterator<Item = &Solid> {
        self.along(start, travel, 0.0).filter_map(|wall| if let Wall::Solid(solid) = wall { Some(solid) } else { None })
    }

    /// Whether a ball touches any obstacle or solid on its way. It is quicker than finding the first.
    pub fn any_in_the_way(&self, start: DVec3, travel: DVec3, radius: f64) -> bool {
        self.along(start, travel, radius).any(|wall| match wall {
            Wall::Capsule(capsule) => {
                approach(travel, radius + f64::from(capsule.radius), |point| capsule.off_axis(start + point)).is_some()
            }
            Wall::Solid(solid) => solid
                .along(start, travel, radius)
                .any(|triangle| approach(travel, radius, |point| off_triangle(point, triangle)).is_some()),
        })
    }

    /// Whether the ground, or a solid that is not clear, lies between a point and an eye. The map's edge hides nothing.
    pub fn hides(&self, point: DVec3, eye: DVec3) -> bool {
        let travel = eye - point;
        let is_crossed = |solid: &Solid| {
            let mut shares = solid.along(point, travel, 0.0).filter_map(|triangle| crossing(triangle, travel));
            solid.opaque != Some(false) && shares.any(|share| (0.0..1.0).contains(&share))
        };
        floor::trace(&self.around.floor, point, travel).is_some_and(|(_, normal)| normal.y > 0.0)
            || self.solids_along(point, travel).any(is_crossed)
    }

    /// The first wall that a ball touches. With no travel, that says whether it is clear where it is.
    pub fn sweep(&self, start: DVec3, travel: DVec3, radius: f64) -> Option<Touch> {
        let by_share = |a: &Touch, b: &Touch| a.0.total_cmp(&b.0);
        let touches = self.along(start, travel, radius).filter_map(|wall| match wall {
            Wall::Capsule(capsule) => {
                approach(travel, radius + f64::from(capsule.radius), |point| capsule.off_axis(start + point))
            }
            Wall::Solid(solid) => solid
                .along(start, travel, radius)
                .filter_map(|triangle| approach(travel, radius, |point| off_triangle(point, triangle)))
                .min_by(by_share),
        });
        touches.chain(floor::trace(&self.around.floor, start - radius * DVec3::Y, travel)).min_by(by_share)
    }
}
