//! The size on the ground of a map's cells.

use glam::{DAffine2, DVec2, DVec3};
use proj4rs::Proj;

/// A regional grid keeps its scale within this share, and its users take its units for the ground's.
const GRID_SCALE: f64 = 0.05;
/// A side of a cell that leans by less than this is along its axis.
const SQUARE: f64 = 1e-6;

/// What a file's east and north are measured in.
#[derive(Clone, Debug)]
pub enum Map {
    Degrees,
    Projected { metres: f64, projection: Projection },
}

#[derive(Clone, Debug)]
pub enum Projection {
    /// Made for a region, or not tied to the globe at all.
    Regional,
    /// As a PROJ string.
    #[cfg_attr(target_family = "wasm", allow(dead_code))]
    Known(String),
    Unknown,
}

/// A file's distance between samples.
#[derive(Clone, Debug, PartialEq)]
pub enum Spacing {
    Metres(f64),
    Degrees(f64),
    /// With the cause.
    Unclear(String),
}

pub fn is_rotated(placing: DAffine2) -> bool {
    let [across, down] = [placing.matrix2.x_axis.abs(), placing.matrix2.y_axis.abs()];
    across.y > SQUARE * across.x || down.x > SQUARE * down.y
}

/// `placing` takes a column and a row to the map.
pub fn spacing(placing: DAffine2, map: Option<&Map>, size: [u32; 2]) -> Spacing {
    let (cell, size) =
        (DVec2::new(placing.matrix2.x_axis.length(), placing.matrix2.y_axis.length()), size.map(f64::from));
    let (metres, projection) = match map {
        _ if !(cell.is_finite() && cell.min_element() > 0.0) => return Spacing::Unclear("it has no cell size".into()),
        _ if is_rotated(placing) => {
            return Spacing::Unclear("it is rotated, and a heightfield's rows run along x".into());
        }
        Some(Map::Projected { metres, projection }) => (*metres, projection),
        None if !seems_in_degrees(placing, cell.x, size[1]) => (1.0, &Projection::Regional),
        _ => return Spacing::Degrees(cell.x),
    };
    let ground = match projection {
        Projection::Regional => Some(DVec2::ONE),
        Projection::Known(definition) => {
            ground_scale(definition, metres * placing.transform_point2(DVec2::from(size) / 2.0))
        }
        Projection::Unknown => None,
    };
    let Some(ground) = ground else {
        return Spacing::Unclear("the stretch of its projection cannot be worked out".into());
    };
    let sides = cell * metres * ground;
    if (cell.x / cell.y - 1.0).abs() > 1e-3 && (sides.x / sides.y - 1.0).abs() > 1e-3
        || (sides.x / sides.y - 1.0).abs() > GRID_SCALE
    {
        return Spacing::Unclear(format!("its cells are {:.4} by {:.4} m, not square", sides.x, sides.y));
    }
    Spacing::Metres(if ground == DVec2::ONE { sides.x } else { sides.element_product().sqrt() })
}

/// A cell under a centimetre is in degrees. So is a small one whose corner could be a longitude and a latitude.
fn seems_in_degrees(placing: DAffine2, cell: f64, rows: f64) -> bool {
    let corners = [0.0, rows].map(|row| placing.transform_point2(DVec2::new(0.0, row)));
    let is_on_the_globe = |corner: &DVec2| corner.length() > 1e-9 && corner.x.abs() <= 360.0 && corner.y.abs() <= 91.0;
    cell < 0.01 || (cell < 0.2 && corners.iter().all(is_on_the_globe))
}

/// The metres of ground in a metre east and a metre north on the map, at a place on it.
fn ground_scale(definition: &str, place: DVec2) -> Option<DVec2> {
    // The equidistant one would need a C library, and is as true near its centre as the equal-area one.
    let map = Proj::from_proj_string(&definition.replace("=aeqd", "=laea")).ok()?;
    let (radius, polar) = map.ellipse_parameters();
    let globe = Proj::from_proj_string(&format!("+proj=longlat +a={radius} +b={polar}")).ok()?;
    let on_the_globe = |step: DVec2| {
        let point = (place + step) / map.to_meter();
        let (longitude, latitude) = proj4rs::adaptors::transform_xy(&map, &globe, point.x, point.y).ok()?;
        Some(radius * DVec3::from((DVec2::from_angle(longitude) * latitude.cos(), latitude.sin())))
    };
    let [east, north] =
        DVec2::AXES.map(|axis| Some(on_the_globe(50.0 * axis)?.distance(on_the_globe(-50.0 * axis)?) / 100.0));
    let scale = Some(DVec2::new(east?, north?)).filter(|scale| scale.is_finite() && scale.min_element() > 0.0)?;
    let is_regional = !matches!(map.projname(), "merc" | "webmerc") && scale.abs_diff_eq(DVec2::ONE, GRID_SCALE);
    Some(if is_regional { DVec2::ONE } else { scale })
}
