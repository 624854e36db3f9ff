//! ESRI ASCII grids: keys with a number each, then the samples, in lines of any length.

use std::collections::HashMap;

use glam::DAffine2;

use super::declared::Declared;
use super::stored::{Samples, Stored, checked_size};
use crate::formats::file::{Fault, text_of};

const KEYS: [&str; 10] =
    ["ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"];

fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"' | '\u{feff}')
}

pub fn read(bytes: &[u8]) -> Result<Stored, Fault> {
    let text = text_of(bytes)?;
    // A comma is taken to part two values. If that makes the wrong number of them, it was inside one.
    read_text(text).map_err(|fault| match comma_in_number(text) {
        Some(at) => Fault::at(
            bytes,
            at,
            format!(
                "it has a comma between digits, which may be a decimal comma or mark thousands: \
                 write numbers as 1234.5 (read as a separator, {})",
                fault.message
            ),
        ),
        None => fault,
    })
}

fn comma_in_number(text: &str) -> Option<usize> {
    text.as_bytes()
        .windows(3)
        .position(|three| three[1] == b',' && three[0].is_ascii_digit() && three[2].is_ascii_digit())
}

fn read_text(text: &str) -> Result<Stored, Fault> {
    let offset = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    let at = |word: &str, message: String| Fault::at(text.as_bytes(), offset(word), message);
    let number = |word: &str| word.parse::<f64>().map_err(|_| at(word, format!("{word:.40?} is not a number")));
    let mut words = text.split(is_separator).filter(|word| !word.is_empty()).peekable();

    let mut header = HashMap::new();
    while let Some(word) = words.next_if(|word| word.parse::<f64>().is_err()) {
        let unknown = || at(word, format!("{word:.40?} is not a key of an ESRI ASCII grid: use {}", KEYS.join(", ")));
        let key = KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(word)).ok_or_else(unknown)?;
        let value = words.next().ok_or_else(|| at(word, format!("`{key}` has no value")))?;
        if header.insert(key, number(value)?).is_some() {
            return Err(at(word, format!("`{key}` is given twice")));
        }
    }
    let side = |key: &str| match header.get(key) {
        Some(count) if count.fract() == 0.0 && *count >= 0.0 => Ok(*count as u64),
        Some(count) => Err(Fault::new(format!("`{key}` is {count}: use a whole number"))),
        None => Err(Fault::new(format!("`{key}` is missing: an ESRI ASCII grid begins with `ncols` and `nrows`"))),
    };
    let size = checked_size(side("ncols")?, side("nrows")?)?;

    let samples = (size[0] * size[1]) as usize;
    let values =
        words.by_ref().take(samples).map(|word| Ok(number(word)? as f32)).collect::<Result<Vec<f32>, Fault>>()?;
    let found = values.len() + words.count();
    if found != samples {
        return Err(Fault::new(format!(
            "it has {found} values, and {} columns × {} rows need {samples}",
            size[0], size[1]
        )));
    }

    let either = |keys: [&str; 2]| keys.into_iter().find_map(|key| header.get(key).copied());
    let [east, south] =
        [["xllcorner", "xllcenter"], ["yllcorner", "yllcenter"]].map(|keys| either(keys).unwrap_or(0.0));
    let cell = either(["cellsize", "dx"]).zip(either(["cellsize", "dy"])).filter(|(x, y)| *x > 0.0 && *y > 0.0);
    let placing =
        cell.map(|(x, y)| Ok(DAffine2::from_cols_array(&[x, 0.0, 0.0, -y, east, south + y * f64::from(size[1])])));
    let declared =
        Declared { placing, nodata: header.get("nodata_value").map(|value| *value as f32), ..Declared::default() };
    Ok(Stored { declared, ..Stored::new(size, values, Samples::Floats) })
}
