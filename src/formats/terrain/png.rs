//! Grey PNG of any depth, also when it is saved as RGB or with a palette. A transparent pixel has no data.

use super::stored::{Samples, Stored, checked_size, grey_of};
use crate::Heightfield;
use crate::formats::file::Fault;
use crate::formats::png::Picture;

pub fn read(bytes: &[u8]) -> Result<Stored, Fault> {
    let picture = Picture::decode(bytes, |[columns, rows]| checked_size(columns.into(), rows.into()).map(drop))?;
    let columns = picture.size[0] as usize;
    let values = picture.pixels().zip(0..).map(|(pixel, index)| match pixel {
        None => Ok(Heightfield::NO_DATA),
        Some(levels) => grey_of(levels.map(f32::from), picture.largest, [index / columns, index % columns]),
    });
    Ok(Stored::new(picture.size, values.collect::<Result<_, _>>()?, Samples::Levels(picture.largest)))
}
