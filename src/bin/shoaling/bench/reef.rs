//! `reef`: the homes of `ocean`, each with an islet, a rock, kelp, a lure, a predator and an eddy.

use std::f64::consts::{PI, TAU};

use shoaling::glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use super::homes::{HOME_RADIUS, Homes, SHOAL_FISH, STEP_RATE};
use shoaling::{
    Fish, Flow, Headless, Heightfield, Mesh, Obstacle, Pipelines, Result, School, Simulation, Solid, Species, Threat,
};

const DEPTH: f64 = 12.0;
/// Samples of the floor, and of the flow, from one home to the next.
const FLOOR_SAMPLES: u32 = 21;
const FLOW_SAMPLES: u32 = 10;
const ISLET: DVec2 = DVec2::new(12.0, 0.0);
const ROCK: DVec3 = DVec3::new(-3.0, -6.0, 4.0);
const STALKS: u32 = 20;
const FEAR_RADIUS: f32 = 6.0;
/// The copies are made once the predator has this share of the shoal within that radius.
const FRIGHTENED: f64 = 0.15;
const SECONDS_TO_FORM: f64 = 12.0;
const MOST_SECONDS_TO_WAIT: u32 = 120;
/// Ten body lengths of a shoal's fish, in metres.
const NEAR: f64 = 3.0;

/// A lumpy ball of radius 4 with about so many triangles.
pub fn boulder(triangles: u32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let side = (triangles / 2).isqrt() + 1;
    let vertex = |index: u32| {
        let [around, up] = [index % side, index / side].map(|at| f64::from(at) / f64::from(side - 1));
        let direction = DVec3::Y.rotate_z(PI * up).rotate_y(TAU * around);
        (direction * (4.0 + 0.3 * (9.0 * direction.x).sin() * (7.0 * direction.y).sin())).as_vec3()
    };
    let corners = (0..side * (side - 1)).filter(|corner| corner % side < side - 1);
    let indices = corners.flat_map(|at| [[at, at + 1, at + side], [at + 1, at + side + 1, at + side]]);
    ((0..side * side).map(vertex).collect(), indices.collect())
}

fn rock(degrees_a_second: f32) -> Result<Solid> {
    let (vertices, triangles) = boulder(1000);
    let rock = Solid::new(&Mesh::new(&vertices, &triangles)?, ROCK).with_scale([0.6, 1.3, 0.6]);
    Ok(rock.with_angular_velocity(Vec3::Y * degrees_a_second.to_radians()))
}

fn rock_at(rock: &Solid, home: DVec3) -> Solid {
    let mut rock = rock.clone();
    rock.position = home + ROCK;
    rock
}

/// A sunflower's spiral, which leaves about 2.5 m between stalks.
fn kelp(home: DVec3) -> impl Iterator<Item = Obstacle> {
    (0..STALKS).map(move |stalk| {
        let foot =
            home + DVec3::X.rotate_y(2.4 * f64::from(stalk)) * 1.6 * f64::from(stalk + 1).sqrt() - 3.0 * DVec3::Z;
        Obstacle::capsule(foot.with_y(-DEPTH), foot + DVec3::new(0.6, -0.5, 0.0), 0.1)
    })
}

/// A grid that repeats at every home: its side, its cell size and its samples.
fn tiled<T>(homes: &Homes, samples: u32, from_home: impl Fn(DVec2) -> T) -> (u32, f64, Vec<T>) {
    let (side, cell) = (homes.across * samples + 1, Homes::APART / f64::from(samples));
    let point = |index: u32| DVec2::new((index % side % samples).into(), (index / side % samples).into()) * cell;
    (side, cell, (0..side * side).map(|index| from_home(point(index) - Homes::APART / 2.0)).collect())
}

/// Everything but the fish.
fn furnish(simulation: &mut Simulation, homes: &Homes, rock: &Solid) -> Result<()> {
    let corner = homes.at(0).xz() - Homes::APART / 2.0;
    let height = |point: DVec2| (16.0 * (-point.distance_squared(ISLET) / 90.0).exp() - DEPTH) as f32;
    let (side, cell, heights) = tiled(homes, FLOOR_SAMPLES, height);
    simulation.set_heightfield(Heightfield::new([side; 2], cell, heights)?.with_origin(corner)?)?;
    let eddy = |point: DVec2| DVec3::new(-point.y, 0.0, point.x) * 0.06 * (-point.length_squared() / 300.0).exp();
    let (side, cell, velocities) = tiled(homes, FLOW_SAMPLES, |point| eddy(point).as_vec3());
    simulation.set_flows(&[Flow::new([side, side, 1], cell, &velocities)?.with_origin([corner.x, 0.0, corner.y])?])?;

    let homes = Vec::from_iter((0..homes.count).map(|index| homes.at(index)));
    simulation.set_obstacles(&Vec::from_iter(homes.iter().copied().flat_map(kelp)))?;
    simulation.set_solids(&Vec::from_iter(homes.iter().map(|home| rock_at(rock, *home))))?;
    let lure = |home: &DVec3| Threat::sphere(home.with_y(-3.5), 1.2 * HOME_RADIUS).with_strength(-0.6);
    simulation.set_threats(&Vec::from_iter(homes.iter().map(lure)))
}

