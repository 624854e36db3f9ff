//! Files: terrain, meshes, scenes, snapshots and exports.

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
#[cfg(feature = "usd")]
pub mod usd;
