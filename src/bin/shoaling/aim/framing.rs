//! Chooses where to stand: close to the main group of fish, on its flank, with nothing in the way.

use shoaling::glam::{DVec3, Vec3};
use shoaling::{Fish, SceneCamera, Simulation, Solid};

use super::subject::Subject;

pub const FIELD_OF_VIEW: f64 = 0.85;
/// Under water, fish show well if the visibility is so many times their distance.
pub const CLEAR_DISTANCES: f32 = 2.6;
/// The camera comes no farther than this many body lengths, past which a fish is a speck.
const MAX_DISTANCE: f64 = 90.0;

/// The largest tank that is shown whole, in body lengths.
const TANK_RADIUS: f64 = 50.0;
/// How many of the fish each stand is tried on.
const SIGHT_LINES: usize = 16;

pub struct Framing {
    pub camera: SceneCamera,
    /// The water's height above what it looks at.
    pub surface: f64,
    /// Whether it looks down through the surface, as into a pond.
    pub from_above: bool,
    /// The least visibility that shows the fish well, in metres.
    pub clear_for: f32,
}

impl Framing {
    pub fn of(subject: &Subject, simulation: &Simulation, aspect: f64, zoom: f64) -> Self {
        let (target, radius, heading) = main_group(subject);
        // A tank is shown whole, unless its fish would then be specks.
        let tank =
            subject.tank.as_ref().map(ball_round).filter(|(_, radius)| *radius < TANK_RADIUS * subject.body_length);
        let (target, radius) = tank.map_or((target, radius), |(centre, radius)| (centre, 0.9 * radius));
        // A lone fish may be a ray, with a wing toward the camera.
        let fit = (radius.max(0.8 * subject.body_length) + subject.body_length)
            / ((FIELD_OF_VIEW / 2.0).tan() * aspect.min(1.3));
        let distance = fit.min(MAX_DISTANCE * subject.body_length) / zoom;

        // Fish at the surface are seen from above, as in a pond, and deeper ones from the side.
        let near_surface = subject.surface - target.y < 3.2 * subject.body_length;
        let shallow = near_surface && subject.body_length < 1.0 && tank.is_none();
        let elevations: &[f64] = if shallow { &[0.95, 1.3] } else { &[0.03, 0.25, 0.5, 0.95, 1.3] };
        let flank = heading.z.atan2(heading.x) + 1.25;
        let turns = [0.0, -2.5, 0.6, -3.1, -0.6, -1.9, 1.9];
        let stands = elevations.iter().flat_map(|elevation| {
            turns.map(|turn| {
                DVec3::new((flank + turn).cos(), elevation.tan(), (flank + turn).sin()).normalize() * distance
            })
        });
        // The first stand that sees nearly as many of the fish as the best does.
        let is_open = |from: &Fish, offset: DVec3| {
            simulation.cast_sphere(from.position, target + 1.1 * offset, 0.1 * subject.body_length as f32) == Ok(None)
        };
        let sample = Vec::from_iter(subject.fish.iter().step_by(subject.fish.len().div_ceil(SIGHT_LINES)));
        let seen = |offset: DVec3| sample.iter().filter(|fish| is_open(fish, offset)).count();
        let stands =
            Vec::from_iter(stands.chain([DVec3::new(0.05, 1.0, 0.0) * distance]).map(|stand| (stand, seen(stand))));
        let most = stands.iter().map(|(_, seen)| *seen).max().unwrap_or(0);
        let eye = stands.iter().find(|(_, seen)| 5 * seen >= 4 * most).map_or(DVec3::Y, |(stand, _)| *stand);

        let clear_for =
            if shallow { 6.0 * (subject.surface - target.y) as f32 } else { CLEAR_DISTANCES * distance as f32 };
        let camera = SceneCamera::new(target + eye, target, FIELD_OF_VIEW);
        Self { camera, surface: subject.surface, from_above: shallow, clear_for }
    }
}

/// The centre and radius of a ball round a solid's box.
fn ball_round(solid: &Solid) -> (DVec3, f64) {
    let corners = solid.mesh.vertices().iter().map(|vertex| solid.rotation * (vertex * solid.scale));
    let (min, max) = corners.fold((Vec3::MAX, Vec3::MIN), |(min, max), corner| (min.min(corner), max.max(corner)));
    (solid.position + min.midpoint(max).as_dvec3(), f64::from(min.distance(max)) / 2.0)
}

/// The centre, radius and heading of the nearest two thirds of the fish around the most central one.
fn main_group(subject: &Subject) -> (DVec3, f64, DVec3) {
    let mut fish = Vec::from_iter(subject.fish.iter().step_by(subject.fish.len().div_ceil(1000)));
    let remoteness = |from: DVec3| fish.iter().map(|fish| fish.position.distance(from).sqrt()).sum::<f64>();
    let central = fish.iter().map(|fish| (remoteness(fish.position), fish.position)).min_by(|a, b| a.0.total_cmp(&b.0));
    let central = central.map_or(DVec3::ZERO, |(_, position)| position);
    fish.sort_by(|a, b| a.position.distance(central).total_cmp(&b.position.distance(central)));
    fish.truncate((2 * fish.len()).div_ceil(3));

    let centre = fish.iter().map(|fish| fish.position).sum::<DVec3>() / fish.len() as f64;
    let radius = fish.iter().map(|fish| fish.position.distance(centre)).fold(0.0, f64::max);
    (centre, 1.15 * radius, fish.iter().map(|fish| fish.velocity.as_dvec3()).sum())
}
