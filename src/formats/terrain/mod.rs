//! Terrain files. `docs/terrain.md` lists the formats.

mod ascii;
mod declared;
mod gdal_xml;
#[cfg(feature = "geotiff")]
mod geokeys;
#[cfg(feature = "geotiff")]
mod geotiff;
mod heights;
mod map;
#[cfg(feature = "png")]
mod png;
mod raw;
mod sidecars;
mod stored;
#[cfg(feature = "geotiff")]
mod tiff_mask;
#[cfg(feature = "geotiff")]
mod tiff_samples;
mod wkt;

use std::path::{Path, PathBuf};

use self::map::Spacing;
use self::sidecars::Sidecars;
use self::stored::Stored;
pub use self::stored::TerrainOptions;
use crate::formats::file::{Fault, extension_of, read_file};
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
    /// features `.png` and `.tif`. What an `.aux.xml`, a `.prj`, a `.msk` or a world file beside it says is applied
    /// too.
    ///
    /// # Errors
    /// [`Error::File`](crate::Error::File), which names the cause and the fix.
    pub fn read(path: impl AsRef<Path>, options: &TerrainOptions) -> Result<Self> {
        let path = path.as_ref();
        let stored = decode(path, &read_file(path, limits::TERRAIN_FILE_BYTES)?, options);
        stored
            .and_then(|stored| Self::of(path, stored, &Sidecars::of(path), options))
            .map_err(|fault| fault.in_file(path))
    }

    /// As [`read`](Self::read), for a file that is already in memory. `name` gives its extension.
    ///
    /// # Errors
    /// As [`read`](Self::read).
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8], options: &TerrainOptions) -> Result<Self> {
        let path = name.as_ref();
        let file =
            decode(path, bytes, options).and_then(|stored| Self::of(path, stored, &Sidecars::default(), options));
        file.map_err(|fault| fault.in_file(path))
    }

    fn of(path: &Path, mut stored: Stored, sidecars: &Sidecars, options: &TerrainOptions) -> Result<Self, Fault> {
        stored.declared = sidecars.around(stored.declared);
        if let Some(mask) = &sidecars.mask {
            apply_mask(mask, &mut stored).map_err(|fault| Fault::new(fault.in_file(mask)))?;
        }
        let spacing = match (stored.declared.placing.clone(), stored.declared.map.clone().transpose()) {
            (None, _) => Spacing::Unclear("it has no cell size".into()),
            (Some(Err(cause)), _) | (_, Err(cause)) => Spacing::Unclear(cause),
            (Some(Ok(placing)), Ok(map)) => map::spacing(placing, map.as_ref(), stored.size),
        };
        let mut warnings = heights::convert(&mut stored, options)?;
        if !extension_of(path).starts_with('r') {
            warnings.extend(options.size.map(|_| "`size` is ignored: it has a size of its own".into()));
            warnings.extend(
                options.big_endian.then(|| "`big_endian` is ignored: only RAW has an unknown byte order".into()),
            );
        }
        let warnings = warnings.iter().map(|warning| format!("{}: {warning}", path.display())).collect();
        Ok(Self { path: path.into(), size: stored.size, heights: stored.values, spacing, warnings })
    }

    /// Options that could not apply, and doubts about what the file means. Show these to the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The files beside one that may say more about it.
    #[cfg(feature = "scene")]
    pub(crate) fn files_beside(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
        Sidecars::of(path).paths()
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
            (None, Spacing::Metres(side)) => side,
            (None, Spacing::Unclear(cause)) => return Err(refuse(cause)),
            (None, Spacing::Degrees(degrees)) => {
                let metres = degrees * 111_320.0;
                return Err(refuse(format!("its cell size of {degrees} seems to be in degrees (about {metres:.1} m)")));
            }
        };
        Heightfield::new(self.size, cell_size, self.heights)
    }
}

fn decode(path: &Path, bytes: &[u8], options: &TerrainOptions) -> Result<Stored, Fault> {
    let extension = extension_of(path);
    match extension.as_str() {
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
        "png" => png::read(bytes),
        #[cfg(feature = "geotiff")]
        "tif" | "tiff" => geotiff::read(bytes),
        _ => Err(Fault::new(format!(
            "`.{extension}` is not a terrain format of this build: use .asc, .raw, .r8, .r16 or .r32; \
                 .png with the feature `png`; or .tif with the feature `geotiff`"
        ))),
    }
}

#[cfg(feature = "geotiff")]
fn apply_mask(path: &Path, stored: &mut Stored) -> Result<(), Fault> {
    let bytes = read_file(path, limits::TERRAIN_FILE_BYTES).map_err(Fault::new)?;
    tiff_mask::apply_file(&bytes, stored.size, &mut stored.values)
}

#[cfg(not(feature = "geotiff"))]
fn apply_mask(_: &Path, _: &mut Stored) -> Result<(), Fault> {
    Err(Fault::new("this build reads no masks: enable the feature `geotiff`"))
}

impl std::fmt::Debug for TerrainFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TerrainFile").field("path", &self.path).field("size", &self.size).finish_non_exhaustive()
    }
}
