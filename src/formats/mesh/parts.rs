//! What every mesh format is read into.

use std::path::Path;

use glam::Vec3;

use crate::Mesh;
use crate::formats::file::Fault;

pub const NO_TRIANGLES: &str = "it has no triangles: export faces, and not only points or lines";

pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A mesh as it is gathered from a file's parts.
#[derive(Default)]
pub struct Parts {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Parts {
    /// Refuses a part that would pass the limits, before it is read.
    pub fn make_room(&self, vertices: usize, triangles: usize) -> Result<(), Fault> {
        let total = |have: usize, more: usize| have.saturating_add(more) as u64;
        Mesh::check_size(total(self.vertices.len(), vertices), total(self.triangles.len(), triangles))
            .map_err(Fault::new)
    }

    pub fn add(&mut self, vertices: Vec<Vec3>, triangles: impl Iterator<Item = [u32; 3]>) -> Result<(), Fault> {
        let first = self.vertices.len() as u32;
        for triangle in triangles {
            if let Some(index) = triangle.into_iter().find(|index| *index as usize >= vertices.len()) {
                return Err(Fault::new(format!(
                    "a triangle has the index {index}, in a part of {} vertices",
                    vertices.len()
                )));
            }
            self.triangles.push(triangle.map(|index| first + index));
        }
        self.vertices.extend(vertices);
        Ok(())
    }
}
