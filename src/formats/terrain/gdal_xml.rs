//! What GDAL keeps of a raster as XML, in an `.aux.xml` or in a TIFF's tag.

use glam::DAffine2;
use roxmltree::{Document, Node};

use super::declared::{Declared, unit_named};

pub fn read(text: &str) -> Result<Declared, String> {
    let document = Document::parse(text.trim()).map_err(|cause| format!("it is not XML: {cause}"))?;
    // A tag has `<Item role="scale">` where a file has `<Scale>`.
    let field = |name: &str| {
        let is_it =
            |node: &Node<'_, '_>| node.attribute("role").unwrap_or(node.tag_name().name()).eq_ignore_ascii_case(name);
        document.descendants().find(is_it).and_then(|node| node.text()).map(str::trim).filter(|text| !text.is_empty())
    };
    let parse = |text: &str| text.trim().parse::<f64>().map_err(|_| format!("{text:.40?} is not a number"));
    let number = |name| field(name).map(parse).transpose();
    let placing =
        field("GeoTransform").map(
            |text| match text.split(',').take(7).map(parse).collect::<Result<Vec<_>, _>>()?[..] {
                [east, a, b, north, c, d] => Ok(DAffine2::from_cols_array(&[a, c, b, d, east, north])),
                _ => Err("its GeoTransform is not six numbers".into()),
            },
        );
    let system = field("SRS")
        .or_else(|| field("WKT"))
        .map(|text| Declared::of_wkt(text).ok_or("its SRS is not well-known text"));
    let own = Declared {
        placing,
        height_unit: field("UnitType").and_then(unit_named),
        scale: number("Scale")?,
        offset: number("Offset")?,
        nodata: number("NoDataValue")?.map(|value| value as f32),
        ..Declared::default()
    };
    Ok(own.or(system.transpose()?.unwrap_or_default()))
}
