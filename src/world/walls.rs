//! The host's twin of `wgsl/water/walls.wgsl`, for spawning: what does a ball touch first, on its way along a line?

use glam::{DVec2, DVec3};

use super::capsule::Capsule;
use super::surroundings::{Moves, Surroundings};
use super::tree::{self, Bounds, Vector};
use crate::Solid;

/// The units of the tree over capsules and solids, in a metre.
const TREE_UNITS: f64 = 65536.0;
const APPROACH_STEPS: u32 = 24;
/// The floor along a line is looked at in this many places.
const FLOOR_SAMPLES: u32 = 64;

pub struct Walls<'a> {
    pub around: &'a Surroundings,
    capsules: Vec<Capsule>,
    pub solids: Vec<Solid>,
    /// Each leaf holds an index into the capsules and then the solids.
    tree: Vec<Vector>,
}

/// An obstacle or a placed mesh.
pub enum Wall<'a> {
    Capsule(&'a Capsule),
    Solid(&'a Solid),
}

impl<'a> Walls<'a> {
    pub fn new(
        around: &'a Surroundings,
        capsules: Vec<Capsule>,
        solids: Vec<Solid>,
        is_near: impl Fn(Bounds) -> bool,
    ) -> Self {
        let bounds = capsules.iter().map(Moves::bounds).chain(solids.iter().map(Moves::bounds));
        let near = bounds.zip(0..).filter(|(bounds, _)| is_near(*bounds));
        let mut things = Vec::from_iter(near.map(|(bounds, index)| (bounds.scaled(TREE_UNITS), index)));
        let mut tree = Vec::new();
        tree::build(&mut things, 1, &|index| [[*index; 4]], &mut tree);
        Self { around, capsules, solids, tree }
    }

    /// Those that may come within `margin` metres of a line.
    pub fn along(&self, start: DVec3, travel: DVec3, margin: f64) -> impl Iterator<Item = Wall<'_>> {
        let leaves =
            tree::along(&self.tree, start * TREE_UNITS, travel * TREE_UNITS, DVec3::splat(margin * TREE_UNITS));
        leaves.map(|leaf| {
            let index = leaf[0][0] as usize;
            self.capsules
                .get(index)
                .map_or_else(|| Wall::Solid(&self.solids[index - self.capsules.len()]), Wall::Capsule)
        })
    }

    /// The share of its travel that a ball makes before it touches a wall: 1 if it touches none. With no travel, that
    /// says whether the ball is clear where it is.
    pub fn sweep(&self, start: DVec3, travel: DVec3, radius: f64) -> f64 {
        let samples = if travel == DVec3::ZERO { 0 } else { FLOOR_SAMPLES };
        let is_aground = |share: &f64| {
            let point = start + travel * *share;
            self.around
                .floor
                .height_at(DVec2::new(point.x, point.z))
                .is_none_or(|floor| point.y - radius < floor.into())
        };
        let aground = (0..=samples).map(|sample| f64::from(sample) / f64::from(FLOOR_SAMPLES + 1)).find(is_aground);

        let shares = self.along(start, travel, radius).map(|wall| match wall {
            Wall::Capsule(capsule) => {
                approach(travel, radius + f64::from(capsule.radius), |point| capsule.off_axis(start + point))
            }
            Wall::Solid(solid) => solid
                .along(start, travel, radius)
                .map(|triangle| approach(travel, radius, |point| off_triangle(point, triangle)))
                .fold(1.0, f64::min),
        });
        shares.fold(aground.unwrap_or(1.0), f64::min)
    }
}

/// Closes in on a convex shape by its tangent planes. `off` gives the vector to a point from the shape's nearest.
fn approach(travel: DVec3, radius: f64, off: impl Fn(DVec3) -> DVec3) -> f64 {
    let mut share = 0.0;
    for _ in 0..APPROACH_STEPS {
        let offset = off(travel * share);
        let (gap, closing) = (offset.length() - radius, -travel.dot(offset.normalize_or_zero()));
        if gap <= 1e-6 {
            break;
        } else if gap >= closing * (1.0 - share) {
            return 1.0;
        }
        share += gap / closing;
    }
    share
}

fn off_edge(from_corner: DVec3, edge: DVec3) -> DVec3 {
    from_corner - edge * (from_corner.dot(edge) / edge.length_squared().max(1e-30)).clamp(0.0, 1.0)
}

fn off_triangle(point: DVec3, [corner, b, c]: [DVec3; 3]) -> DVec3 {
    let (point, normal) = (point - corner, b.cross(c));
    if crossing([-point, b, c], normal).is_some() {
        return point.project_onto(normal);
    }
    let edges = [off_edge(point, b), off_edge(point, c), off_edge(point - b, c - b)];
    edges.into_iter().min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
}

/// The multiple of `direction`, of either sign, at which a line through the origin passes through a triangle.
pub fn crossing([corner, b, c]: [DVec3; 3], direction: DVec3) -> Option<f64> {
    let (normal, across) = (b.cross(c), direction.cross(corner));
    let facing = direction.dot(normal);
    let (u, v) = (-across.dot(c) / facing, across.dot(b) / facing);
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0).then(|| corner.dot(normal) / facing)
}

impl Capsule {
    /// The vector to a point from the nearest point of its axis.
    pub fn off_axis(&self, point: DVec3) -> DVec3 {
        off_edge(point - self.a, self.b - self.a)
    }
}
