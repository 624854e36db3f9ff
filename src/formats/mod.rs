//! Files: terrain, meshes, scenes and snapshots.

#[cfg(any(feature = "terrain", feature = "mesh"))]
mod file;
#[cfg(feature = "mesh")]
mod mesh;
#[cfg(feature = "png")]
mod png;
#[cfg(feature = "scene")]
pub mod scene;
mod snapshot;
#[cfg(feature = "terrain")]
pub mod terrain;
