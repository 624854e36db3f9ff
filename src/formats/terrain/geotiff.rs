//! GeoTIFF with one band of heights.

use std::io::Cursor;

use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::{Spacing, Stored, checked_size, guess_spacing};
use crate::formats::file::Fault;

const GDAL_METADATA: u16 = 42112;
// GeoTIFF keys, and the values of theirs that matter here.
const MODEL_TYPE: u16 = 1024;
const LINEAR_UNITS: u16 = 3076;
const VERTICAL_UNITS: u16 = 4099;
const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const FOOT: u16 = 9002;
const SURVEY_FOOT: u16 = 9003;

type Tiff<'a> = Decoder<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8]) -> Result<Stored, Fault> {
    let unreadable = |cause| Fault::new(format!("it is not a TIFF that can be read: {cause}"));
    let mut tiff = Decoder::new(Cursor::new(bytes)).map_err(unreadable)?;
    let (columns, rows) = tiff.dimensions().map_err(unreadable)?;
    let size = checked_size(columns.into(), rows.into())?;
    let color = tiff.colortype().map_err(unreadable)?;
    if !matches!(color, ColorType::Gray(8 | 16 | 32 | 64)) {
        return Err(Fault::new(format!(
            "it is a colour picture or has several bands ({color:?}): export one band of heights"
        )));
    }

    // The decoder's own limit is below the largest heightfield, and it cannot report a failed allocation.
    let most_bytes = 8 * columns as usize * rows as usize;
    Vec::<u8>::new()
        .try_reserve(most_bytes)
        .map_err(|_| Fault::new(format!("memory is short for its {columns} × {rows} samples")))?;
    let mut limits = Limits::default();
    limits.decoding_buffer_size = limits.decoding_buffer_size.max(most_bytes);
    limits.intermediate_buffer_size = limits.intermediate_buffer_size.max(bytes.len());
    let mut tiff = tiff.with_limits(limits);

    let mut stored = Stored::in_metres(size, to_floats(tiff.read_image().map_err(unreadable)?));
    if let Ok(text) = tiff.get_tag_ascii_string(Tag::GdalNodata) {
        let value = text
            .trim()
            .parse::<f64>()
            .map_err(|_| Fault::new(format!("its no-data value {text:.40?} is not a number")))?;
        stored.nodata = Some(value as f32);
    }
    let keys = tiff.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
    let metadata = tiff.get_tag_ascii_string(Tag::Unknown(GDAL_METADATA)).unwrap_or_default();
    stored.scale_and_offset =
        [band_number(&metadata, "scale").unwrap_or(1.0), band_number(&metadata, "offset").unwrap_or(0.0)]
            .map(|number| number * metres_per_unit(&keys, VERTICAL_UNITS));
    stored.spacing = spacing(&mut tiff, &keys);
    Ok(stored)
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

/// The value of a key in the directory: entries of four, after a header of four.
fn geo_key(keys: &[u16], key: u16) -> Option<u16> {
    keys.chunks_exact(4).skip(1).find(|entry| entry[0] == key && entry[1] == 0).map(|entry| entry[3])
}

fn metres_per_unit(keys: &[u16], key: u16) -> f64 {
    match geo_key(keys, key) {
        Some(FOOT) => 0.3048,
        Some(SURVEY_FOOT) => 1200.0 / 3937.0,
        _ => 1.0,
    }
}

/// GDAL keeps a band's scale and offset as `<Item … role="scale">0.1</Item>`.
fn band_number(metadata: &str, role: &str) -> Option<f64> {
    let (_, item) = metadata.split_once(&format!("role=\"{role}\""))?;
    item.split(['>', '<']).nth(1)?.trim().parse().ok()
}

fn spacing(tiff: &mut Tiff<'_>, keys: &[u16]) -> Spacing {
    let mut numbers = |tag| tiff.get_tag_f64_vec(tag).unwrap_or_default();
    let cell = match (&numbers(Tag::ModelPixelScaleTag)[..], &numbers(Tag::ModelTransformationTag)[..]) {
        ([x, z, ..], _) | (_, [x, 0.0, _, _, 0.0, z, ..]) => [x.abs(), z.abs()],
        _ => return Spacing::Unknown,
    };
    match (geo_key(keys, MODEL_TYPE), &numbers(Tag::ModelTiepointTag)[..]) {
        (Some(GEOGRAPHIC), _) => Spacing::Degrees(cell[0]),
        (Some(PROJECTED), _) => Spacing::Metres(cell.map(|side| side * metres_per_unit(keys, LINEAR_UNITS))),
        (_, [_, _, _, x, y, ..]) => guess_spacing(cell, [*x, *y]),
        _ => guess_spacing(cell, [0.0; 2]),
    }
}
