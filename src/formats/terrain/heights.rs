//! From stored values to heights in metres, with the northern row first.

use super::map::{Map, is_rotated};
use super::stored::{Samples, Stored, TerrainOptions};
use crate::formats::file::Fault;
use crate::{Heightfield, limits};

/// What most tools write for no data when a file does not say.
const USUAL_NO_DATA: f32 = -9999.0;

/// Height = value × scale + offset.
type Conversion = [f64; 2];

/// Makes its values heights, and says what was not honoured.
pub fn convert(stored: &mut Stored, options: &TerrainOptions) -> Result<Vec<String>, Fault> {
    blank(stored, options);
    let mut warnings = Vec::new();
    let largest = largest_level(stored, options, &mut warnings);
    let [scale, offset] =
        largest.map_or_else(|| as_declared(stored, options), |largest| across_the_range(largest, options))?;
    if largest.is_none() && options.height_range.is_some() {
        warnings.push("`height_range` is ignored: its values are heights, and not levels".into());
    } else if largest.is_some() && options.height_unit.is_some() {
        warnings.push("`height_unit` is ignored: `height_range` gives its heights, in metres".into());
    }
    let columns = stored.size[0] as usize;
    for (index, sample) in stored.values.iter_mut().enumerate() {
        let value = std::mem::replace(sample, (f64::from(*sample) * scale + offset) as f32);
        if !(value.is_nan() || sample.abs() <= limits::HEIGHT) {
            return Err(Fault::new(format!(
                "row {}, column {} is {sample:?} m, beyond ±{}: check its units and byte order or, \
                 if {value:?} means no data, give it as `nodata` (or --nodata)",
                index / columns,
                index % columns,
                limits::HEIGHT
            )));
        }
    }
    warnings.extend(put_north_up(stored, options.flip_rows));
    Ok(warnings)
}

fn blank(stored: &mut Stored, options: &TerrainOptions) {
    let marks = [stored.declared.nodata.filter(|mark| !mark.is_nan()).unwrap_or(USUAL_NO_DATA)]
        .into_iter()
        .chain(options.nodata);
    for mark in marks {
        // The largest float is a common mark, and is often written with only six digits.
        let is_it = |value: f32| value == mark || (mark.abs() > 1e30 && (value / mark - 1.0).abs() < 1e-5);
        stored.values.iter_mut().filter(|value| is_it(**value)).for_each(|value| *value = Heightfield::NO_DATA);
    }
}

/// The value that stands for the top of `height_range`, if its values are levels and not heights.
fn largest_level(stored: &Stored, options: &TerrainOptions, warnings: &mut Vec<String>) -> Option<u16> {
    let known = || stored.values.iter().copied().filter(|value| !value.is_nan());
    let (has_range, is_told) =
        (options.height_range.is_some(), stored.declared.gives_heights() || options.height_unit.is_some());
    let mut doubt = |cause: &str| warnings.push(format!("{cause} taken as metres: for others, give `height_range`"));
    match stored.samples {
        Samples::Levels(largest) => (has_range || !is_told).then_some(largest),
        // A survey's integers are heights if they can be. A picture's are levels, if there is a range for them.
        Samples::Either { largest, is_a_survey } => {
            let [scale, offset] = as_declared(stored, options).unwrap_or([1.0, 0.0]);
            let are_too_high = known().any(|value| (f64::from(value) * scale + offset).abs() > limits::HEIGHT.into());
            let is_a_picture = !is_a_survey && !is_told;
            if is_a_picture && !has_range && !are_too_high {
                doubt("it names no unit, and its levels are");
            }
            (if has_range { are_too_high || !is_a_survey } else { are_too_high && is_a_picture }).then_some(largest)
        }
        Samples::Floats if known().all(|value| (0.0..=1.0).contains(&value)) => {
            if !has_range && !is_told && known().any(|value| value > 0.0) {
                doubt("its values all lie from 0 to 1, and are");
            }
            has_range.then_some(1)
        }
        _ => None,
    }
}

fn across_the_range(largest: u16, options: &TerrainOptions) -> Result<Conversion, Fault> {
    let fix = format!("give `height_range` (or --height-range LOW,HIGH): the heights of 0 and of {largest}, in metres");
    match options.height_range.map(|range| range.map(f64::from)) {
        Some([low, high]) if low < high && (high - low).is_finite() => Ok([(high - low) / f64::from(largest), low]),
        Some(range) => Err(Fault::new(format!("the height range {range:?} does not rise: {fix}"))),
        None => Err(Fault::new(format!("its samples are levels, and the height range is missing: {fix}"))),
    }
}

fn as_declared(stored: &Stored, options: &TerrainOptions) -> Result<Conversion, Fault> {
    let declared = &stored.declared;
    let unit = match (options.height_unit, &declared.height_unit, &declared.map) {
        (Some(unit), ..) if unit.is_normal() => Ok(unit),
        (Some(unit), ..) => Err(format!("a unit of {unit} m is no length")),
        (None, Some(unit), _) => unit.clone(),
        (None, None, Some(Ok(Map::Projected { metres, .. }))) if *metres != 1.0 => {
            Err(format!("its map is in units of {metres:.4} m, and it does not say whether its heights are too"))
        }
        (None, None, Some(Err(cause))) => Err(cause.clone()),
        _ => Ok(1.0),
    };
    let fix = "give `height_unit` (or --height-unit): 1 for metres, 0.3048 for feet, and below zero for depths";
    let unit = unit.map_err(|cause| Fault::new(format!("{cause}: {fix}")))?;
    let unit = if declared.is_depth { -unit.abs() } else { unit };
    Ok([declared.scale.unwrap_or(1.0) * unit, declared.offset.unwrap_or(0.0) * unit])
}

/// A rotation is left, and said. A mirroring never is.
fn put_north_up(stored: &mut Stored, flip_rows: bool) -> Option<String> {
    let Stored { size, values, declared, .. } = stored;
    if stored.is_transposed {
        let [columns, rows] = size.map(|side| side as usize);
        *values = (0..values.len()).map(|index| values[index % rows * columns + index / rows]).collect();
        size.reverse();
    }
    let placing = declared.placing.clone().and_then(Result::ok);
    let [rows, columns] = placing.map_or(stored.reversed, |placing| match placing.matrix2 {
        steps if is_rotated(placing) => [steps.determinant() > 0.0, false],
        steps => [steps.y_axis.y > 0.0, steps.x_axis.x < 0.0],
    });
    if rows || flip_rows {
        values.reverse();
    }
    if (rows || flip_rows) != columns {
        values.chunks_mut(size[0] as usize).for_each(<[f32]>::reverse);
    }
    placing
        .filter(|placing| is_rotated(*placing))
        .map(|_| "it is rotated on its map: its rows are laid along x, and not east".into())
}
