//! Terrain files. `docs/scenes.md` lists the formats.

mod ascii;
#[cfg(feature = "geotiff")]
mod geotiff;
#[cfg(feature = "png")]
mod png;
mod raw;
#[cfg(feature = "geotiff")]
mod reference;
mod sidecars;
mod stored;
#[cfg(feature = "geotiff")]
mod tiff_samples;

use std::path::{Path, PathBuf};

pub use self::stored::TerrainOptions;
use self::stored::{Spacing, Stored};
use crate::formats::file::{Fault, read_file};
use crate::{Heightfield, Result, limits};

/// The heights in a terrain file.
#[derive(Clone)]
pub struct TerrainFile {
    path: PathBuf,
    size: [u32; 2],
    heights: Vec<f32>,
    spacing: Spacing,
    warnings: Vec<String>,
}

impl TerrainFile {
    /// Reads a file, in the format that its extension names: `.asc`, `.raw`, `.r8`, `.r16`, `.r32`, and with their
    /// features `.png` and `.tif`.
    ///
    /// # Errors
    /// [`Error::File`](crate::Error::File), which names the cause and the fix.
    pub fn read(path: impl AsRef<Path>, options: &TerrainOptions) -> Result<Self> {
        let mut file = Self::from_bytes(&path, &read_file(path.as_ref(), limits::TERRAIN_FILE_BYTES)?, options)?;
        file.warnings.extend(sidecars::warnings(path.as_ref()));
        Ok(file)
    }

    /// As [`read`](Self::read), for a file that is already in memory. `name` gives its extension.
    ///
    /// # Errors
    /// As [`read`](Self::read).
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8], options: &TerrainOptions) -> Result<Self> {
        let path = name.as_ref();
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let stored = match extension.as_str() {
            "asc" | "txt" | "grd" => ascii::read(bytes),
            "raw"
                if options
                    .size
                    .is_some_and(|[columns, rows]| u64::from(columns) * u64::from(rows) == bytes.len() as u64) =>
            {
                raw::read_bytes(bytes, options)
            }
            "r8" => raw::read_bytes(bytes, options),
            "raw" | "r16" => raw::read_levels(bytes, options),
            "r32" => raw::read_floats(bytes, options),
            #[cfg(feature = "png")]
            "png" => png::read(bytes, options),
            #[cfg(feature = "geotiff")]
            "tif" | "tiff" => geotiff::read(bytes, options),
            _ => Err(Fault::new(format!(
                "`.{extension}` is not a terrain format of this build: use .asc, .raw, .r8, .r16 or .r32; \
                 .png with the feature `png`; or .tif with the feature `geotiff`"
            ))),
        };
        let mut stored =
            stored.and_then(|stored| stored.with_unit_floats_spread(options)).map_err(|fault| fault.in_file(path))?;
        let is_raw = extension.starts_with('r');
        for (key, is_idle, why) in [
            (
                "height_range",
                options.height_range.is_some() && !stored.has_used_range,
                "its values are heights, and not levels",
            ),
            ("size", options.size.is_some() && !is_raw, "it has a size of its own"),
            ("big_endian", options.big_endian && !is_raw, "only RAW has an unknown byte order"),
        ] {
            stored.warnings.extend(is_idle.then(|| format!("`{key}` is ignored: {why}")));
        }
        Self::from_stored(path, stored, options).map_err(|fault| fault.in_file(path))
    }

    fn from_stored(path: &Path, stored: Stored, options: &TerrainOptions) -> Result<Self, Fault> {
        let Stored {
            size,
            values: mut heights,
            nodata,
            scale_and_offset: [scale, offset],
            spacing,
            reversed,
            warnings,
            ..
        } = stored;
        let columns = size[0] as usize;
        for (index, sample) in heights.iter_mut().enumerate() {
            let value = *sample;
            let missing = [nodata, options.nodata].contains(&Some(value));
            *sample = if missing { Heightfield::NO_DATA } else { (f64::from(value) * scale + offset) as f32 };
            if sample.abs() > limits::HEIGHT {
                return Err(Fault::new(format!(
                    "row {}, column {} is {sample:?} m, beyond ±{}: check its units and byte order or, \
                     if {value:?} means no data, give it as `nodata` (or --nodata)",
                    index / columns,
                    index % columns,
                    limits::HEIGHT
                )));
            }
        }
        let flips_rows = options.flip_rows || reversed[0];
        if flips_rows {
            heights.reverse();
        }
        if flips_rows != reversed[1] {
            heights.chunks_mut(columns).for_each(<[f32]>::reverse);
        }
        let warnings = warnings.iter().map(|warning| format!("{}: {warning}", path.display())).collect();
        Ok(Self { path: path.into(), size, heights, spacing, warnings })
    }

    /// What the file, a file beside it or an option says that was not honoured. Show these to the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The files beside one that may say more about it.
    #[cfg(feature = "scene")]
    pub(crate) fn files_beside(path: &Path) -> Vec<PathBuf> {
        sidecars::beside(path)
    }

    /// The number of columns and rows.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Its heights in metres, row by row, with [`Heightfield::NO_DATA`] where it has none.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// Its cell size, if that is in degrees, as in most surveys. It then needs one in metres.
    pub fn cell_size_in_degrees(&self) -> Option<f64> {
        if let Spacing::Degrees(degrees) = self.spacing { Some(degrees) } else { None }
    }

    /// Makes a heightfield with its first sample at the origin. `cell_size`, in metres, overrides the file's.
    ///
    /// # Errors
    /// [`Error::File`](crate::Error::File) if there is no cell size in metres, and
    /// [`Error::Invalid`](crate::Error::Invalid) for one out of range.
    pub fn into_heightfield(self, cell_size: Option<f64>) -> Result<Heightfield> {
        let refuse = |cause: String| Fault::new(format!("{cause}: give `cell_size`, in metres")).in_file(&self.path);
        let cell_size = match (cell_size, self.spacing) {
            (Some(given), _) => given,
            (None, Spacing::Metres([x, z])) if (x / z - 1.0).abs() < 1e-3 => x,
            (None, Spacing::Metres([x, z])) => return Err(refuse(format!("its cells are {x} by {z}, not square"))),
            (None, Spacing::Unknown) => return Err(refuse("it has no cell size".into())),
            (None, Spacing::Degrees(degrees)) => {
                let metres = degrees * 111_320.0;
                return Err(refuse(format!("its cell size of {degrees} seems to be in degrees (about {metres:.1} m)")));
            }
        };
        Heightfield::new(self.size, cell_size, self.heights)
    }
}

impl std::fmt::Debug for TerrainFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TerrainFile").field("path", &self.path).field("size", &self.size).finish_non_exhaustive()
    }
}
