//! Mesh files. All the parts of a file become one mesh, in the file's own units and axes.

mod gltf;
#[cfg(feature = "render")]
mod model;
mod obj;
mod parts;

use std::path::Path;

use self::parts::{NO_TRIANGLES, extension_of};
use super::file::{Fault, read_file};
use crate::{Mesh, Result, limits};

/// The buffers and images that a mesh file keeps in files of their own.
#[cfg(feature = "scene")]
pub fn linked_files(path: &Path) -> Vec<std::path::PathBuf> {
    let is_gltf = matches!(extension_of(path).as_str(), "glb" | "gltf");
    let bytes = is_gltf.then(|| read_file(path, limits::MESH_FILE_BYTES).ok()).flatten();
    bytes.map(|bytes| gltf::linked_files(&bytes, path)).unwrap_or_default()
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
