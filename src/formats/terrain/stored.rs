//! What every terrain format is read into, and the options that say what a file does not.

use super::declared::Declared;
use crate::formats::file::Fault;
use crate::{Heightfield, Result, limits};

/// What a terrain file does not say about itself. An option that cannot apply to it gets a warning.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TerrainOptions {
    /// For RAW that is not square, or has 8 bits: columns and rows.
    pub size: Option<[u32; 2]>,
    /// The heights of 0 and of the largest value, in metres, for a picture or RAW of integers. For floats that all lie
    /// from 0 to 1, the heights of those two.
    pub height_range: Option<[f32; 2]>,
    /// The metres in a unit of its heights, in place of the file's: 0.3048 for feet. Below zero, they are depths.
    pub height_unit: Option<f64>,
    /// For RAW: whether the most significant byte comes first.
    pub big_endian: bool,
    /// Whether the file has the last row first, as some engines store it. One that says so itself is flipped only once.
    pub flip_rows: bool,
    /// A stored value that means no data, besides any that the file names.
    pub nodata: Option<f32>,
}

/// What kind of number a file's values are.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "geotiff"), expect(dead_code))]
pub enum Samples {
    Floats,
    Integers,
    /// From zero to this.
    Levels(u16),
    /// Unsigned integers, which are heights in a survey and levels in a picture.
    Either {
        largest: u16,
        is_a_survey: bool,
    },
}

/// Samples as they are stored, and what the file says of them.
pub struct Stored {
    pub size: [u32; 2],
    pub values: Vec<f32>,
    pub samples: Samples,
    pub declared: Declared,
    /// For a picture: whether its rows are its columns, and then whether its last row, and its last column, come first.
    pub is_transposed: bool,
    pub reversed: [bool; 2],
}

impl Stored {
    pub fn new(size: [u32; 2], values: Vec<f32>, samples: Samples) -> Self {
        Self { size, values, samples, declared: Declared::default(), is_transposed: false, reversed: [false; 2] }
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
