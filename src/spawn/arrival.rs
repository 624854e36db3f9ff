//! Finds a ball of open water for fish that come back.

use glam::{DVec3, Vec3Swizzles};

use super::habitat::{Habitat, MARGIN};
use crate::collision::enclosure::bearings;
use crate::collision::walls::Walls;
use crate::world::bounds::Bounds;
use crate::world::point::check_point;
use crate::world::surroundings::Surroundings;
use crate::{Arrival, Error, Result, School};

/// So many places are tried in a home, in a sunflower's spiral.
const PLACES: u32 = 96;
const GOLDEN_ANGLE: f64 = 2.399_963;
/// A level ray that meets nothing in so many metres has got out of a bay.
const BAY: f64 = 1000.0;

/// Its centre and radius: room for so many fish at their ease, or as much as there is.
pub fn ball(
    school: &School,
    Arrival { point, is_an_eye }: Arrival,
    fish: u32,
    around: &Surroundings,
    step_rate: f64,
) -> Result<(DVec3, f32)> {
    if is_an_eye { check_point("eye", point) } else { school.check_position("point", point) }?;
    let length = f64::from(school.species.body_length);
    let wanted = 0.6 * f64::from(school.species.separation_radius) * length * f64::from(fish.max(1) - 1).cbrt();
    let mut places = if is_an_eye { places_of(school, around) } else { vec![point] };
    let home = Bounds::around(school.anchor(), DVec3::splat(school.home_radius.into()), 0.0);
    let reach = Bounds::of_points(places.iter().copied().chain([point])).union(home);
    let walls = Walls::near(around, reach, wanted + length, step_rate);
    let habitat = Habitat::new(school, &walls)?;
    if let Some(interior) = habitat.interior.as_ref().filter(|_| is_an_eye) {
        places.clone_from(&interior.samples);
    }

    let has_room = |centre: DVec3, radius: f64| {
        let radius = radius + 0.999 * MARGIN * length;
        centre.y + radius <= habitat.surface_at(centre.xz()) && walls.sweep(centre, DVec3::ZERO, radius).is_none()
    };
    let is_seen = |place: &DVec3| !walls.hides(*place, point);
    places.sort_by_cached_key(|place| (is_seen(place), !place.distance(point).to_bits()));
    // Spawning shuns a bay of walls, which may be a rock with no lid. The host's word for it is taken.
    let is_a_bay = |place: DVec3| {
        let is_open = |way: DVec3| !walls.any_in_the_way(place, way, 0.0);
        let to_the_surface = DVec3::Y * (habitat.surface_at(place.xz()) - place.y);
        !is_an_eye && school.inside.is_none() && is_open(to_the_surface) && bearings().any(|way| is_open(way * BAY))
    };
    let fits = |place: &&DVec3| has_room(**place, 0.0) && (habitat.fit(**place, 0.0).is_ok() || is_a_bay(**place));
    let Some(&centre) = places.iter().find(fits) else {
        return Err(match is_an_eye {
            true => Error::invalid("home", school.home, "it has no open water left: move it, or use `Arrival::at`"),
            false => Error::invalid("point", point, "give one in the school's water, a body length from any wall"),
        });
    };
    let mut radii = std::iter::successors(Some(wanted), |radius| Some(0.7 * radius)).take(16);
    Ok((centre, radii.find(|radius| has_room(centre, *radius)).unwrap_or(0.0) as f32))
}

/// Points along a school's path, or all over its home in the middle of its depth band.
fn places_of(school: &School, around: &Surroundings) -> Vec<DVec3> {
    if let Some(path) = &school.path {
        return path.points.clone();
    }
    let species = &school.species;
    let band = f64::from(species.depth_min.midpoint(species.depth_max).max(1.0) * species.body_length);
    let places = (0..PLACES).filter_map(|index| {
        let radius = f64::from(school.home_radius) * (f64::from(index) / f64::from(PLACES)).sqrt();
        let place = school.anchor() + DVec3::X.rotate_y(GOLDEN_ANGLE * f64::from(index)) * radius;
        let surface = place.y + f64::from(around.level_at(place.xz()));
        let depth = surface - f64::from(around.floor.height_at(place.xz())?);
        Some(place.with_y(surface - band.min(0.65 * depth)))
    });
    places.collect()
}
