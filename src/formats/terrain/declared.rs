//! What a file, or one beside it, says of its samples.

use glam::DAffine2;

use super::map::{Map, Projection};
use super::wkt::Wkt;

/// Nothing, a value, or why what was said cannot be applied.
pub type Said<T> = Option<Result<T, String>>;

#[derive(Clone, Default)]
pub struct Declared {
    /// From a column and a row, at a cell's corner, to east and north.
    pub placing: Said<DAffine2>,
    pub map: Said<Map>,
    /// A value times the scale, plus the offset, is in these many metres.
    pub height_unit: Said<f64>,
    pub is_depth: bool,
    pub scale: Option<f64>,
    pub offset: Option<f64>,
    pub nodata: Option<f32>,
}

const UNITS: &[&str] = &["UNIT", "LENGTHUNIT"];

impl Declared {
    pub fn or(self, other: Self) -> Self {
        Self {
            placing: self.placing.or(other.placing),
            map: self.map.or(other.map),
            height_unit: self.height_unit.or(other.height_unit),
            is_depth: self.is_depth || other.is_depth,
            scale: self.scale.or(other.scale),
            offset: self.offset.or(other.offset),
            nodata: self.nodata.or(other.nodata),
        }
    }

    /// For a description that cannot be read, and so may say anything.
    pub fn unreadable(cause: String) -> Self {
        Self { map: Some(Err(cause.clone())), height_unit: Some(Err(cause)), ..Self::default() }
    }

    /// Whether it says what its values are in metres.
    pub fn gives_heights(&self) -> bool {
        self.height_unit.is_some()
            || self.scale.is_some_and(|scale| scale != 1.0)
            || self.offset.is_some_and(|offset| offset != 0.0)
    }

    /// Esri writes a map's system and a vertical one side by side.
    pub fn of_wkt(text: &str) -> Option<Self> {
        Wkt::parse(&format!("ALL[{text}]")).as_ref().map(Self::of_system)
    }

    pub fn of_system(all: &Wkt<'_>) -> Self {
        let find = |keys| all.find(&|node| node.is(keys));
        let projected = find(&["PROJCS", "PROJCRS", "PROJECTEDCRS"]);
        let geographic = find(&["GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS", "GEODETICCRS"]);
        let local = find(&["LOCAL_CS", "ENGCRS", "ENGINEERINGCRS"]);
        let map = match projected.or(local) {
            Some(system) => {
                let projection = projected.map_or(Projection::Regional, Wkt::projection);
                Some(Map::Projected { metres: unit_of(system).unwrap_or(1.0), projection })
            }
            None => geographic.map(|_| Map::Degrees),
        };

        // A system of three dimensions has a vertical axis among its own.
        let is_upright = |axis: &&Wkt<'_>| axis.is(&["AXIS"]) && (axis.says(1, "up") || axis.says(1, "down"));
        let third_axis = projected.or(local).or(geographic).and_then(|system| system.children().find(is_upright));
        let vertical = find(&["VERT_CS", "VERTCS", "VERTCRS", "VERTICALCRS"]).or(third_axis);
        let counts_down =
            |node: &Wkt<'_>| node.says(1, "down") || (node.says(0, "Direction") && node.number(1) == Some(-1.0));
        Self {
            map: map.map(Ok),
            height_unit: vertical.and_then(unit_of).map(Ok),
            is_depth: vertical.is_some_and(|system| system.find(&counts_down).is_some()),
            ..Self::default()
        }
    }
}

/// A system's own unit of length or else its first axis's, in metres.
fn unit_of(system: &Wkt<'_>) -> Option<f64> {
    let of_axes = system.children().filter(|child| child.is(&["AXIS"])).flat_map(Wkt::children);
    system.children().chain(of_axes).find(|child| child.is(UNITS))?.number(1).filter(|metres| *metres > 0.0)
}

/// The metres in a unit that is named in free text: as PROJ abbreviates it, or spelt out.
pub fn unit_named(name: &str) -> Said<f64> {
    let spelt = name.trim().to_lowercase().replace(['_', '-'], " ").replace("meter", "metre").replace("feet", "foot");
    let abbreviation = match spelt.strip_suffix('s').filter(|_| spelt.len() > 4 && spelt != "foot us").unwrap_or(&spelt)
    {
        "" | "unknown" | "unspecified" | "none" | "no" => return None,
        "metre" => "m",
        "centimetre" => "cm",
        "millimetre" => "mm",
        "foot" | "international foot" => "ft",
        "us survey foot" | "foot us" | "ftus" | "us ft" => "us-ft",
        "fathom" => "fath",
        _ => name.trim(),
    };
    let unit = proj4rs::units::find_units(abbreviation).map(|unit| unit.to_meter);
    Some(unit.ok_or_else(|| format!("its unit {name:.40?} is not known")))
}
