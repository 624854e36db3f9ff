//! The files beside a terrain file that say more about it.

use std::path::{Path, PathBuf};

use glam::{DAffine2, DVec2};

use super::declared::{Declared, unit_named};
use super::gdal_xml;
use super::map::{Map, Projection};
use crate::formats::file::{extension_of, read_file};

/// Beyond their first few kilobytes they hold only statistics.
const MOST_BYTES: u64 = 16 << 20;

/// Those that exist.
#[derive(Default)]
pub struct Sidecars {
    gdal: Option<PathBuf>,
    system: Option<PathBuf>,
    world: Option<PathBuf>,
    pub mask: Option<PathBuf>,
}

impl Sidecars {
    pub fn of(path: &Path) -> Self {
        let find = |endings: &[&str]| {
            let spellings = endings.iter().flat_map(|ending| [ending.to_string(), ending.to_uppercase()]);
            let mut paths = spellings.flat_map(|ending| {
                let mut appended = path.as_os_str().to_owned();
                appended.push(format!(".{ending}"));
                [PathBuf::from(appended), path.with_extension(ending)]
            });
            paths.find(|path| path.is_file())
        };
        let world: &[&str] = match extension_of(path).as_str() {
            "tif" | "tiff" => &["tfw", "tifw", "tiffw", "wld"],
            "png" => &["pgw", "pngw", "wld"],
            _ => &["wld"],
        };
        Self { gdal: find(&["aux.xml"]), system: find(&["prj"]), world: find(world), mask: find(&["msk"]) }
    }

    #[cfg(feature = "scene")]
    pub fn paths(self) -> impl Iterator<Item = PathBuf> {
        [self.gdal, self.system, self.world, self.mask].into_iter().flatten()
    }

    /// As in GDAL, an `.aux.xml` overrules the file, which overrules the others.
    pub fn around(&self, own: Declared) -> Declared {
        let gdal = declared_in(&self.gdal, gdal_xml::read).unwrap_or_else(Declared::unreadable);
        let placing = declared_in(&self.world, world_file)
            .unwrap_or_else(|cause| Declared { placing: Some(Err(cause)), ..Declared::default() });
        // Beside a file that has a system of its own, it may well be another file's.
        let has_system = own.map.is_some() || gdal.map.is_some();
        let system = declared_in(&self.system, projection_file);
        gdal.or(own).or(placing).or(if has_system {
            system.unwrap_or_default()
        } else {
            system.unwrap_or_else(Declared::unreadable)
        })
    }
}

fn declared_in(path: &Option<PathBuf>, parse: fn(&str) -> Result<Declared, String>) -> Result<Declared, String> {
    let Some(path) = path else { return Ok(Declared::default()) };
    let bytes = read_file(path, MOST_BYTES).map_err(|error| error.to_string())?;
    match String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim() {
        "" => Ok(Declared::default()),
        text => parse(text).map_err(|cause| format!("{} cannot be read: {cause}", path.display())),
    }
}

/// Six numbers, of which the last two are the middle of the first cell.
fn world_file(text: &str) -> Result<Declared, String> {
    let numbers = text.split_whitespace().take(6).map_while(|word| word.replace(',', ".").parse().ok());
    let numbers = Vec::from_iter(numbers).try_into().map_err(|_| "it is not six numbers")?;
    let placing = DAffine2::from_cols_array(&numbers) * DAffine2::from_translation(DVec2::splat(-0.5));
    Ok(Declared { placing: Some(Ok(placing)), ..Declared::default() })
}

/// Well-known text, or Arc/Info's lines of a key and a value.
fn projection_file(text: &str) -> Result<Declared, String> {
    if let Some(declared) = Declared::of_wkt(text) {
        return Ok(declared);
    }
    let value = |key: &str| {
        let pairs = text.split(['\n', '\r']).filter_map(|line| line.trim().split_once(char::is_whitespace));
        { pairs }.find(|(own, _)| own.eq_ignore_ascii_case(key)).map(|(_, value)| value.trim().to_uppercase())
    };
    // A number is the units in a metre.
    let unit = |key| {
        value(key)
            .and_then(|unit| unit.parse().map_or_else(|_| unit_named(&unit), |count: f64| Some(Ok(count.recip()))))
    };
    let projected = |projection| unit("Units").unwrap_or(Ok(1.0)).map(|metres| Map::Projected { metres, projection });
    let map = match value("Projection").as_deref() {
        Some("GEOGRAPHIC") => Some(Ok(Map::Degrees)),
        Some("UTM" | "STATEPLANE" | "TRANSVERSE" | "LAMBERT" | "ALBERS") => Some(projected(Projection::Regional)),
        Some(_) => Some(projected(Projection::Unknown)),
        None => value("Units").map(|_| projected(Projection::Regional)),
    };
    if map.is_none() && value("Zunits").is_none() {
        return Err("it is neither well-known text in UTF-8 nor Arc/Info's form".into());
    }
    Ok(Declared { map, height_unit: unit("Zunits"), ..Declared::default() })
}
