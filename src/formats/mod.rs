//! Files: terrain, meshes, scenes and snapshots.

mod file;
#[cfg(feature = "mesh")]
pub mod mesh;
#[cfg(feature = "png")]
mod png;
#[cfg(feature = "scene")]
pub mod scene;
mod snapshot;
#[cfg(feature = "terrain")]
pub mod terrain;
