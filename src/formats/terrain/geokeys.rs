//! What a GeoTIFF's keys say of its map and its heights. Their codes are looked up in the EPSG dataset.

use super::declared::{Declared, Said, unit_named};
use super::map::{Map, Projection};
use super::wkt::Wkt;

const MODEL_TYPE: u16 = 1024;
const CITATION: u16 = 1026;
const PROJECTED_SYSTEM: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const METHOD: u16 = 3075;
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const STANDARD_PARALLEL: u16 = 3078;
const FALSE_NORTHING: u16 = 3083;
const SCALE_AT_ORIGIN: u16 = 3092;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const USER_DEFINED: u16 = 32767;

pub struct Keys {
    /// Entries of four, after a header of four: the key, the tag that holds it, a count, and its value or its place.
    pub entries: Vec<u16>,
    pub numbers: Vec<f64>,
    pub texts: String,
}

impl Keys {
    fn entry(&self, key: u16) -> Option<&[u16; 4]> {
        self.entries.as_chunks::<4>().0.iter().skip(1).find(|[own, ..]| *own == key)
    }

    /// Zero means that it is not known.
    fn code(&self, key: u16) -> Option<u16> {
        self.entry(key).and_then(|&[_, tag, _, code]| (tag == 0 && code != 0).then_some(code))
    }

    fn number(&self, key: u16) -> Option<f64> {
        self.numbers.get(usize::from(self.entry(key)?[3])).copied()
    }

    fn text(&self, key: u16) -> Option<&str> {
        let &[.., count, at] = self.entry(key)?;
        self.texts.get(at.into()..)?.get(..usize::from(count).checked_sub(1)?)
    }

    fn system(&self, key: u16) -> Option<Wkt<'static>> {
        Wkt::parse(epsg_utils::epsg_to_wkt2(self.code(key)?.into()).ok()?)
    }

    pub fn has_vertical_system(&self) -> bool {
        self.code(VERTICAL_SYSTEM).or(self.code(VERTICAL_UNIT)).is_some()
    }

    pub fn declared(&self) -> Declared {
        let [horizontal, vertical] = [PROJECTED_SYSTEM, VERTICAL_SYSTEM].map(|key| self.system(key));
        // Esri, and GDAL in its way, put a system that the keys cannot hold into a citation.
        let cited = [PROJECTED_CITATION, CITATION].into_iter().filter_map(|key| self.text(key)?.split_once(" = "));
        let cited = cited.filter(|(name, _)| *name == "ESRI PE String").find_map(|(_, text)| Declared::of_wkt(text));
        let systems = horizontal.iter().chain(&vertical).map(Declared::of_system).chain(cited);
        let systems = systems.fold(Declared::default(), Declared::or);

        let unit = self.unit(LINEAR_UNIT, horizontal.as_ref());
        let map = match (self.code(MODEL_TYPE), systems.map.clone()) {
            (Some(GEOGRAPHIC), _) => Some(Ok(Map::Degrees)),
            (_, Some(Ok(Map::Projected { metres, projection }))) => {
                Some(unit.unwrap_or(Ok(metres)).map(|metres| Map::Projected { metres, projection }))
            }
            (model, None) if model == Some(PROJECTED) || unit.is_some() => Some(self.own_map(unit)),
            (_, map) => map,
        };
        let height_unit = self.unit(VERTICAL_UNIT, vertical.as_ref()).or_else(|| match self.code(VERTICAL_SYSTEM) {
            // The first GeoTIFF gave these codes to ellipsoids and datums, which count upward in no unit.
            None | Some(USER_DEFINED | 5001..=5106) => None,
            Some(code) => vertical.is_none().then(|| Err(format!("its vertical system EPSG:{code} is not known"))),
        });
        Declared { map, height_unit, ..Declared::default() }.or(systems)
    }

    /// In metres. The dataset's crate has no list of units, so a rare one must be that of the file's own system.
    fn unit(&self, key: u16, system: Option<&Wkt<'_>>) -> Said<f64> {
        let code = self.code(key)?;
        let has_code = |id: &Wkt<'_>| id.is(&["ID"]) && id.number(1) == Some(code.into());
        let is_it = |node: &Wkt<'_>| node.is(&["LENGTHUNIT"]) && node.children().any(has_code);
        match code {
            9001 => unit_named("m"),
            9002 => unit_named("ft"),
            9003 => unit_named("us-ft"),
            9014 => unit_named("fath"),
            9036 => unit_named("km"),
            1025 => unit_named("mm"),
            1033 => unit_named("cm"),
            USER_DEFINED if key == LINEAR_UNIT => self.number(LINEAR_UNIT_SIZE).map(Ok),
            _ => {
                let metres = system.and_then(|system| system.find(&is_it)?.number(1));
                Some(metres.ok_or_else(|| format!("its unit EPSG:{code} is not known")))
            }
        }
    }

    /// One that the keys spell out, by GeoTIFF's codes for the methods.
    fn own_map(&self, unit: Said<f64>) -> Result<Map, String> {
        if let (Some(code @ ..USER_DEFINED), None) = (self.code(PROJECTED_SYSTEM), &unit) {
            return Err(format!("its projection EPSG:{code} is not known"));
        }
        let metres = unit.unwrap_or(Ok(1.0))?;
        // These two stretch with the northing alone.
        let cylinder = |name: &str| {
            let parallel = self.number(STANDARD_PARALLEL).map(|latitude| format!("+lat_ts={latitude}"));
            let scale = parallel.unwrap_or_else(|| format!("+k={}", self.number(SCALE_AT_ORIGIN).unwrap_or(1.0)));
            let northing = metres * self.number(FALSE_NORTHING).unwrap_or(0.0);
            Projection::Known(format!("+proj={name} {scale} +y_0={northing} +ellps=WGS84"))
        };
        let projection = match (self.code(PROJECTED_SYSTEM), self.code(METHOD)) {
            (_, Some(7)) => cylinder("merc"),
            (_, Some(17)) => cylinder("eqc"),
            (None | Some(USER_DEFINED), None) | (_, Some(1..=16 | 18 | 22 | 26 | 27)) => Projection::Regional,
            _ => Projection::Unknown,
        };
        Ok(Map::Projected { metres, projection })
    }
}
