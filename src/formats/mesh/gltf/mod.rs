//! glTF 2.0, as one binary file or as JSON with its buffers beside it or within it.
//!
//! `document` and `file` give its JSON and its bytes, `geometry` each primitive, and `rig` puts those where the nodes,
//! morphs and skins say. `model` adds the materials and the clips.

#[cfg(feature = "render")]
mod animation;
mod document;
mod file;
mod geometry;
#[cfg(feature = "render")]
mod materials;
mod meshopt;
#[cfg(feature = "render")]
pub mod model;
mod nodes;
mod numbers;
mod rig;
mod schema;
mod source;

use glam::Vec3;

pub use self::file::File;
use self::geometry::Purpose;
use self::rig::Rig;

/// Its vertices and triangles, with no clip playing.
pub fn shape(file: &File<'_>) -> Result<(Vec<Vec3>, Vec<[u32; 3]>), String> {
    let rig = Rig::read(file, Purpose::Shape)?;
    let posed = rig.pose(&rig.tree.rest, Purpose::Shape);
    let triangles = rig.triangles(&posed).flat_map(|(_, triangles)| triangles).collect();
    Ok((posed.positions, triangles))
}

/// The buffers and images that it keeps beside it.
#[cfg(feature = "scene")]
pub fn linked_files(bytes: &[u8]) -> Vec<std::path::PathBuf> {
    let (root, _) = document::open(bytes).unwrap_or_default();
    let uris = root.buffers.iter().map(|buffer| &buffer.uri).chain(root.images.iter().map(|image| &image.uri));
    uris.flatten().filter_map(|uri| file::path_of(uri)).collect()
}
