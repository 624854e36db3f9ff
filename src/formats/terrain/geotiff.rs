//! TIFF and GeoTIFF, as GIS and paint programs save them.

use std::io::Cursor;

use tiff::decoder::Decoder;
use tiff::tags::Tag;

use super::reference::Reference;
use super::stored::{Spacing, Stored, TerrainOptions, checked_size, guess_spacing};
use super::tiff_samples::{self, Tiff, unreadable};
use crate::formats::file::Fault;
use crate::limits;

const GDAL_METADATA: u16 = 42112;
const UNSIGNED: u16 = 1;
const FLOAT: u16 = 3;

pub fn read(bytes: &[u8], options: &TerrainOptions) -> Result<Stored, Fault> {
    let mut tiff = Decoder::new(Cursor::new(bytes)).map_err(unreadable)?;
    let (columns, rows) = tiff.dimensions().map_err(unreadable)?;
    let size = checked_size(columns.into(), rows.into())?;
    let mut tiff = tiff_samples::with_room_for(tiff, size, bytes.len())?;
    let (values, is_rgb) = tiff_samples::read(&mut tiff, size)?;

    let mut stored = Stored::in_metres(size, values);
    if let Ok(text) = tiff.get_tag_ascii_string(Tag::GdalNodata) {
        let not_a_number = |_| Fault::new(format!("its no-data value \"{text:.40}\" is not a number"));
        stored.nodata = Some(text.trim().parse::<f64>().map_err(not_a_number)? as f32);
    }
    let is_a_survey = add_reference(&mut tiff, &mut stored);
    let mut first_of = |tag| tiff.get_tag_u16_vec(tag).ok().and_then(|values| values.first().copied());
    let (format, bits) = (first_of(Tag::SampleFormat).unwrap_or(UNSIGNED), first_of(Tag::BitsPerSample));
    if let Err(fault) = tiff_samples::apply_mask(tiff, bytes, size, &mut stored.values) {
        stored.warnings.push(format!("its mask, if it has one, is not applied: {}", fault.message));
    }

    stored.are_floats = format == FLOAT;
    let largest = match (format, bits) {
        (UNSIGNED, Some(8)) => u8::MAX.into(),
        (UNSIGNED, Some(16)) => u16::MAX,
        _ => return Ok(stored),
    };
    // A survey's integers are heights if they can be. A picture's are levels, if there is a range for them.
    let [scale, offset] = stored.scale_and_offset;
    let are_too_high =
        stored.known(options).any(|value| (f64::from(value) * scale + offset).abs() > limits::HEIGHT.into());
    if is_rgb || (options.height_range.is_some() && (are_too_high || !is_a_survey)) || (are_too_high && !is_a_survey) {
        return stored.spanning_the_range(largest, options);
    } else if !is_a_survey {
        stored
            .warnings
            .push("it names no unit, and its levels are taken as metres: for others, give `height_range`".into());
    }
    Ok(stored)
}

/// Takes in its units and how it lies on the map, and says whether it declares any.
fn add_reference(tiff: &mut Tiff<'_>, stored: &mut Stored) -> bool {
    let keys = &tiff.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
    let citation = &tiff.get_tag_ascii_string(Tag::GeoAsciiParamsTag).unwrap_or_default().to_lowercase();
    let metadata = tiff.get_tag_ascii_string(Tag::Unknown(GDAL_METADATA)).unwrap_or_default();
    let mut reference = Reference { keys, citation, warnings: &mut stored.warnings };
    let unit = reference.vertical_scale(band_item(&metadata, "unittype"));
    let number = |role, neutral| band_item(&metadata, role).and_then(|text| text.parse().ok()).unwrap_or(neutral);
    stored.scale_and_offset = [number("scale", 1.0) * unit, number("offset", 0.0) * unit];

    let orientation = tiff.get_tag_u32(Tag::Orientation).unwrap_or(1);
    let mut numbers = |tag| tiff.get_tag_f64_vec(tag).unwrap_or_default();
    let placings = [Tag::ModelPixelScaleTag, Tag::ModelTiepointTag, Tag::ModelTransformationTag].map(&mut numbers);
    // The steps east and north from one sample to the next, and the first sample's corner.
    let (cell, corner, is_rotated) = match placings.each_ref().map(Vec::as_slice) {
        [&[x, y, ..], &[column, row, _, east, north, ..], _] => {
            (Some([x, -y]), [east - column * x, north + row * y], false)
        }
        [&[x, y, ..], ..] => (Some([x, -y]), [0.0; 2], false),
        [_, _, &[x, 0.0, _, east, 0.0, y, _, north, ..]] => (Some([x, y]), [east, north], false),
        [.., transform] => (None, [0.0; 2], !transform.is_empty()),
    };
    if is_rotated || orientation > 4 {
        reference.warnings.push("it declares a rotation, which is not applied: its rows run along x".into());
    }
    stored.reversed =
        cell.map_or([matches!(orientation, 3 | 4), matches!(orientation, 2 | 3)], |[x, y]| [y > 0.0, x < 0.0]);
    stored.spacing = match cell {
        None => Spacing::Unknown,
        Some([x, _]) if reference.is_geographic() => Spacing::Degrees(x.abs()),
        Some(cell) if reference.is_projected() => {
            let scale = reference.horizontal_scale(corner[1] + cell[1] * f64::from(stored.size[1]) / 2.0);
            Spacing::Metres(cell.map(|side| side.abs() * scale))
        }
        Some(cell) => guess_spacing(cell.map(f64::abs), corner),
    };
    !keys.is_empty() || placings.iter().any(|numbers| !numbers.is_empty()) || stored.scale_and_offset != [1.0, 0.0]
}

/// GDAL keeps what it knows of a band as `<Item … role="scale">0.1</Item>`.
fn band_item<'a>(metadata: &'a str, role: &str) -> Option<&'a str> {
    let (_, item) = metadata.split_once(&format!("role=\"{role}\""))?;
    Some(item.split(['>', '<']).nth(1)?.trim())
}
