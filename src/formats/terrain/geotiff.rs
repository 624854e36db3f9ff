//! TIFF and GeoTIFF, as GIS and paint programs save them.

use std::io::Cursor;

use glam::DAffine2;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use super::declared::Declared;
use super::geokeys::Keys;
use super::stored::{Samples, Stored, checked_size};
use super::tiff_samples::{self, Tiff, unreadable};
use super::{gdal_xml, tiff_mask};
use crate::formats::file::Fault;

const GDAL_METADATA: u16 = 42112;
const UNSIGNED: u16 = 1;
const FLOAT: u16 = 3;

pub fn read(bytes: &[u8]) -> Result<Stored, Fault> {
    let mut tiff = Decoder::new(Cursor::new(bytes)).map_err(unreadable)?;
    let (columns, rows) = tiff.dimensions().map_err(unreadable)?;
    let size = checked_size(columns.into(), rows.into())?;
    let mut tiff = tiff_samples::with_room_for(tiff, size, bytes.len())?;
    let (mut values, is_rgb) = tiff_samples::read(&mut tiff, size)?;
    tiff_mask::apply_own(&mut tiff, size, &mut values)?;

    let declared = declared(&mut tiff)?;
    let is_a_survey = declared.placing.is_some() || declared.map.is_some() || declared.gives_heights();
    let mut first_of = |tag| tiff.get_tag_u16_vec(tag).ok().and_then(|values| values.first().copied());
    let samples = match (first_of(Tag::SampleFormat).unwrap_or(UNSIGNED), first_of(Tag::BitsPerSample)) {
        (UNSIGNED, Some(bits @ (8 | 16))) if is_rgb => Samples::Levels(u16::MAX >> (16 - bits)),
        (UNSIGNED, Some(bits @ (8 | 16))) => Samples::Either { largest: u16::MAX >> (16 - bits), is_a_survey },
        (FLOAT, _) => Samples::Floats,
        _ => Samples::Integers,
    };
    // A map's own placing overrules the way up that a picture is to be shown.
    let orientation = first_of(Tag::Orientation).filter(|_| declared.placing.is_none()).unwrap_or(1);
    let reversed = [matches!(orientation, 3 | 4 | 7 | 8), matches!(orientation, 2 | 3 | 6 | 7)];
    Ok(Stored {
        declared,
        reversed,
        is_transposed: (5..=8).contains(&orientation),
        ..Stored::new(size, values, samples)
    })
}

fn declared(tiff: &mut Tiff<'_>) -> Result<Declared, Fault> {
    let keys = Keys {
        entries: tiff.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default(),
        numbers: tiff.get_tag_f64_vec(Tag::GeoDoubleParamsTag).unwrap_or_default(),
        texts: tiff.get_tag_ascii_string(Tag::GeoAsciiParamsTag).unwrap_or_default(),
    };
    let nodata = tiff.get_tag_ascii_string(Tag::GdalNodata).ok().map(|text| {
        text.trim().parse::<f64>().map_err(|_| Fault::new(format!("its no-data value \"{text:.40}\" is not a number")))
    });
    let band = tiff.get_tag_ascii_string(Tag::Unknown(GDAL_METADATA)).ok().map(|text| gdal_xml::read(&text));
    let band = band.unwrap_or_else(|| Ok(Declared::default())).unwrap_or_else(|cause| Declared {
        height_unit: Some(Err(format!("its GDAL metadata cannot be read: {cause}"))),
        ..Declared::default()
    });

    let mut numbers = |tag| tiff.get_tag_f64_vec(tag).unwrap_or_default();
    let placings = [Tag::ModelPixelScaleTag, Tag::ModelTiepointTag, Tag::ModelTransformationTag].map(&mut numbers);
    // The third axis takes a value to a height.
    let (placing, [scale, offset]) = match placings.each_ref().map(Vec::as_slice) {
        [&[x, y, z, ..], &[column, row, value, east, north, height, ..], _] => {
            (Some([x, 0.0, 0.0, -y, east - column * x, north + row * y]), [z, height - value * z])
        }
        [&[x, y, ..], ..] => (Some([x, 0.0, 0.0, -y, 0.0, 0.0]), [0.0; 2]),
        [_, _, &[a, b, _, east, c, d, _, north, _, _, z, height, ..]] => (Some([a, c, b, d, east, north]), [z, height]),
        _ => (None, [0.0; 2]),
    };
    // As in GDAL, that counts only beside a vertical system. Some writers put the cell size there.
    let is_scaled = scale != 0.0 && keys.has_vertical_system();
    let own = Declared {
        placing: placing.map(|numbers| Ok(DAffine2::from_cols_array(&numbers))),
        scale: is_scaled.then_some(scale),
        offset: is_scaled.then_some(offset),
        nodata: nodata.transpose()?.map(|value| value as f32),
        ..keys.declared()
    };
    // The band's unit is free text, so the keys' comes first.
    let height_unit = own.height_unit.clone().filter(Result::is_ok).or(band.height_unit.clone());
    Ok(Declared { height_unit, ..band }.or(own))
}
