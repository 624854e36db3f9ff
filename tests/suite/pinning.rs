//! No fish is pinned against a wall, and no solid draws fish to it.

use std::collections::HashSet;

use shoaling::glam::{DVec2, DVec3, Vec3};
use shoaling::{Fish, Obstacle, School, Species, Threat};

use crate::harness::*;
use crate::metrics::*;
use crate::shapes::longest_stay;

/// Koi in the corner of a square basin, filmed ten times a second from when a threat or a lure comes.
fn in_a_basin(threat: Threat, seed: u64) -> Vec<Vec<Fish>> {
    let basin = terrain(10.25, 0.25, |point| if point.abs().max_element() > 10.1 { 1.0 } else { -4.0 });
    let mut simulation = over(basin.with_origin([0.0, 0.0]).unwrap(), 60.0);
    simulation.spawn(School::new(Species::koi(), 12, [2.0, 2.0], 2.0).with_seed(seed)).unwrap();
    simulation.run(5.0).set_threats(&[threat]).unwrap();
    simulation.film(45.0, 0.1)
}

#[test]
fn koi_that_are_driven_into_a_corner_slide_out_along_the_wall() {
    for seed in seeds().chain(101..105) {
        let stay = longest_stay(&in_a_basin(Threat::sphere([4.0, -1.0, 4.0], 8.0), seed));
        println!("cornered, seed {seed}: {} s", stay as f64 / 10.0);
        assert!(stay <= 40);
    }
}

#[test]
fn koi_patrol_a_wall_that_has_a_lure_beyond_it() {
    for seed in seeds().chain([101]) {
        let film = in_a_basin(Threat::sphere([-1.5, -1.0, 3.0], 8.0).with_strength(-2.0), seed);
        let later = || film[150..].iter().flatten();
        let near = mean(later().map(|fish| f64::from(fish.position.x < 2.0)));
        let pressing = mean(later().map(|fish| f64::from(fish.position.x < 0.5 && fish.velocity.normalize().x < -0.7)));
        println!("lure, seed {seed}: {near:.2} near, {pressing:.3} pressing, longest stay {}", longest_stay(&film));
        // The lure is near enough for a koi to slow and nose toward it, for up to 4.1 s in eight seeds.
        assert!(near > 0.7 && pressing < 0.02 && longest_stay(&film) <= 50);
    }
}

#[test]
fn koi_that_face_the_bank_of_a_narrow_channel_turn_from_it() {
    for (seed, bank) in seeds().flat_map(|seed| [0.5, 0.75, 1.0].map(|bank| (seed, bank))) {
        let mut simulation = over(terrain(64.0, 0.25, |point| if point.y.abs() <= bank { -1.2 } else { 0.5 }), 30.0);
        let school = simulation.spawn(School::new(Species::koi(), 30, [0.0, 0.0], 63.0).with_seed(seed)).unwrap();
        let mut random = Random(seed);
        let nose_on = |id: u32| {
            let place = DVec3::new(4.0 * f64::from(id) - 58.0, -0.5, bank - random.between(0.2, 0.5));
            (place, Vec3::new(random.between(-0.02, 0.02) as f32, 0.0, 0.05))
        };
        simulation.place_fish(school, &Vec::from_iter((0..30).map(nose_on))).unwrap();
        let stay = longest_stay(&simulation.film(15.0, 0.1));
        println!("channel to {bank} m, seed {seed}: {} s", stay as f64 / 10.0);
        assert!(stay <= 50);
    }
}

#[test]
fn a_sphere_that_passes_far_from_a_bait_ball_does_nothing_to_it() {
    let passing = Obstacle::sphere([-20.0, -4.0, 8.0], 0.4).with_velocity([5.0, 0.0, 0.0]);
    let [alone, passed] = [vec![], vec![passing]].map(|obstacles| {
        let mut simulation = open_water(30.0);
        simulation.spawn(School::new(Species::bait_ball(), 800, [0.0, 0.0], 15.0)).unwrap();
        simulation.run(10.0).set_obstacles(&obstacles).unwrap();
        bits(&simulation.run(8.0).fish())
    });
    assert!(alone == passed);
}

#[test]
fn a_shoal_roams_its_whole_home_though_a_tunnel_of_capsules_stands_in_it() {
    let tunnel = Vec::from_iter((0..23).map(|rod| {
        let across = DVec2::from_angle(std::f64::consts::TAU * f64::from(rod) / 23.0) * 2.0;
        let at = DVec3::new(0.0, across.x - 3.5, across.y);
        Obstacle::capsule(at.with_x(-4.0), at.with_x(4.0), 0.3)
    }));
    for seed in seeds() {
        let mut simulation = open_water(30.0);
        simulation.set_obstacles(&tunnel).unwrap();
        simulation.spawn(shoal(150).with_seed(seed)).unwrap();
        let film = simulation.film(180.0, 1.0);
        let far =
            Vec::from_iter(film.iter().flatten().map(|fish| on_map(fish.position)).filter(|at| at.length() > 9.0));
        let quarters: HashSet<_> = far.iter().map(|at| (at.x > 0.0, at.y > 0.0)).collect();
        println!("tunnel, seed {seed}: {:.2} of the time far from it", far.len() as f64 / 27_000.0);
        assert!(quarters.len() == 4 && far.len() > 27_000 / 4);
    }
}

#[test]
fn a_school_that_cannot_pitch_is_flat() {
    let (mut simulation, mut species) = (open_water(30.0), Species::shoal());
    species.max_pitch = 0.0;
    simulation.spawn(School::new(species, 200, [0.0, 0.0], 15.0)).unwrap();
    let start = simulation.fish();
    simulation.set_threats(&[Threat::sphere(centre(&start) - DVec3::Y, 4.0)]).unwrap();
    let fish = simulation.run(1.0).fish();
    assert!(fish.iter().all(|fish| fish.position.y == start[0].position.y) && mean_speed(&fish) > 1.2);
}