/// A shoal and its predator, of `count` fish in all.
fn schools(home: DVec3, count: u32) -> [School; 2] {
    let predators = u32::from(count > 1);
    let predator =
        School::new(Species::cruiser(), predators, home.xz(), HOME_RADIUS / 2.0).with_fear_radius(FEAR_RADIUS);
    [School::new(Species::shoal(), count - predators, home.xz(), HOME_RADIUS), predator]
}

/// One reef is played until its shoal has formed and is under attack, and every home gets a copy.
pub fn build(gpu: &Headless, simulation: &mut Simulation, fish: u32, degrees_a_second: f32) -> Result<()> {
    let pipelines = &Pipelines::new(gpu.device())?;
    let (mut first, one) = (Simulation::with_pipelines(pipelines, STEP_RATE / 2.0)?, Homes::for_fish(1));
    furnish(&mut first, &one, &rock(degrees_a_second)?)?;
    schools(one.at(0), SHOAL_FISH).into_iter().try_for_each(|school| first.spawn(school).map(drop))?;
    gpu.step(&mut first, (SECONDS_TO_FORM * STEP_RATE / 2.0) as u32)?;
    let mut formed = gpu.read_fish(&mut first)?;
    for _ in 0..MOST_SECONDS_TO_WAIT {
        if shares(pipelines, &first, &formed)?[1] >= FRIGHTENED {
            break;
        }
        gpu.step(&mut first, (STEP_RATE / 2.0) as u32)?;
        formed = gpu.read_fish(&mut first)?;
    }

    let homes = Homes::for_fish(fish);
    first.solids().try_for_each(|rock| furnish(simulation, &homes, &rock))?;
    for index in 0..homes.count {
        let (shoal, predator) = formed.split_at(SHOAL_FISH as usize - 1);
        let schools = schools(homes.at(index), SHOAL_FISH.min(fish - index * SHOAL_FISH));
        for (school, formed) in schools.into_iter().zip([shoal, predator]) {
            let copy = formed[..school.count as usize]
                .iter()
                .map(|fish| (fish.position - one.at(0) + homes.at(index), fish.velocity));
            let school = simulation.spawn(school)?;
            simulation.place_fish(school, &Vec::from_iter(copy))?;
        }
    }
    let threat =
        |index| Threat::sphere(homes.at(index * homes.count / 8).with_y(-3.0), 5.0).with_velocity([1.0, 0.0, 0.5]);
    simulation.set_threats(&Vec::from_iter(simulation.threats().chain((0..8).map(threat))))
}

/// The shares of these fish that are within ten body lengths of dry land, a mesh or a capsule, and within their
/// predator's fear radius.
pub fn shares(pipelines: &Pipelines, simulation: &Simulation, fish: &[Fish]) -> Result<[f64; 2]> {
    let mut walls = Simulation::with_pipelines(pipelines, STEP_RATE)?;
    walls.set_floor(-shoaling::limits::HEIGHT)?;
    walls.set_obstacles(&Vec::from_iter(kelp(DVec3::ZERO)))?;
    walls.set_solids(&Vec::from_iter(simulation.solids().take(1).map(|rock| rock_at(&rock, DVec3::ZERO))))?;
    let mut counts = [0u32; 2];
    for reef in fish.chunks(SHOAL_FISH as usize) {
        let (predator, home) = (reef[reef.len() - 1], simulation.school(reef[0].school)?.home);
        for fish in &reef[..reef.len() - 1] {
            let is_dry = |turn| {
                let point = fish.position.xz() + NEAR * DVec2::from_angle(f64::from(turn) * PI / 4.0);
                simulation.floor_height(point).is_none_or(|floor| floor >= 0.0)
            };
            let at = fish.position - DVec3::new(home.x, 0.0, home.y);
            counts[0] += u32::from((0..8).any(is_dry) || walls.cast_sphere(at, at, NEAR as f32)?.is_some());
            counts[1] += u32::from(fish.position.distance(predator.position) < FEAR_RADIUS.into());
        }
    }
    Ok(counts.map(|count| f64::from(count) / fish.len() as f64))
}
