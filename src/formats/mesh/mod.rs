//! Mesh files. All the parts of a file become one mesh or one model, in the file's own units and axes.

mod gltf;
mod obj;
mod polygon;

use std::path::Path;

use glam::Vec3;

use super::file::{Fault, NO_TRIANGLES, extension_of, read_file};
#[cfg(feature = "render")]
use crate::render::Model;
use crate::{Mesh, Result, limits};

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Gltf,
    Obj,
}

fn format_of(path: &Path) -> Result<Format> {
    match extension_of(path).as_str() {
        "glb" | "gltf" => Ok(Format::Gltf),
        "obj" => Ok(Format::Obj),
        _ => Err(Fault::new("its kind is not known from its name: use .glb, .gltf or .obj").in_file(path)),
    }
}

fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    read_file(path, limits::MESH_FILE_BYTES)
}

fn beside(path: &Path) -> impl Fn(&Path) -> Result<Vec<u8>, String> {
    move |name| bytes_of(&path.with_file_name("").join(name)).map_err(|error| error.to_string())
}

fn make<T>(
    (vertices, triangles): &(Vec<Vec3>, Vec<[u32; 3]>),
    new: fn(&[Vec3], &[[u32; 3]]) -> Result<T>,
) -> Result<T, Fault> {
    if triangles.is_empty() { Err(Fault::new(NO_TRIANGLES)) } else { new(vertices, triangles).map_err(Fault::new) }
}

/// The buffers and images that a mesh file keeps in files of their own.
#[cfg(feature = "scene")]
pub fn linked_files(path: &Path) -> Vec<std::path::PathBuf> {
    let bytes = (format_of(path) == Ok(Format::Gltf)).then(|| bytes_of(path).ok()).flatten();
    bytes.iter().flat_map(|bytes| gltf::linked_files(bytes)).map(|name| path.with_file_name("").join(name)).collect()
}

/// What a glTF (`.glb`, `.gltf`) or Wavefront (`.obj`) file shows with no clip playing.
#[derive(Clone)]
#[non_exhaustive]
pub struct MeshFile {
    /// In the file's own units and axes.
    pub vertices: Vec<Vec3>,
    /// All of them, with an area or not.
    pub triangles: Vec<[u32; 3]>,
    /// The names of its clips. One that has no name goes by its index.
    pub clips: Vec<String>,
}

impl MeshFile {
    /// Reads a file, in the format that its extension names.
    ///
    /// # Errors
    /// [`Error::File`](crate::Error::File), which names the cause.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = match (format_of(path)?, bytes_of(path)?) {
            (Format::Obj, bytes) => obj::read(&bytes).map(|shape| (shape, Vec::new())),
            (Format::Gltf, bytes) => gltf::File::open(bytes, &beside(path))
                .and_then(|file| Ok((gltf::shape(&file)?, file.root.clip_names().collect())))
                .map_err(Fault::new),
        };
        let checked = read.and_then(|(shape, clips)| {
            make(&shape, Mesh::checked)?;
            Ok(Self { vertices: shape.0, triangles: shape.1, clips })
        });
        checked.map_err(|fault| fault.in_file(path))
    }
}

impl std::fmt::Debug for MeshFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "MeshFile({} triangles, and the clips {:?})", self.triangles.len(), self.clips)
    }
}

impl Mesh {
    /// The triangles of a [`MeshFile`].
    ///
    /// # Errors
    /// As [`MeshFile::read`].
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let file = MeshFile::read(&path)?;
        Self::new(&file.vertices, &file.triangles).map_err(|error| Fault::new(error).in_file(path.as_ref()))
    }
}

#[cfg(feature = "render")]
impl Model {
    /// Reads a glTF file (`.glb`, `.gltf`), with its base colours, its PNG, JPEG or WebP textures, and its clips. Of a
    /// Wavefront file (`.obj`) it takes only the shape.
    ///
    /// # Errors
    /// [`Error::File`](crate::Error::File), which names the cause.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        format_of(path).and_then(|_| Self::from_bytes(path, bytes_of(path)?, beside(path)))
    }

    /// As [`read`](Self::read), for a file that is already in memory. `name` gives its extension. `beside` is asked for
    /// each file that it names, by its path from this one's folder.
    ///
    /// # Errors
    /// As [`read`](Self::read).
    pub fn from_bytes(
        name: impl AsRef<Path>,
        bytes: Vec<u8>,
        beside: impl Fn(&Path) -> Result<Vec<u8>, String>,
    ) -> Result<Self> {
        let model = match format_of(name.as_ref())? {
            Format::Obj => obj::read(&bytes).and_then(|shape| make(&shape, Self::new)),
            Format::Gltf => {
                gltf::File::open(bytes, &beside).and_then(|file| gltf::model::read(&file)).map_err(Fault::new)
            }
        };
        model.map_err(|fault| fault.in_file(name.as_ref()))
    }
}
