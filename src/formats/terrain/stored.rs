//! What every terrain format is read into, and the options that say what a file does not.

use crate::formats::file::Fault;
use crate::{Heightfield, Result, limits};

/// What most tools write for no data when a file does not say.
pub const USUAL_NO_DATA: f32 = -9999.0;

/// What a terrain file does not say about itself. An option that cannot apply to it gets a warning.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TerrainOptions {
    /// For RAW that is not square, or has 8 bits: columns and rows.
    pub size: Option<[u32; 2]>,
    /// The heights of 0 and of the largest value, in metres, for a picture or RAW of integers. For floats that all lie
    /// from 0 to 1, the heights of those two.
    pub height_range: Option<[f32; 2]>,
    /// For RAW: whether the most significant byte comes first.
    pub big_endian: bool,
    /// Whether the file has the last row first, as some engines store it. One that says so itself is flipped only once.
    pub flip_rows: bool,
    /// A stored value that means no data, besides any that the file names.
    pub nodata: Option<f32>,
}

/// A file's distance between samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spacing {
    Unknown,
    Metres([f64; 2]),
    Degrees(f64),
}

/// Samples as they are stored, and how they become heights.
pub struct Stored {
    pub size: [u32; 2],
    pub values: Vec<f32>,
    pub nodata: Option<f32>,
    /// Height = value × scale + offset.
    pub scale_and_offset: [f64; 2],
    pub spacing: Spacing,
    /// Whether the file says that its last row, and its last column, come first.
    pub reversed: [bool; 2],
    pub are_floats: bool,
    pub has_used_range: bool,
    pub warnings: Vec<String>,
}

impl Stored {
    pub fn in_metres(size: [u32; 2], values: Vec<f32>) -> Self {
        Self {
            size,
            values,
            nodata: Some(USUAL_NO_DATA),
            scale_and_offset: [1.0, 0.0],
            spacing: Spacing::Unknown,
            reversed: [false; 2],
            are_floats: true,
            has_used_range: false,
            warnings: Vec::new(),
        }
    }

    /// Integers from 0 to `largest`, which span the height range.
    pub fn in_levels(size: [u32; 2], values: Vec<f32>, largest: u16, options: &TerrainOptions) -> Result<Self, Fault> {
        Self { nodata: None, are_floats: false, ..Self::in_metres(size, values) }.spanning_the_range(largest, options)
    }

    pub fn known(&self, options: &TerrainOptions) -> impl Iterator<Item = f32> {
        let missing = [self.nodata, options.nodata];
        self.values.iter().copied().filter(move |value| !value.is_nan() && !missing.contains(&Some(*value)))
    }

    /// Floats are heights, unless they all lie from 0 to 1 and there is a range for them.
    pub fn with_unit_floats_spread(mut self, options: &TerrainOptions) -> Result<Self, Fault> {
        let is_unit = self.are_floats && self.known(options).all(|value| (0.0..=1.0).contains(&value));
        if is_unit && options.height_range.is_some() {
            return self.spanning_the_range(1, options);
        } else if is_unit && self.known(options).any(|value| value > 0.0) {
            self.warnings.push(
                "its values all lie from 0 to 1, and are taken as metres: for others, give `height_range`".into(),
            );
        }
        Ok(self)
    }

    pub fn spanning_the_range(self, largest: u16, options: &TerrainOptions) -> Result<Self, Fault> {
        let fix =
            format!("give `height_range` (or --height-range LOW,HIGH): the heights of 0 and of {largest}, in metres");
        match options.height_range.map(|range| range.map(f64::from)) {
            Some([low, high]) if low < high && (high - low).is_finite() => {
                let scale_and_offset = [(high - low) / f64::from(largest), low];
                Ok(Self { scale_and_offset, has_used_range: true, ..self })
            }
            Some(range) => Err(Fault::new(format!("the height range {range:?} does not rise: {fix}"))),
            None => Err(Fault::new(format!("its samples are levels, and the height range is missing: {fix}"))),
        }
    }
}

/// The level of a pixel that is grey to within one part in 255, as paint programs leave them.
#[cfg(any(feature = "png", feature = "geotiff"))]
pub fn grey_of(mut channels: [f32; 3], largest: u16, [row, column]: [usize; 2]) -> Result<f32, Fault> {
    channels.sort_by(f32::total_cmp);
    if channels[2] - channels[0] > f32::from(largest) / 255.0 {
        return Err(Fault::new(format!(
            "it is a colour picture (see row {row}, column {column}): export the heights in grey"
        )));
    }
    Ok(channels[1])
}

/// Checks the size that a header claims, before anything is allocated for it.
pub fn checked_size(columns: u64, rows: u64) -> Result<[u32; 2], Fault> {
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

/// A cell under a centimetre is in degrees. So is a small one whose corner could be a longitude and a latitude.
pub fn guess_spacing(cell: [f64; 2], corner: [f64; 2]) -> Spacing {
    let on_the_globe = corner != [0.0; 2] && corner[0].abs() <= 360.0 && corner[1].abs() <= 90.0;
    if cell[0] < 0.01 || (cell[0] < 0.2 && on_the_globe) { Spacing::Degrees(cell[0]) } else { Spacing::Metres(cell) }
}
