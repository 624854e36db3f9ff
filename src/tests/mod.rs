//! Tests of the crate as a whole.

#[cfg(feature = "render")]
mod imports;
mod layers;
#[cfg(feature = "headless")]
mod rejection;
pub mod shaders;

use std::path::{Path, PathBuf};

fn files_under(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}
