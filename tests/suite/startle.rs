//! A startle spreads, a school opens round a threat, and a predator hunts.

use shoaling::glam::{DVec3, Vec3};
use shoaling::{Fish, School, Simulation, Species, Threat};

use crate::harness::*;
use crate::metrics::*;

fn formed(species: Species, count: u32, seed: u64) -> (Simulation, Vec<Fish>, DVec3) {
    let mut simulation = open_water(30.0);
    simulation.spawn(School::new(species, count, [0.0, 0.0], 200.0).with_seed(seed)).unwrap();
    let fish = simulation.run(10.0).fish();
    let course = fish.iter().map(|fish| fish.velocity.as_dvec3().with_y(0.0)).sum::<DVec3>().normalize();
    (simulation, fish, course)
}

#[test]
fn a_startle_at_the_flank_crosses_the_school_and_dies_out() {
    for seed in seeds() {
        let (mut simulation, calm, course) = formed(Species::shoal(), 3000, seed);
        let (middle, side) = (centre(&calm), course.cross(DVec3::Y));
        let abeam = calm.iter().filter(|fish| (fish.position - middle).reject_from(side).length() < 1.0);
        let at = middle + side * abeam.map(|fish| (fish.position - middle).dot(side)).fold(0.0, f64::max);
        let shells = [3.0, 6.5].map(|metres| {
            Vec::from_iter((0..3000).filter(|id| (calm[*id].position.distance(at) - metres).abs() < 0.5))
        });
        let speeds = |fish: &[Fish]| {
            shells.each_ref().map(|ids| mean(ids.iter().map(|id| f64::from(fish[*id].velocity.length()))))
        };

        simulation.set_threats(&[Threat::sphere(at, 1.5)]).unwrap();
        let mut film = simulation.film(0.5, 1.0 / 30.0);
        simulation.set_threats(&[]).unwrap();
        film.extend(simulation.film(2.0, 1.0 / 30.0));
        let gain = |shell: usize, fish: &[Fish]| speeds(fish)[shell] / speeds(&calm)[shell];
        let reached =
            [(0, 1.5), (1, 4.0 / 3.0)].map(|(shell, least)| film.iter().position(|fish| gain(shell, fish) >= least));
        let most = [0, 1].map(|shell| film.iter().map(|fish| gain(shell, fish)).fold(0.0, f64::max));
        let later = simulation.run(9.5).fish();
        let after = mean_speed(&later) / mean_speed(&calm);
        println!("startle, seed {seed}: ×{most:.2?}, reached at steps {reached:?}; then ×{after:.2}");
        assert!(matches!(reached, [Some(near), Some(far)] if near < far));
        assert!(film[20].iter().any(|fish| fish.startle > 0.4) && later.iter().all(|fish| fish.startle == 0.0));
        assert!((0.9..1.1).contains(&after));
    }
}

#[test]
fn a_startle_never_feeds_on_itself_at_any_step_rate() {
    for step_rate in [5.0, 60.0, 1000.0] {
        let (mut simulation, mut species) = (open_water(step_rate), Species::bait_ball());
        species.contagion = 0.95;
        simulation.spawn(School::new(species, 100, [0.0, 0.0], 5.0)).unwrap();
        let at = centre(&simulation.fish());
        simulation.set_threats(&[Threat::sphere(at, 20.0).with_strength(0.1)]).unwrap();
        simulation.run(0.6).set_threats(&[]).unwrap();
        let highest = |fish: &Vec<Fish>| fish.iter().map(|fish| fish.startle).fold(0.0, f32::max);
        let levels = Vec::from_iter([simulation.fish()].iter().chain(&simulation.film(8.0, 0.2)).map(highest));
        assert!(levels[0] > 0.9 && levels.is_sorted_by(|a, b| a >= b) && levels[40] == 0.0, "{step_rate}: {levels:?}");
    }
}

