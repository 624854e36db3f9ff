//! Different numbers make different fish.

use std::collections::HashSet;

use shoaling::glam::DVec3;
use shoaling::{School, Species, Threat};

use crate::harness::*;
use crate::metrics::*;

#[test]
fn a_bait_ball_mills() {
    for seed in seeds() {
        let mut simulation = open_water(30.0);
        simulation.spawn(School::new(Species::bait_ball(), 500, [0.0, 0.0], 15.0).with_seed(seed)).unwrap();
        let film = simulation.run(30.0).film(20.0, 0.5);
        let order = median(film.iter().map(|fish| polarisation(fish)));
        let spin = median(film.iter().map(|fish| angular_momentum(fish)));
        let gap = film.iter().map(|fish| least_gap(fish, 0.3)).fold(0.3, f64::min) / 0.3;
        let census = simulation.take_census();
        println!(
            "mill, seed {seed}: polarisation {order:.2}, spin {spin:.2}, gap {gap:.2} BL, {:.0} neighbours",
            census.schools[0].mean_neighbours
        );
        assert!(order < 0.35 && spin > 0.65 && gap >= 0.5 && census.sampled_fish == 0);
    }
}

#[test]
fn a_lone_fish_roams_all_its_water_in_smooth_curves() {
    for (species, radius) in [(Species::koi(), 5.0), (Species::cruiser(), 25.0)] {
        // Fish too far apart to meet: each is one seed.
        let mut simulation = open_water(15.0);
        let home = |index: usize| DVec3::new(1000.0 * index as f64, 0.0, 0.0);
        for index in 0..8 * seeds().count() {
            simulation.spawn(School::new(species.clone(), 1, on_map(home(index)), radius as f32)).unwrap();
        }
        let film = simulation.film(900.0, 1.0);
        for index in 0..film[0].len() {
            let track = Vec::from_iter(film.iter().map(|fish| on_map(fish[index].position - home(index)) / radius));
            // Twelve patches: four quarters of three rings.
            let patches: HashSet<_> =
                track.iter().map(|at| (at.x > 0.0, at.y > 0.0, ((3.0 * at.length()) as u32).min(2))).collect();
            let at_edge = mean(track.iter().map(|at| f64::from(at.length() > 0.85)));
            let farthest = track.iter().map(|at| at.length()).fold(0.0, f64::max);
            let turn_rate =
                mean(film.windows(2).flat_map(|pair| turns(&pair[0][index..=index], &pair[1][index..=index])));
            let report = format!(
                "fish {index} of radius {radius}: {} patches, {at_edge:.2} at the edge, \
                 {farthest:.2} radii, {turn_rate:.0}°/s",
                patches.len()
            );
            assert!(
                patches.len() >= 11 && at_edge < 0.45 && farthest < 1.5 && (2.0..30.0).contains(&turn_rate),
                "{report}"
            );
        }
    }
}

#[test]
fn koi_are_slow_loose_and_varied() {
    let mut simulation = open_water(30.0);
    simulation.spawn(School::new(Species::koi(), 20, [0.0, 0.0], 6.0)).unwrap();
    let film = simulation.run(30.0).film(60.0, 1.0);
    let speeds = Vec::from_iter((0..20).map(|id| mean(film.iter().map(|fish| fish[id].velocity.length().into()))));
    let (slowest, fastest) =
        speeds.iter().fold((f64::MAX, 0f64), |(low, high), speed| (low.min(*speed), high.max(*speed)));
    let order = median(film.iter().map(|fish| polarisation(fish)));
    assert!(
        fastest < 0.45 && fastest > 1.2 * slowest && order < 0.7,
        "{slowest} to {fastest} m/s, polarisation {order}"
    );
    assert!(film.iter().all(|fish| least_gap(fish, 0.5) >= 0.25));
}

#[test]
fn turn_rate_pitch_and_speed_are_limited_even_in_a_panic() {
    let mut simulation = open_water(60.0);
    let mut species = Species::shoal();
    (species.turn_rate, species.max_pitch) = (90.0, 20.0);
    simulation.spawn(School::new(species, 200, [0.0, 0.0], 15.0)).unwrap();
    let mut before = simulation.fish();
    simulation.set_threats(&[Threat::sphere(centre(&before), 6.0).with_strength(5.0)]).unwrap();
    let (mut yaw, mut pitch, mut speed) = (0f32, 0f32, 0f32);
    simulation.watch(2.0, |fish| {
        for (old, new) in before.iter().zip(fish) {
            let [from, to] = [old, new].map(|fish| on_map(fish.velocity.as_dvec3()));
            yaw = yaw.max(from.perp_dot(to).atan2(from.dot(to)).abs().to_degrees() as f32 * 60.0);
            pitch = pitch.max(new.velocity.normalize().y.abs().asin().to_degrees());
            speed = speed.max(new.velocity.length());
        }
        before = fish.to_vec();
    });
    assert!(
        (yaw - 90.0).abs() < 0.1 && (pitch - 20.0).abs() < 0.01 && (speed - 3.9).abs() < 1e-3,
        "{yaw} {pitch} {speed}"
    );
}

#[test]
fn body_length_rescales_a_preset_and_it_still_schools() {
    for scale in [0.1f32, 8.0] {
        let mut simulation = open_water(30.0);
        simulation.set_floor(-12.0 * scale).unwrap();
        simulation
            .spawn(School::new(Species::shoal().with_body_length(0.3 * scale), 300, [0.0, 0.0], 15.0 * scale))
            .unwrap();
        let (film, body) = (simulation.run(10.0).film(15.0, 0.5), f64::from(0.3 * scale));
        assert!(median(film.iter().map(|fish| polarisation(fish))) >= 0.8);
        assert!(film.iter().all(|fish| least_gap(fish, body) >= 0.5 * body && largest_group(fish, 5.0 * body) >= 0.9));
        assert!((mean_speed(&film[0]) / body - 4.0).abs() < 0.6);
    }
}

#[test]
fn a_live_school_takes_new_numbers_and_radii() {
    let mut simulation = open_water(30.0);
    let school = simulation.spawn(shoal(200)).unwrap();
    let spread = deviations(&simulation.run(5.0).fish()).element_sum();
    let widen = |school: &mut School| {
        (school.species.perception_radius, school.species.separation_radius, school.species.cruise_speed) =
            (9.0, 4.4, 2.0);
    };
    simulation.edit(school, widen).unwrap();
    let before = simulation.run(10.0).fish();
    assert!(deviations(&before).element_sum() > 1.4 * spread && mean_speed(&before) < 0.9);

    let counted = simulation.take_steps(1).take_census().schools[0].mean_neighbours;
    assert_eq!((counted * 200.0).round() as usize, 2 * close_pairs(&before, 2.7).len());
}
