//! Distances to capsules and triangles, and sweeps against them. A triangle is a corner and two edges.

use glam::DVec3;

use crate::world::capsule::Capsule;

const APPROACH_STEPS: u32 = 24;

/// Where a ball touches something: the share of its travel, and the unit vector away from the wall there.
pub type Touch = (f64, DVec3);

/// Closes in on a convex shape by its tangent planes. `off` gives the vector to a point from the shape's nearest.
pub fn approach(travel: DVec3, radius: f64, off: impl Fn(DVec3) -> DVec3) -> Option<Touch> {
    let mut share = 0.0;
    for _ in 0..APPROACH_STEPS {
        let offset = off(travel * share);
        let (gap, closing) = (offset.length() - radius, -travel.dot(offset.normalize_or_zero()));
        if gap <= 1e-6 {
            break;
        } else if gap >= closing * (1.0 - share) {
            return None;
        }
        share += gap / closing;
    }
    // A ball of no size ends on the wall itself, so the normal is taken from just before.
    let before = travel * share - travel.normalize_or_zero() * 1e-6;
    Some((share, off(before).normalize_or(DVec3::Y)))
}

fn off_edge(from_corner: DVec3, edge: DVec3) -> DVec3 {
    from_corner - edge * (from_corner.dot(edge) / edge.length_squared().max(1e-30)).clamp(0.0, 1.0)
}

pub fn off_triangle(point: DVec3, [corner, b, c]: [DVec3; 3]) -> DVec3 {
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
