//! What a GeoTIFF's keys say of its units, and of which way is up. The codes are those of the EPSG dataset, version 11.

use std::ops::RangeInclusive;

const MODEL_TYPE: u16 = 1024;
const PROJECTION: u16 = 3072;
const PROJECTION_METHOD: u16 = 3075;
const LINEAR_UNITS: u16 = 3076;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNITS: u16 = 4099;

const FOOT: f64 = 0.3048;
const SURVEY_FOOT: f64 = 1200.0 / 3937.0;
const EARTH_RADIUS: f64 = 6_378_137.0;

/// The vertical systems that count downward, in metres.
#[rustfmt::skip]
const DEPTHS: [RangeInclusive<u16>; 23] = [
    5336..=5336, 5612..=5612, 5706..=5706, 5715..=5715, 5734..=5734, 5739..=5739, 5789..=5789, 5831..=5831, 5861..=5867,
    5873..=5873, 6357..=6357, 7976..=7976, 8358..=8358, 8378..=8378, 9287..=9288, 9672..=9672, 10150..=10151,
    10349..=10349, 10364..=10364, 10370..=10379, 10547..=10552, 10649..=10650, 10678..=10678,
];

pub struct Reference<'a> {
    /// Entries of four, after a header of four.
    pub keys: &'a [u16],
    /// The name of the whole system, in lower case.
    pub citation: &'a str,
    pub warnings: &'a mut Vec<String>,
}

impl Reference<'_> {
    fn key(&self, key: u16) -> Option<u16> {
        self.keys.chunks_exact(4).skip(1).find(|entry| entry[0] == key && entry[1] == 0).map(|entry| entry[3])
    }

    pub fn is_projected(&self) -> bool {
        self.key(MODEL_TYPE) == Some(1)
    }

    pub fn is_geographic(&self) -> bool {
        self.key(MODEL_TYPE) == Some(2)
    }

    fn assume_metres(&mut self, what: std::fmt::Arguments<'_>) -> f64 {
        self.warnings.push(format!("{what} is not known, and is taken to be in metres"));
        1.0
    }

    fn unit(&mut self, key: u16) -> Option<f64> {
        Some(match self.key(key)? {
            9001 => 1.0,
            9002 => FOOT,
            9003 => SURVEY_FOOT,
            9014 => 6.0 * FOOT,
            9036 => 1000.0,
            1025 => 0.001,
            1033 => 0.01,
            code => self.assume_metres(format_args!("its unit EPSG:{code}")),
        })
    }

    /// The metres of height in a unit of its values, which is negative for depths. `band_unit` is the one that GDAL
    /// keeps.
    pub fn vertical_scale(&mut self, band_unit: Option<&str>) -> f64 {
        let (of_system, is_depth) = match self.key(VERTICAL_SYSTEM) {
            None => (1.0, false),
            Some(5754 | 6130..=6132 | 8050 | 8228) => (FOOT, false),
            Some(5614 | 8051 | 8897) => (FOOT, true),
            Some(5702 | 6360 | 8052) => (SURVEY_FOOT, false),
            Some(6358 | 6359 | 8053) => (SURVEY_FOOT, true),
            Some(code @ (..=10678 | 20000..=20036)) => (1.0, DEPTHS.iter().any(|depths| depths.contains(&code))),
            Some(code) => {
                self.warnings.push(format!(
                    "its vertical datum EPSG:{code} is not known, and its values are taken to count upward"
                ));
                (1.0, false)
            }
        };
        let named = band_unit.filter(|name| !name.is_empty()).map(|name| {
            match name.to_lowercase().replace(['_', '-'], " ").as_str() {
                "m" | "metre" | "metres" | "meter" | "meters" => 1.0,
                "ft" | "foot" | "feet" | "international foot" => FOOT,
                "ftus" | "us ft" | "foot us" | "us survey foot" | "us survey feet" => SURVEY_FOOT,
                "fathom" | "fathoms" => 6.0 * FOOT,
                "dm" => 0.1,
                "cm" | "centimetre" | "centimeter" => 0.01,
                "mm" | "millimetre" | "millimeter" => 0.001,
                _ => self.assume_metres(format_args!("its unit {name:.40}")),
            }
        });
        let unit = self.unit(VERTICAL_UNITS).or(named).unwrap_or(of_system);
        if is_depth { -unit } else { unit }
    }

    /// The metres of ground in a unit of a projected map, at this northing.
    pub fn horizontal_scale(&mut self, northing: f64) -> f64 {
        // Newer files leave the unit to the system's code, whose name then ends with it.
        let name = self.citation.split(['+', '|']).next().unwrap_or_default();
        let named = [("(ftus)", SURVEY_FOOT), ("(ft)", FOOT)].into_iter().find(|(unit, _)| name.contains(unit));
        let unit = self.unit(LINEAR_UNITS).or(named.map(|(_, unit)| unit));
        let unit = match (unit, self.key(PROJECTION)) {
            (None, Some(code)) if name.is_empty() && !(32601..=32760).contains(&code) && code != 3857 => {
                self.assume_metres(format_args!("the unit of its projection EPSG:{code}"))
            }
            _ => unit.unwrap_or(1.0),
        };
        match (self.key(PROJECTION), self.key(PROJECTION_METHOD)) {
            (Some(3349 | 3395 | 3785 | 3832 | 3857), _) => return unit / (unit * northing / EARTH_RADIUS).cosh(),
            (Some(3388 | 3752 | 3994 | 5641), _) | (_, Some(7)) => {
                self.warnings
                    .push("its projection is a Mercator, whose stretch is not undone: give `cell_size`".into());
            }
            _ => {}
        }
        unit
    }
}
