//! Triangles, made ready to be walls.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::bounds::Bounds;
use crate::{Error, Result, limits};

/// A mesh's own units are such that its box reaches this far from its centre.
const HALF_WIDTH_UNITS: f64 = (1 << 28) as f64;

/// A shape made of triangles, to be placed as a [`Solid`](crate::Solid) any number of times. Clones share it.
///
/// Each triangle is a wall from both sides. So a mesh may have holes, parts that pass through each other, and sheets of
/// no thickness.
#[derive(Clone)]
pub struct Mesh(pub(crate) Arc<Baked>);

/// What [`Mesh::new`] makes.
pub(crate) struct Baked {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    pub bounds: Bounds,
    /// In the mesh's own units, from the centre of its box.
    pub bvh: Vec<[u32; 4]>,
}

impl Mesh {
    /// Its vertices, as they were given.
    pub fn vertices(&self) -> &[Vec3] {
        &self.0.vertices
    }

    /// Its triangles that have an area.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.triangles
    }

    /// The vertices, and the triangles that have an area.
    pub(crate) fn checked<V: Into<Vec3> + Copy>(
        vertices: &[V],
        triangles: &[[u32; 3]],
    ) -> Result<(Vec<Vec3>, Vec<[u32; 3]>)> {
        Self::check_size(vertices.len() as u64, triangles.len() as u64)?;
        let vertices = Vec::from_iter(vertices.iter().map(|&vertex| vertex.into()));
        if let Some(index) = vertices.iter().position(|vertex| !vertex.is_finite()) {
            return Err(Error::invalid(format_args!("vertices[{index}]"), vertices[index], "use finite numbers"));
        }
        let is_stray = |triangle: &[u32; 3]| triangle.iter().any(|corner| *corner as usize >= vertices.len());
        if let Some(index) = triangles.iter().position(is_stray) {
            let fix = format!("use indices below the number of vertices, which is {}", vertices.len());
            return Err(Error::invalid(
                format_args!("triangles[{index}]"),
                format_args!("{:?}", triangles[index]),
                fix,
            ));
        }
        let corners = |triangle: &[u32; 3]| triangle.map(|corner| vertices[corner as usize].as_dvec3());
        let has_area = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a) != DVec3::ZERO;
        let triangles = Vec::from_iter(triangles.iter().copied().filter(|triangle| has_area(corners(triangle))));
        if triangles.is_empty() {
            return Err(Error::invalid("triangles", "empty", "give at least one triangle that has an area"));
        }
        Ok((vertices, triangles))
    }

    pub(crate) fn check_size(vertices: u64, triangles: u64) -> Result<()> {
        let most = u64::from(limits::TRIANGLES);
        match [("triangles", triangles, most), ("vertices", vertices, 3 * most)]
            .into_iter()
            .find(|(_, n, most)| n > most)
        {
            Some((field, count, most)) => {
                Err(Error::invalid(field, format!("{count} long"), format!("simplify the mesh to at most {most}")))
            }
            None => Ok(()),
        }
    }

    /// The same for clones, and different for any other live mesh.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.0.bounds
    }

    /// The length of one of its own units, in those of its vertices.
    pub(crate) fn unit(&self) -> f64 {
        unit_of(self.0.bounds)
    }

    pub(crate) fn bvh(&self) -> &[[u32; 4]] {
        &self.0.bvh
    }
}

pub(crate) fn unit_of(bounds: Bounds) -> f64 {
    (bounds.max - bounds.min).max_element() / 2.0 / HALF_WIDTH_UNITS
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address()
            || (self.triangles(), self.vertices()) == (other.triangles(), other.vertices())
    }
}

impl std::fmt::Debug for Mesh {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Mesh({} triangles, from {} to {})", self.triangles().len(), self.bounds().min, self.bounds().max)
    }
}
