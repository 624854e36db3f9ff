//! Terrain files. `docs/scenes.md` lists the formats.

mod ascii;
#[cfg(feature = "geotiff")]
mod geotiff;
#[cfg(feature = "png")]
mod png;
mod raw;

use std::path::{Path, PathBuf};

use crate::formats::file::{Fault, read_file};
use crate::{Heightfield, Result, limits};

/// What most tools write for no data when a file does not say.
const USUAL_NO_DATA: f32 = -9999.0;

/// What a terrain file does not say about itself. An option that a format has no use for is ignored.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TerrainOptions {
    /// For RAW that is not square: columns and rows.
    pub size: Option<[u32; 2]>,
    /// For PNG and 16-bit RAW, which need it: the heights of 0 and of the largest value, in metres.
    pub height_range: Option<[f32; 2]>,
    /// For RAW: whether the most significant byte comes first.
    pub big_endian: bool,
    /// Whether the file has the last row first, as some engines store it.
    pub flip_rows: bool,
    /// A stored value that means no data, besides any that the file names.
    pub nodata: Option<f32>,
}

/// A file's distance between samples.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Spacing {
    Unknown,
    Metres([f64; 2]),
    Degrees(f64),
}

/// Samples as they are stored, and how they become heights.
struct Stored {
    size: [u32; 2],
    values: Vec<f32>,
    nodata: Option<f32>,
    /// Height = value × scale + offset.
    scale_and_offset: [f64; 2],
    spacing: Spacing,
}

impl Stored {
    fn in_metres(size: [u32; 2], values: Vec<f32>) -> Self {
        Self { size, values, nodata: Some(USUAL_NO_DATA), scale_and_offset: [1.0, 0.0], spacing: Spacing::Unknown }
    }

    /// Integers from 0 to `largest`, which span the height range.
    fn in_levels(size: [u32; 2], values: Vec<f32>, largest: u16, options: &TerrainOptions) -> Result<Self, Fault> {
        let fix =
            format!("give `height_range` (or --height-range LOW,HIGH): the heights of 0 and of {largest}, in metres");
        match options.height_range.map(|range| range.map(f64::from)) {
            Some([low, high]) if low < high && (high - low).is_finite() => {
                let scale_and_offset = [(high - low) / f64::from(largest), low];
                Ok(Self { nodata: None, scale_and_offset, ..Self::in_metres(size, values) })
            }
            Some(range) => Err(Fault::new(format!("the height range {range:?} does not rise: {fix}"))),
            None => Err(Fault::new(format!("its samples are levels, and the height range is missing: {fix}"))),
        }
    }
}

/// Checks the size that a header claims, before anything is allocated for it.
fn checked_size(columns: u64, rows: u64) -> Result<[u32; 2], Fault> {
    let samples = u128::from(columns) * u128::from(rows);
    if Heightfield::check_size(columns, rows).is_err() {
        let side = limits::HEIGHTFIELD_SIDE;
        return Err(Fault::new(format!(
            "it claims {columns} columns × {rows} rows = {samples} samples, and a side must be from 2 to {side}: \
             crop or resample it"
        )));
    }
    Ok([columns as u32, rows as u32])
}

/// The heights in a terrain file.
#[derive(Clone)]
pub struct TerrainFile {
    path: PathBuf,
    size: [u32; 2],
    heights: Vec<f32>,
    spacing: Spacing,
}

impl TerrainFile {
    /// Reads a file, in the format that its extension names: `.asc`, `.raw`, `.r16`, `.r32`, and with their features
    /// `.png` and `.tif`.
    ///
    /// # Errors
    /// [`Error::File`](crate::Error::File), which names the cause and the fix.
    pub fn read(path: impl AsRef<Path>, options: &TerrainOptions) -> Result<Self> {
        Self::from_bytes(&path, &read_file(path.as_ref(), limits::TERRAIN_FILE_BYTES)?, options)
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
            "raw" | "r16" => raw::read_levels(bytes, options),
            "r32" => raw::read_floats(bytes, options),
            #[cfg(feature = "png")]
            "png" => png::read(bytes, options),
            #[cfg(feature = "geotiff")]
            "tif" | "tiff" => geotiff::read(bytes),
            _ => Err(Fault::new(format!(
                "`.{extension}` is not a terrain format of this build: use .asc, .raw, .r16 or .r32; \
                 .png with the feature `png`; or .tif with the feature `geotiff`"
            ))),
        };
        stored.and_then(|stored| Self::from_stored(path, stored, options)).map_err(|fault| fault.in_file(path))
    }

    fn from_stored(path: &Path, stored: Stored, options: &TerrainOptions) -> Result<Self, Fault> {
        let Stored { size, values: mut heights, nodata, scale_and_offset: [scale, offset], spacing } = stored;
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
        if options.flip_rows {
            heights.reverse();
            heights.chunks_mut(columns).for_each(<[f32]>::reverse);
        }
        Ok(Self { path: path.into(), size, heights, spacing })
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

/// A cell under a centimetre is in degrees. So is a small one whose corner could be a longitude and a latitude.
fn guess_spacing(cell: [f64; 2], corner: [f64; 2]) -> Spacing {
    let on_the_globe = corner != [0.0; 2] && corner[0].abs() <= 360.0 && corner[1].abs() <= 90.0;
    if cell[0] < 0.01 || (cell[0] < 0.2 && on_the_globe) { Spacing::Degrees(cell[0]) } else { Spacing::Metres(cell) }
}
