//! The samples of a TIFF: one band or grey, with NaN where an alpha band or a missing tile says there are none.

use std::io::Cursor;

use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::stored::grey_of;
use crate::formats::file::Fault;

pub type Tiff<'a> = Decoder<Cursor<&'a [u8]>>;

pub fn unreadable(cause: TiffError) -> Fault {
    Fault::new(format!("it is not a TIFF that can be read: {cause}"))
}

/// Which of a pixel's samples are what.
struct Bands {
    count: usize,
    is_rgb: bool,
    has_alpha: bool,
    bits: u8,
}

fn bands_of(tiff: &mut Tiff<'_>) -> Result<Bands, Fault> {
    let ends_in_alpha = matches!(tiff.get_tag_u16_vec(Tag::ExtraSamples).as_deref(), Ok([1 | 2]));
    let (count, is_rgb, has_alpha, bits) = match tiff.colortype().map_err(unreadable)? {
        ColorType::Gray(bits @ (8 | 16 | 32 | 64)) => (1, false, false, bits),
        ColorType::Multiband { bit_depth: bits @ (8 | 16 | 32 | 64), num_samples: 2 } if ends_in_alpha => {
            (2, false, true, bits)
        }
        ColorType::RGB(bits @ (8 | 16 | 32)) => (3, true, false, bits),
        ColorType::RGBA(bits @ (8 | 16 | 32)) => (4, true, true, bits),
        color => {
            let cause = format!("it is a colour picture or has several bands ({color:?}): export one band of heights");
            return Err(Fault::new(cause));
        }
    };
    Ok(Bands { count, is_rgb, has_alpha, bits })
}

fn check_compression(tiff: &mut Tiff<'_>) -> Result<(), Fault> {
    let name = match tiff.get_tag_u32(Tag::Compression).unwrap_or(1) {
        1 | 5 | 8 | 32773 | 32946 | 50000 => return Ok(()),
        2..=4 => "a fax code".into(),
        6 | 7 => "JPEG".into(),
        34887 => "LERC".into(),
        34925 => "LZMA".into(),
        50001 => "WebP".into(),
        50002 | 52546 => "JPEG XL".into(),
        code => format!("method {code}"),
    };
    Err(Fault::new(format!("its compression is {name}: save it with deflate, LZW, PackBits or Zstandard")))
}

/// The decoder's own limits are below the largest heightfield, and it cannot report a failed allocation.
pub fn with_room_for<'a>(tiff: Tiff<'a>, [columns, rows]: [u32; 2], file_bytes: usize) -> Result<Tiff<'a>, Fault> {
    let most_bytes = (columns as usize * rows as usize).saturating_mul(8);
    let short = |_| Fault::new(format!("memory is short for its {columns} × {rows} samples"));
    std::hint::black_box(Vec::<u8>::new()).try_reserve(most_bytes).map_err(short)?;
    let mut limits = Limits::default();
    limits.decoding_buffer_size = limits.decoding_buffer_size.max(most_bytes);
    limits.intermediate_buffer_size = limits.intermediate_buffer_size.max(file_bytes);
    Ok(tiff.with_limits(limits))
}

/// Shows `visit` each strip or tile: its index, the column and the row that it starts at, and its width and height.
fn each_chunk(
    tiff: &mut Tiff<'_>,
    [columns, rows]: [u32; 2],
    mut visit: impl FnMut(&mut Tiff<'_>, [u32; 2], [usize; 2], [usize; 2]) -> Result<(), Fault>,
) -> Result<(), Fault> {
    check_compression(tiff)?;
    let (width, height) = tiff.chunk_dimensions();
    let tag = if tiff.get_chunk_type() == ChunkType::Tile { Tag::TileByteCounts } else { Tag::StripByteCounts };
    let lengths = tiff.get_tag_u64_vec(tag).map_err(unreadable)?;
    let (across, down) = (columns.div_ceil(width.max(1)), rows.div_ceil(height.max(1)));
    for index in (0..across * down).filter(|index| lengths.get(*index as usize) != Some(&0)) {
        let corner = [index % across * width, index / across * height];
        let size = [width.min(columns - corner[0]), height.min(rows - corner[1])];
        visit(tiff, [index, across * down], corner.map(|at| at as usize), size.map(|side| side as usize))?;
    }
    Ok(())
}

/// The samples row by row, and whether they were colours.
pub fn read(tiff: &mut Tiff<'_>, size: [u32; 2]) -> Result<(Vec<f32>, bool), Fault> {
    let (bands, columns) = (bands_of(tiff)?, size[0] as usize);
    let planes = if tiff.get_tag_u32(Tag::PlanarConfiguration).is_ok_and(|kind| kind == 2) { bands.count } else { 1 };
    let largest = match bands.bits {
        8 => u8::MAX.into(),
        16 => u16::MAX,
        _ => 1,
    };
    let mut values = vec![f32::NAN; columns * size[1] as usize];
    each_chunk(tiff, size, |tiff, [index, per_plane], [left, top], [width, height]| {
        let chunks = (0..planes as u32).map(|plane| tiff.read_chunk(index + plane * per_plane).map(to_floats));
        let chunks = chunks.collect::<Result<Vec<_>, _>>().map_err(unreadable)?;
        if chunks.iter().any(|chunk| chunk.len() < width * height * bands.count / planes) {
            return Err(Fault::new("its bands are not laid out as it says"));
        }
        for pixel in 0..width * height {
            let band =
                |band: usize| if planes > 1 { chunks[band][pixel] } else { chunks[0][pixel * bands.count + band] };
            let (row, column) = (top + pixel / width, left + pixel % width);
            values[row * columns + column] = match bands {
                Bands { has_alpha: true, count, .. } if band(count - 1) == 0.0 => f32::NAN,
                Bands { is_rgb: true, .. } => grey_of([0, 1, 2].map(band), largest, [row, column])?,
                _ => band(0),
            };
        }
        Ok(())
    })?;
    Ok((values, bands.is_rgb))
}

fn to_floats(samples: DecodingResult) -> Vec<f32> {
    macro_rules! convert {
        ($($kind:ident),*) => {
            match samples {
                DecodingResult::F32(values) => values,
                DecodingResult::F16(values) => values.into_iter().map(f32::from).collect(),
                $(DecodingResult::$kind(values) => values.into_iter().map(|value| value as f32).collect(),)*
            }
        };
    }
    convert!(U8, U16, U32, U64, I8, I16, I32, I64, F64)
}
