//! Sorts a mesh's triangles into a BVH, and finds those near a line.

use std::sync::Arc;

use glam::{DMat3, DVec3, Vec3};

use super::bvh::{self, Vector};
use super::hull::cleave;
use crate::world::bounds::Bounds;
use crate::world::mesh::{Baked, unit_of};
use crate::{Mesh, Result, Solid};

const LEAF_TRIANGLES: usize = 4;

impl Mesh {
    /// A mesh of these vertices, and of triangles that are three indices each. Those with no area are left out.
    ///
    /// It sorts the triangles into a bounding-volume hierarchy, which takes about a second for a million.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) for no triangles or more than
    /// [`limits::TRIANGLES`](crate::limits::TRIANGLES), an index out of range, or a vertex that is not finite.
    pub fn new<V: Into<Vec3> + Copy>(vertices: &[V], triangles: &[[u32; 3]]) -> Result<Self> {
        let (vertices, triangles) = Self::checked(vertices, triangles)?;
        let corners = |triangle: &[u32; 3]| triangle.map(|corner| vertices[corner as usize].as_dvec3());
        let bounds = Bounds::of_points(triangles.iter().flat_map(corners));
        let in_units = |triangle| corners(triangle).map(|corner| (corner - bounds.centre()) / unit_of(bounds));
        let mut boxed =
            Vec::from_iter(triangles.iter().map(|triangle| (Bounds::of_points(in_units(triangle)), triangle)));
        let store = |triangle: &_| {
            let [a, b, c] = in_units(*triangle).map(|corner| corner.as_vec3());
            [a, b - a, c - a].map(|vector| vector.extend(0.0).to_array().map(f32::to_bits))
        };
        let mut nodes = Vec::with_capacity(4 * triangles.len());
        let hulls = |things: &mut _, node| cleave(things, node, |triangle| in_units(*triangle));
        bvh::build(&mut boxed, LEAF_TRIANGLES, &store, &hulls, &mut nodes);
        // The limit on triangles counts on four vectors for each, which only a tree without hulls is sure to keep to.
        if nodes.len() > 4 * triangles.len() {
            nodes.clear();
            bvh::build(&mut boxed, LEAF_TRIANGLES, &store, &|_, _| None, &mut nodes);
        }
        Ok(Self(Arc::new(Baked { vertices, triangles, bounds, bvh: nodes })))
    }

    /// The triangles that may come within `margin` of a line, each as a corner and two edges. All are in its own units.
    pub(crate) fn along(&self, start: DVec3, travel: DVec3, margin: DVec3) -> impl Iterator<Item = [DVec3; 3]> {
        let read = |[x, y, z, _]: Vector| Vec3::from([x, y, z].map(f32::from_bits)).as_dvec3();
        let leaves = bvh::along(self.bvh(), DVec3::ZERO, start, travel, margin);
        leaves.flat_map(move |leaf| leaf.as_chunks().0.iter().map(move |triangle| triangle.map(read)))
    }
}

impl Solid {
    /// The triangles that may come within `margin` metres of a line, each as a corner and two edges. They are in the
    /// world's axes, from the line's start.
    pub(crate) fn along(&self, start: DVec3, travel: DVec3, margin: f64) -> impl Iterator<Item = [DVec3; 3]> {
        let to_world = DMat3::from_quat(self.turn()) * DMat3::from_diagonal(self.unit());
        let to_mesh = |vector: DVec3| self.turn().inverse() * vector / self.unit();
        let start = start - self.centre();
        let triangles = self.mesh.along(to_mesh(start), to_mesh(travel), margin / self.unit().abs());
        triangles.map(move |[corner, b, c]| [to_world * corner - start, to_world * b, to_world * c])
    }
}
