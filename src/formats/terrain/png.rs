//! Grey PNG of any depth, also when it is saved as RGB or with a palette. A transparent pixel has no data.

use super::{Stored, TerrainOptions, checked_size};
use crate::Heightfield;
use crate::formats::file::Fault;

/// Deflate packs at most 1,032 to one, and a one-bit pixel expands to at most four bytes.
const MAX_EXPANSION: usize = 1032 * 32;

pub fn read(bytes: &[u8], options: &TerrainOptions) -> Result<Stored, Fault> {
    let damaged = |cause| Fault::new(format!("it is not a whole PNG: {cause}"));
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let header = decoder.read_header_info().map_err(damaged)?;
    let size = checked_size(header.width.into(), header.height.into())?;

    let mut reader = decoder.read_info().map_err(damaged)?;
    let length = reader.output_buffer_size().filter(|length| length / MAX_EXPANSION <= bytes.len());
    let mut pixels =
        vec![0; length.ok_or_else(|| Fault::new(format!("it is too short for the {size:?} pixels that it claims")))?];
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
    if [frame.width, frame.height] != size {
        return Err(Fault::new("it is an animation: save one frame"));
    }

    let (channels, wide) = (frame.color_type.samples(), frame.bit_depth == png::BitDepth::Sixteen);
    let values = pixels.chunks_exact(channels << usize::from(wide)).enumerate().map(|(index, pixel)| {
        let level = |channel: usize| match wide {
            true => u16::from_be_bytes([pixel[2 * channel], pixel[2 * channel + 1]]),
            false => pixel[channel].into(),
        };
        if channels % 2 == 0 && level(channels - 1) == 0 {
            Ok(Heightfield::NO_DATA)
        } else if channels >= 3 && (level(0) != level(1) || level(0) != level(2)) {
            let (row, column) = (index / size[0] as usize, index % size[0] as usize);
            Err(Fault::new(format!(
                "it is a colour picture (see row {row}, column {column}): export the heights in grey"
            )))
        } else {
            Ok(level(0).into())
        }
    });
    Stored::in_levels(size, values.collect::<Result<_, _>>()?, if wide { u16::MAX } else { u8::MAX.into() }, options)
}
