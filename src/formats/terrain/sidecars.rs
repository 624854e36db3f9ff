//! What the files beside a terrain file declare. It is reported and not applied, so a scene means what it always has.

use std::path::{Path, PathBuf};

use crate::formats::file::read_file;

/// Beyond their first few kilobytes they hold only statistics.
const MOST_BYTES: u64 = 16 << 20;

/// Those that exist.
pub fn beside(path: &Path) -> Vec<PathBuf> {
    let named = |ending: String| {
        let mut appended = path.as_os_str().to_owned();
        appended.push(format!(".{ending}"));
        [PathBuf::from(appended), path.with_extension(ending)]
    };
    let find =
        |ending: &str| [ending.into(), ending.to_uppercase()].into_iter().flat_map(named).find(|path| path.is_file());
    ["prj", "aux.xml", "msk", "tfw", "pgw"].into_iter().filter_map(find).collect()
}

pub fn warnings(path: &Path) -> impl Iterator<Item = String> {
    beside(path).into_iter().filter_map(move |sidecar| {
        let text = String::from_utf8_lossy(&read_file(&sidecar, MOST_BYTES).unwrap_or_default()).to_lowercase();
        let declared = match sidecar.extension()?.to_ascii_lowercase().to_str()? {
            "msk" => vec!["a mask".into()],
            "tfw" | "pgw" => in_world_file(&text),
            _ => in_description(&text),
        };
        let (file, sidecar, declared) = (path.display(), sidecar.display(), declared.join(" and "));
        (!declared.is_empty()).then(|| {
            format!(
                "{file}: {sidecar} declares {declared}, which is not applied: convert the file to heights in metres"
            )
        })
    })
}

/// A world file is the six numbers of a transform.
fn in_world_file(text: &str) -> Vec<String> {
    match Vec::from_iter(text.split_whitespace().map_while(|word| word.parse::<f64>().ok()))[..] {
        [_, 0.0, 0.0, down, ..] if down > 0.0 => vec!["that its first row is the southern one".into()],
        [_, first, second, ..] if [first, second] != [0.0; 2] => vec!["a rotation".into()],
        _ => Vec::new(),
    }
}

/// Well-known text or ESRI's older form, alone or within GDAL's XML.
fn in_description(text: &str) -> Vec<String> {
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    let element = |name: &str| Some(text.split_once(&format!("<{name}"))?.1.split(['>', '<']).nth(1)?.trim());
    let number = |name, neutral: f64| element(name).filter(|value| value.parse() != Ok(neutral));
    let declared = [
        has(&["foot", "feet", "ftus"]).then(|| "feet".into()),
        has(&["\"direction\",-1", "\",down]"]).then(|| "depths".into()),
        (has(&["mercator"]) && !has(&["transverse", "oblique"])).then(|| "Mercator's stretched metres".into()),
        element("unittype")
            .filter(|unit| !unit.starts_with("met") && !["m", ""].contains(unit))
            .map(|unit| format!("the unit {unit:.40}")),
        number("scale", 1.0).map(|scale| format!("a scale of {scale:.40}")),
        number("offset", 0.0).map(|offset| format!("an offset of {offset:.40}")),
        element("nodatavalue")
            .filter(|value| !["nan"].contains(value) && value.parse() != Ok(-9999.0))
            .map(|value| format!("the no-data value {value:.40}")),
    ];
    declared.into_iter().flatten().collect()
}
