//! Any bytes give an ESRI ASCII grid that makes a heightfield, or an error.

#![no_main]

use shoaling::{TerrainFile, TerrainOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(file) = TerrainFile::from_bytes("grid.asc", bytes, &TerrainOptions::default()) {
        drop(file.clone().into_heightfield(None));
        let height = file.into_heightfield(Some(1.0)).unwrap().height_at([0.5, 0.5]);
        assert!(height.is_none_or(f32::is_finite));
    }
});
