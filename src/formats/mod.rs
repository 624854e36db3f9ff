//! Files: terrain, scenes and snapshots.

#[cfg(feature = "terrain")]
mod file;
#[cfg(feature = "scene")]
pub mod scene;
mod snapshot;
#[cfg(feature = "terrain")]
pub mod terrain;

#[cfg(feature = "terrain")]
use self::file::{Fault, read_file, text_of};
