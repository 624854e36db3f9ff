//! Bounds long, thin triangles that lie askew, such as the strands of a net.
//!
//! Their boxes all overlap, so a tree of boxes alone rules none out. A node of such triangles gets a hull, and is split
//! by which way they run as well as by where they are.

use glam::{DVec2, DVec3, Vec3};

use crate::world::bounds::Bounds;

/// A node gets a hull if it has so many triangles, whose boxes have so many times its own area in all.
const LEAST_TRIANGLES: usize = 16;
const LEAST_OVERLAP: f64 = 8.0;
/// Each side of a split keeps one triangle in so many.
const LEAST_SHARE: usize = 8;
/// Covers the rounding to single precision, in a mesh's units.
const SLACK: f64 = 256.0;

/// All that is within a thickness of a rectangle.
#[derive(Clone, Copy)]
pub struct Hull {
    centre: DVec3,
    half_sides: [DVec3; 2],
    thickness: f64,
}

impl Hull {
    /// The rectangle runs one way along a unit vector, and the other as the points spread most.
    fn around(points: &[DVec3], along: DVec3) -> Self {
        let (mean, (u, v)) = (points.iter().sum::<DVec3>() / points.len() as f64, along.any_orthonormal_pair());
        let across = points.iter().map(|point| DVec2::new((point - mean).dot(u), (point - mean).dot(v)));
        let spread = DVec2::from_angle(across.map(|offset| offset.rotate(offset)).sum::<DVec2>().to_angle() / 2.0);
        let across = u * spread.x + v * spread.y;
        let axes = glam::DMat3::from_cols(along, across, along.cross(across));
        let bounds = Bounds::of_points(points.iter().map(|point| axes.transpose() * point));
        let half = (bounds.max - bounds.min) / 2.0 + SLACK;
        Self { centre: axes * bounds.centre(), half_sides: [along * half.x, across * half.y], thickness: half.z }
    }

    pub fn to_vectors(self) -> [[u32; 4]; 3] {
        let vectors =
            [self.centre.extend(self.thickness), self.half_sides[0].extend(0.0), self.half_sides[1].extend(0.0)];
        vectors.map(|vector| vector.as_vec4().to_array().map(f32::to_bits))
    }

    pub fn from_vectors(vectors: [[u32; 4]; 3]) -> Self {
        let [centre, b, c] = vectors.map(|[x, y, z, _]| Vec3::from([x, y, z].map(f32::from_bits)).as_dvec3());
        Self { centre, half_sides: [b, c], thickness: f32::from_bits(vectors[0][3]).into() }
    }

    /// Whether a line may come within `margin` of its triangles.
    pub fn meets(self, start: DVec3, travel: DVec3, margin: f64) -> bool {
        let [b, c] = self.half_sides;
        let slabs = [(b, b.length()), (c, c.length()), (b.cross(c), self.thickness)];
        let (enters, leaves) = slabs.into_iter().fold((0.0f64, 1.0f64), |(enters, leaves), (axis, half)| {
            let per_travel = travel.dot(axis.normalize()).recip().clamp(-1e30, 1e30);
            let (middle, reach) =
                ((self.centre - start).dot(axis.normalize()) * per_travel, (half + margin) * per_travel.abs());
            (enters.max(middle - reach), leaves.min(middle + reach))
        });
        enters <= leaves
    }
}

/// If a node's box says little of its triangles: their hull, and how many of them have been ordered into a first group.
pub fn cleave<T>(
    things: &mut [(Bounds, T)],
    node: Bounds,
    corners: impl Fn(&T) -> [DVec3; 3],
) -> Option<(Hull, usize)> {
    let (count, area) = (things.len(), things.iter().map(|(bounds, _)| bounds.half_area()).sum::<f64>());
    if count < LEAST_TRIANGLES || area <= LEAST_OVERLAP * node.half_area() {
        return None;
    }
    let edge = |(_, thing): &(Bounds, T)| longest_edge(corners(thing));
    let farthest = |from| things.iter().map(edge).max_by(|a, b| apart(*a, from).total_cmp(&apart(*b, from)));
    let first = farthest(edge(&things[0]))?;
    let second = farthest(first)?;
    let points = Vec::from_iter(things.iter().flat_map(|(_, thing)| corners(thing)));
    let hull = Hull::around(&points, (first[1] - first[0]).try_normalize()?);

    let leaning = |thing: &(Bounds, T)| apart(edge(thing), first) - apart(edge(thing), second);
    let least = (count / LEAST_SHARE).max(LEAST_TRIANGLES / 2);
    let middle = things.iter().filter(|thing| leaning(thing) < 0.0).count().clamp(least, count - least);
    things.select_nth_unstable_by(middle, |a, b| leaning(a).total_cmp(&leaning(b)));
    Some((hull, middle))
}

fn longest_edge([a, b, c]: [DVec3; 3]) -> [DVec3; 2] {
    let length = |[from, to]: [DVec3; 2]| from.distance_squared(to);
    [[b, c], [c, a]].into_iter().fold([a, b], |best, edge| if length(edge) > length(best) { edge } else { best })
}

/// How unlike two edges are, whichever way each runs.
fn apart([a, b]: [DVec3; 2], [c, d]: [DVec3; 2]) -> f64 {
    (a.distance_squared(c) + b.distance_squared(d)).min(a.distance_squared(d) + b.distance_squared(c))
}