/// A threat overtakes a school from behind. Gives the shares that it leaves to its left and to its right, the share
/// that it drives before it, and the share that is one group some seconds later.
fn overtake(seed: u64) -> [f64; 4] {
    let mut species = Species::herring();
    // It holds its course, so that the threat goes through its middle.
    (species.meander, species.rise, species.wander) = (0.0, 0.0, 0.0);
    let (mut simulation, calm, course) = formed(species, 2000, seed);
    let start = centre(&calm) - 4.0 * course;
    simulation.set_threats(&[Threat::sphere(start, 1.5).with_velocity(3.0 * course.as_vec3())]).unwrap();
    let (mut sides, mut ahead) = (vec![0.0; 2000], 0.0);
    for step in 1..=150 {
        let (fish, at) = (simulation.take_steps(1).fish(), start + course * f64::from(step) / 10.0);
        let is_ahead = |fish: &Fish| (fish.position - at).dot(course) > 0.0;
        for fish in fish.iter().filter(|fish| is_ahead(fish)) {
            sides[fish.id as usize] = course.cross(fish.position - at).y.signum();
        }
        ahead = share(&fish, is_ahead);
    }
    let left = mean(sides.iter().map(|side| side.max(0.0)));
    [left, 1.0 - left, ahead, largest_group(&simulation.run(12.0).fish(), 0.75)]
}

#[test]
fn a_school_streams_past_a_moving_threat_on_both_sides_and_closes_behind_it() {
    for seed in seeds() {
        let [left, right, ahead, together] = overtake(seed);
        println!("fountain, seed {seed}: {left:.2} left, {right:.2} right, {ahead:.2} ahead, {together:.2} together");
        assert!(left.min(right) > 0.1 && ahead < 0.02 && together > 0.95);
    }
}

#[test]
fn a_threat_at_rest_pushes_directly_away_and_a_moving_one_toward_its_tail() {
    let push = |velocity: Vec3| {
        let (mut simulation, mut species) = (open_water(60.0), steady(Species::shoal()));
        (species.fountain, species.wander, species.pace, species.wariness) = (75.0, 0.0, 0.0, 0.0);
        let school = simulation.spawn(School::new(species, 1, [0.0, 0.0], 50.0)).unwrap();
        simulation.place_fish(school, &[([0.0, -3.0, 4.0], Vec3::Z)]).unwrap();
        simulation.set_threats(&[Threat::sphere([0.0, -3.0, 0.0], 5.0).with_velocity(velocity)]).unwrap();
        (simulation.take_steps(1).fish()[0].velocity - Vec3::Z).normalize()
    };
    assert!(push(Vec3::ZERO).distance(Vec3::Z) < 1e-3);
    assert!(push(Vec3::X).distance(Vec3::new(-0.866, 0.0, 0.5)) < 0.03);
}

/// The passes that a cruiser makes through a school in two minutes, its top speed, and the share that it is fast.
fn prowl(hunt: f32, prey_home: f64, seed: u64) -> [f64; 3] {
    let (mut simulation, mut species) = (open_water(30.0), Species::cruiser());
    species.hunt = hunt;
    simulation.spawn(School::new(species, 1, [0.0, 0.0], 14.0).with_fear_radius(3.0).with_seed(seed)).unwrap();
    simulation.spawn(School::new(Species::bait_ball(), 200, [prey_home, 0.0], 5.0)).unwrap();
    let film = simulation.film(120.0, 0.5);
    let speeds = || film.iter().map(|fish| mean_speed(&fish[..1]));
    let is_in_it = |fish: &[Fish]| fish[0].position.distance(centre(&fish[1..])) < 2.5;
    let passes = film.windows(2).filter(|pair| is_in_it(&pair[1]) && !is_in_it(&pair[0])).count();
    [passes as f64, speeds().fold(0.0, f64::max), mean(speeds().map(|speed| f64::from(speed > 2.2)))]
}

#[test]
fn a_predator_stalks_and_rushes_only_the_prey_that_it_can_sense() {
    for seed in seeds() {
        let hunt = Species::cruiser().hunt;
        let [idle, hunting, too_far] =
            [(0.0, 4.0), (hunt, 4.0), (hunt, 40.0)].map(|(hunt, home)| prowl(hunt, home, seed));
        println!("hunt, seed {seed}: idle {idle:.2?}, hunting {hunting:.2?}");
        assert!(hunting[0] >= 8.0 && hunting[0] > 1.5 * idle[0] && hunting[1] > 3.0 && hunting[2] < 0.4);
        assert!(idle[1] < 2.2 && too_far[1] < 2.2);
    }
}
