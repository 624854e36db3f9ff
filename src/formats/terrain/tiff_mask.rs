//! A TIFF's mask, within it or in a `.msk` beside it. The decoder gives a mask's tags, and refuses its pixels.

use std::io::{Cursor, Read};

use tiff::decoder::{Decoder, IfdDecoder};
use tiff::tags::Tag;

use super::tiff_samples::{Tiff, unreadable};
use crate::formats::file::Fault;
use crate::limits;

const MASK_IMAGE: u32 = 4;
/// Overviews and their masks follow the mask that matters, so it is among the first few images.
const MOST_IMAGES: usize = 32;

/// Blanks what the file's own mask hides, if it has one.
pub fn apply_own(tiff: &mut Tiff<'_>, size: [u32; 2], values: &mut [f32]) -> Result<(), Fault> {
    let (bytes, mut next) = (*tiff.inner().get_ref(), tiff.image_ifd().directory().next());
    for _ in 1..MOST_IMAGES {
        let Some(pointer) = next else { break };
        let directory = tiff.read_directory(pointer).map_err(unreadable)?;
        let mut tags = tiff.read_directory_tags(&directory);
        if tags.get_tag_u32(Tag::NewSubfileType).is_ok_and(|kind| kind == MASK_IMAGE) {
            return apply(&mut tags, bytes, size, values);
        }
        next = directory.next();
    }
    Ok(())
}

pub fn apply_file(bytes: &[u8], size: [u32; 2], values: &mut [f32]) -> Result<(), Fault> {
    apply(&mut Decoder::new(Cursor::new(bytes)).map_err(unreadable)?.image_ifd(), bytes, size, values)
}

fn apply(tags: &mut IfdDecoder<'_>, bytes: &[u8], size: [u32; 2], values: &mut [f32]) -> Result<(), Fault> {
    blank(tags, bytes, size.map(|side| side as usize), values).ok_or_else(|| {
        Fault::new("its mask is damaged, of another size, or not packed with deflate: save it with a no-data value")
    })
}

fn blank(tags: &mut IfdDecoder<'_>, bytes: &[u8], [columns, rows]: [usize; 2], values: &mut [f32]) -> Option<()> {
    let mut number = |tag, default| tags.get_tag_u32(tag).map_or(default, |number| number as usize);
    let (bits, compression) = (number(Tag::BitsPerSample, 1), number(Tag::Compression, 1));
    let is_plain = matches!(bits, 1 | 8) && number(Tag::Predictor, 1) == 1;
    let size = [Tag::ImageWidth, Tag::ImageLength].map(|tag| number(tag, 0));
    let (width, strip) = (number(Tag::TileWidth, columns), number(Tag::RowsPerStrip, rows));
    let height = number(Tag::TileLength, strip);
    let fits = (1..=limits::HEIGHTFIELD_SIDE as usize).contains(&width) && height > 0;
    (is_plain && fits && size == [columns, rows]).then_some(())?;

    let mut list = |tiles, strips| tags.get_tag_u64_vec(tiles).or_else(|_| tags.get_tag_u64_vec(strips)).ok();
    let (offsets, lengths) =
        (list(Tag::TileOffsets, Tag::StripOffsets)?, list(Tag::TileByteCounts, Tag::StripByteCounts)?);
    let (across, mut line) = (columns.div_ceil(width), vec![0; (width * bits).div_ceil(8)]);
    for chunk in 0..across * rows.div_ceil(height) {
        let stored = bytes
            .get(usize::try_from(*offsets.get(chunk)?).ok()?..)?
            .get(..usize::try_from(*lengths.get(chunk)?).ok()?)?;
        let mut lines: Box<dyn Read> = match compression {
            _ if stored.is_empty() => Box::new(std::io::repeat(0)),
            1 => Box::new(stored),
            8 | 32946 => Box::new(flate2::read::ZlibDecoder::new(stored)),
            _ => return None,
        };
        for row in values.chunks_mut(columns).skip(chunk / across * height).take(height) {
            lines.read_exact(&mut line).ok()?;
            for (column, value) in row[chunk % across * width..].iter_mut().take(width).enumerate() {
                if line[column * bits / 8] & if bits == 1 { 0x80 >> (column % 8) } else { 0xff } == 0 {
                    *value = f32::NAN;
                }
            }
        }
    }
    Some(())
}
