//! Calm fish keep to their home, and find their way to it, whatever walls run through it or stand before it.

use shoaling::glam::DVec2;
use shoaling::{Fish, Obstacle, School, Simulation, Species};

use crate::harness::*;
use crate::metrics::*;
use crate::water::assert_in_water;

/// Spawns shoal fish at the origin, and then koi, and watches each reach the edge of its home a few times.
fn assert_stays_home(world: impl Fn() -> Simulation, case: &str) {
    let schools = [(Species::shoal(), 120, 12.0, 50.0), (Species::koi(), 12, 7.0, 90.0)];
    let mut all_stay = true;
    for (seed, (species, count, radius, seconds)) in
        seeds().chain([100]).flat_map(|seed| schools.clone().map(|school| (seed, school)))
    {
        let (mut simulation, cruise) = (world(), f64::from(species.cruise_speed * species.body_length));
        simulation.spawn(School::new(species, count, [0.0, 0.0], radius as f32).with_seed(seed)).unwrap();
        let film = simulation.run(10.0).film(seconds, 0.2);
        let farthest = film.iter().flatten().map(|fish| on_map(fish.position).length() / radius).fold(0.0, f64::max);
        // Over two seconds, since the bursts of a dozen fish can fall together.
        let speeds = film.chunks_exact(10).map(|frames| mean_speed(&frames.concat()) / cruise);
        let speed = speeds.fold(0.0, f64::max);
        let overlap = film.iter().map(|fish| overlapping(fish, 0.15)).fold(0.0, f64::max);
        let clamped = simulation.take_census().clamps as f64 / (f64::from(count) * simulation.steps() as f64);
        println!(
            "{count} {case}, seed {seed}: {farthest:.2} radii, speed ×{speed:.2}, overlap {overlap:.3}, {:.4} % clamped",
            100.0 * clamped
        );
        // A nose or a tail that brushes a bank counts as a clamp, and koi that turn round in the channel do that in up
        // to 0.2 % of their steps.
        all_stay &= (0.9..1.5).contains(&farthest) && speed < 1.5 && overlap <= 0.01 && clamped < 0.004;
    }
    assert!(all_stay, "{case}");
}

#[test]
fn a_shoal_turns_back_in_a_channel_and_along_a_coast_that_its_home_is_behind() {
    type Floor = fn(DVec2) -> f64;
    let floors: [(&str, Floor); 3] = [
        ("a channel 3 m wide", |point| if point.y.abs() <= 1.0 { -3.0 } else { 2.0 }),
        ("a winding river", |point| (2.0 * (point.y - 4.0 * (point.x / 4.0).sin()).abs() - 6.0).clamp(-3.0, 2.0)),
        ("a coast", |point| (0.8 * (4.0 - point.y)).clamp(-6.0, 3.0)),
    ];
    for (case, floor) in floors {
        assert_stays_home(|| over(terrain(60.0, 1.0, floor), 30.0), case);
    }
}

#[test]
fn a_shoal_neither_races_along_a_long_obstacle_nor_follows_it_from_home() {
    let rod = |y: f64, z: f64, radius| Obstacle::capsule([-100.0, y, z], [100.0, y, z], radius);
    let nets = (0..7).flat_map(|layer| [-2.5, 2.5].map(|z| rod(-0.7 * f64::from(layer), z, 0.5)));
    let cases = [("between two nets", nets.collect()), ("a hull over the home", vec![rod(-1.5, 0.0, 3.0)])];
    for (case, obstacles) in &cases {
        let world = || {
            let mut simulation = open_water(30.0);
            simulation.set_floor(-4.0).unwrap();
            simulation.set_obstacles(obstacles).unwrap();
            simulation
        };
        assert_stays_home(world, case);
    }
}

/// Spawns a shoal 10 m before a wall along z, and moves its home to 10 m behind it.
fn assert_goes_round(wall: impl Fn() -> Simulation, check: impl Fn(&[Fish])) {
    // The wider home reaches to within 2 m of the wall.
    for (seed, radius) in seeds().flat_map(|seed| [(seed, 6.0), (seed, 8.0)]) {
        let mut simulation = wall();
        let school = School::new(Species::shoal(), 100, [-10.0, 0.0], radius).with_seed(seed);
        let school = simulation.spawn(school).unwrap();
        simulation.edit(school, |school| school.home.x = 10.0).unwrap();
        let film = simulation.film(75.0, 1.0);
        film.iter().for_each(|fish| check(fish));
        let from_home = |fish: &Fish| on_map(fish.position).distance(DVec2::new(10.0, 0.0));
        let within = |fish: &[Fish], radii: f64| {
            share(fish, |fish| fish.position.x > 0.0 && from_home(fish) < radii * f64::from(radius))
        };
        // The school is as long as its home is wide, so some of it swings out each time that it turns at the edge.
        let home = film[70..].iter().map(|fish| within(fish, 1.5)).fold(0.0, f64::max);
        let near = within(&film[74], 2.0);
        assert!(home == 1.0 && near == 1.0, "seed {seed}, radius {radius}: {home} came home, and {near} are near it");
    }
}

#[test]
fn fish_find_their_way_round_a_breakwater_to_their_home() {
    let field = terrain(50.0, 1.0, |point| if point.x.abs() < 0.5 && point.y.abs() < 15.0 { 2.0 } else { -6.0 });
    assert_goes_round(|| over(field.clone(), 30.0), |fish| assert_in_water(fish, &field, 0.0));
}

#[test]
fn fish_find_their_way_round_a_moored_hull_to_their_home() {
    let hull = || {
        let mut simulation = open_water(30.0);
        simulation.set_floor(-3.0).unwrap();
        simulation.set_obstacles(&[Obstacle::capsule([0.0, -1.5, -14.0], [0.0, -1.5, 14.0], 1.6)]).unwrap();
        simulation
    };
    assert_goes_round(hull, |fish| assert!(overlapping(fish, 0.15) <= 0.01));
}
