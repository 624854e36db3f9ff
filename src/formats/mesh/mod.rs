//! Mesh files. All the parts of a file become one mesh, in the file's own units and axes.

mod gltf;
#[cfg(feature = "render")]
mod model;
mod obj;

use std::path::Path;

use glam::Vec3;

use super::file::{Fault, read_file};
use crate::{Mesh, Result, limits};

const NO_TRIANGLES: &str = "it has no triangles: export faces, and not only points or lines";

fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The buffers and images that a mesh file keeps in files of their own.
#[cfg(feature = "scene")]
pub fn linked_files(path: &Path) -> Vec<std::path::PathBuf> {
    let is_gltf = matches!(extension_of(path).as_str(), "glb" | "gltf");
    let bytes = is_gltf.then(|| read_file(path, limits::MESH_FILE_BYTES).ok()).flatten();
    bytes.map(|bytes| gltf::linked_files(&bytes, path)).unwrap_or_default()
}

/// A mesh as it is gathered from a file's parts.
#[derive(Default)]
struct Parts {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl Parts {
    /// Refuses a part that would pass the limits, before it is read.
    fn make_room(&self, vertices: usize, triangles: usize) -> Result<(), Fault> {
        let total = |have: usize, more: usize| have.saturating_add(more) as u64;
        Mesh::check_size(total(self.vertices.len(), vertices), total(self.triangles.len(), triangles))
            .map_err(Fault::new)
    }

    fn add(&mut self, vertices: Vec<Vec3>, triangles: impl Iterator<Item = [u32; 3]>) -> Result<(), Fault> {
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

impl Mesh {
    /// Reads the triangles of a glTF (`.glb`, `.gltf`) or Wavefront (`.obj`) file. A glTF's are those of its scene,
    /// where its nodes put them.
    ///
    /// # Errors
    /// [`Error::File`](crate::Error::File), which names the cause.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = || read_file(path, limits::MESH_FILE_BYTES);
        let parts = match extension_of(path).as_str() {
            "glb" | "gltf" => gltf::read(&bytes()?, path),
            "obj" => obj::read(&bytes()?),
            _ => Err(Fault::new("its kind is not known from its name: use .glb, .gltf or .obj")),
        };
        let mesh = parts.and_then(|parts| match parts.triangles.is_empty() {
            true => Err(Fault::new(NO_TRIANGLES)),
            false => Self::new(&parts.vertices, &parts.triangles).map_err(Fault::new),
        });
        mesh.map_err(|fault| fault.in_file(path))
    }
}
