//! Grey PNG of any depth, also when it is saved as RGB or with a palette. A transparent pixel has no data.

use super::{Stored, TerrainOptions, checked_size};
use crate::Heightfield;
use crate::formats::file::Fault;
use crate::formats::png::Picture;

pub fn read(bytes: &[u8], options: &TerrainOptions) -> Result<Stored, Fault> {
    let picture = Picture::decode(bytes, |[columns, rows]| checked_size(columns.into(), rows.into()).map(drop))?;
    let values = picture.pixels().zip(0..).map(|(pixel, index)| match pixel {
        None => Ok(Heightfield::NO_DATA),
        Some([red, green, blue]) if red == green && red == blue => Ok(red.into()),
        Some(_) => {
            let (row, column) = (index / picture.size[0], index % picture.size[0]);
            Err(Fault::new(format!(
                "it is a colour picture (see row {row}, column {column}): export the heights in grey"
            )))
        }
    });
    Stored::in_levels(picture.size, values.collect::<Result<_, _>>()?, picture.largest, options)
}
