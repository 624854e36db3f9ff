//! Fish keep to their water: shores, shallows, bars, breakwaters, holes in the data and the map's edge.

use shoaling::glam::{DVec2, DVec3, Vec3};
use shoaling::{Fish, FishState, Heightfield, School, Species, Threat};

use crate::harness::*;
use crate::metrics::*;

#[track_caller]
pub fn assert_in_water(fish: &[Fish], field: &Heightfield, surface: f64) {
    for fish in fish {
        let floor = field.height_at(on_map(fish.position)).unwrap_or_else(|| panic!("{fish:?} is off the map"));
        assert!(fish.position.y > floor.into() && fish.position.y < surface, "{fish:?} over a floor at {floor}");
        assert_eq!(fish.state, FishState::Swimming);
    }
}

/// A bay with a beach to the east, a lumpy floor, an island, a hole in the data, and the map's edge inside the home.
fn bay() -> Heightfield {
    terrain(24.0, 1.0, |point| {
        let island = 11.0 * (-point.distance_squared(DVec2::new(-6.0, 9.0)) / 18.0).exp();
        let floor = -8.0 + 0.55 * (point.x - 2.0).max(0.0) + (0.5 * point.x).sin() * (0.4 * point.y).cos() + island;
        if point.distance(DVec2::new(-8.0, -10.0)) < 3.0 { f64::NAN } else { floor }
    })
}

#[test]
fn a_calm_shoal_steers_clear_of_shores_and_the_clamp_is_rare() {
    for seed in seeds() {
        let (field, mut overlap) = (bay(), 0f64);
        let mut simulation = over(field.clone(), 30.0);
        simulation.spawn(School::new(Species::shoal(), 400, [0.0, 0.0], 26.0).with_seed(seed)).unwrap();
        simulation.watch(90.0, |fish| {
            assert_in_water(fish, &field, 0.0);
            overlap = overlap.max(overlapping(fish, 0.15));
        });
        let census = simulation.take_census();
        let clamped = census.clamps as f64 / (400.0 * census.step as f64);
        println!("bay, seed {seed}: {:.4} % clamped, overlap {overlap:.3}", 100.0 * clamped);
        assert!(clamped < 0.001 && overlap <= 0.01);
    }
}

#[test]
fn a_shoal_that_is_driven_ashore_stays_in_the_water_and_apart() {
    for seed in seeds() {
        let (field, mut overlap) = (bay(), 0f64);
        let mut simulation = over(field.clone(), 60.0);
        simulation.spawn(School::new(Species::shoal(), 400, [6.0, 0.0], 8.0).with_seed(seed)).unwrap();
        let boat = Threat::capsule([-8.0, -2.0, -6.0], [-8.0, -2.0, 6.0], 10.0).with_velocity([3.0, 0.0, 0.0]);
        simulation.set_threats(&[boat]).unwrap();
        simulation.watch(12.0, |fish| {
            assert_in_water(fish, &field, 0.0);
            overlap = overlap.max(overlapping(fish, 0.15));
        });
        println!("driven ashore, seed {seed}: overlap {overlap:.3}");
        assert!(overlap <= 0.01);
    }
}

#[test]
fn fish_keep_their_depth_band_over_a_changing_floor() {
    let field = terrain(40.0, 2.0, |point| -7.0 + 3.0 * (0.2 * point.x).sin() * (0.15 * point.y).cos());
    let mut simulation = over(field.clone(), 30.0);
    simulation.spawn(School::new(Species::shoal(), 200, [0.0, 0.0], 20.0)).unwrap();
    let in_band = |fish: &Fish| {
        let above_floor = fish.position.y - f64::from(field.height_at(on_map(fish.position)).unwrap());
        (-6.3..-0.7).contains(&fish.position.y) && above_floor > 0.4
    };
    let kept = mean(simulation.run(10.0).film(50.0, 1.0).iter().map(|fish| share(fish, in_band)));
    assert!(kept > 0.97, "{kept}");
}

#[test]
fn a_deep_band_is_kept_and_one_below_the_floor_follows_it() {
    // The bands are in body lengths of 0.3 m, and `shallows` keeps fish 1.2 m off the floor.
    for (band, heights) in [((55.0, 65.0), -19.5..-16.5), ((200.0, 210.0), -23.8..-20.8)] {
        let mut simulation = open_water(30.0);
        simulation.set_floor(-25.0).unwrap();
        let mut species = Species::shoal();
        (species.depth_min, species.depth_max) = band;
        simulation.spawn(School::new(species, 100, [0.0, 0.0], 18.0)).unwrap();
        for fish in simulation.film(20.0, 1.0) {
            let height = mean(fish.iter().map(|fish| fish.position.y));
            assert!(heights.contains(&height), "{band:?}: at {height}");
        }
    }
}

#[test]
fn no_chased_fish_crosses_a_bar_one_cell_wide() {
    // One row of samples stands just clear of the water, along an axis or corner to corner; or one has no data.
    for (across, top) in [(DVec2::X, 0.05), (DVec2::ONE, 4.0), (DVec2::X, f64::NAN)] {
        let field = terrain(30.0, 0.25, |point| if point.dot(across).abs() < 0.1 { top } else { -3.0 });
        let mut simulation = over(field.clone(), 15.0);
        let mut species = Species::shoal();
        (species.max_speed, species.max_acceleration, species.fear, species.avoidance) = (34.0, 300.0, 400.0, 0.0);
        let school = simulation.spawn(School::new(species, 20, [-10.0, -10.0], 5.0)).unwrap();
        let toward = DVec3::new(across.x, 0.0, across.y).normalize();
        let start =
            |id: u32| DVec3::new(0.0, -1.0, 0.0) - 3.0 * toward + toward.cross(DVec3::Y) * (0.4 * f64::from(id) - 4.0);
        simulation.place_fish(school, &Vec::from_iter((0..20).map(|id| (start(id), 10.0 * toward.as_vec3())))).unwrap();
        simulation.set_threats(&[Threat::sphere(start(10) - 5.0 * toward, 25.0)]).unwrap();
        simulation.watch(4.0, |fish| {
            assert_in_water(fish, &field, 0.0);
            assert!(fish.iter().all(|fish| on_map(fish.position).dot(across) < 0.0));
        });
        assert!(simulation.take_census().clamps > 20, "the fish did reach the bar");
    }
}

#[test]
fn no_koi_gets_stuck_in_a_pond_with_corners_and_a_dead_end() {
    for seed in seeds() {
        let is_wet =
            |point: DVec2| point.abs().max_element() < 3.1 || (point.x > 0.0 && point.x < 7.0 && point.y.abs() < 0.8);
        let field = terrain(10.0, 0.25, |point| if is_wet(point) { -1.2 } else { 0.5 });
        let mut simulation = over(field.clone(), 30.0);
        simulation.spawn(School::new(Species::koi(), 8, [0.0, 0.0], 12.0).with_seed(seed)).unwrap();
        let film = simulation.film(150.0, 1.0);
        film.iter().for_each(|fish| assert_in_water(fish, &field, 0.0));
        for (id, stretch) in (0..8).flat_map(|id| film.chunks(15).map(move |stretch| (id, stretch))) {
            let reach =
                stretch.iter().map(|fish| fish[id].position.distance(stretch[0][id].position)).fold(0.0, f64::max);
            assert!(reach > 0.5, "seed {seed}: koi {id} stayed within {reach} m of {}", stretch[0][id].position);
        }
        let census = simulation.take_census();
        println!("pond, seed {seed}: {} clamps in {} fish-steps", census.clamps, 8 * census.step);
        // A nose or a tail that brushes a bank counts, as it does when a koi turns round in the dead end.
        assert!((census.clamps as f64) < 0.004 * 8.0 * census.step as f64);
    }
}

#[test]
fn two_ponds_side_by_side_never_flock_together() {
    let field = terrain(8.0, 0.25, |point| match point.x {
        x if x.abs() < 0.2 => 3.0,
        x if x < 0.0 => -2.0,
        _ => -0.5,
    });
    let run = |with_neighbour: bool| {
        let mut simulation = over(field.clone(), 30.0);
        let lower = simulation.spawn(School::new(Species::koi(), 6, [-3.5, 0.0], 3.0)).unwrap();
        if with_neighbour {
            simulation.spawn(School::new(Species::koi(), 6, [3.5, 0.0], 3.0).with_surface(2.0)).unwrap();
        }
        let fish = simulation.run(40.0).fish();
        assert!(fish.iter().all(|fish| (fish.school == lower) == (fish.position.x < 0.0 && fish.position.y < 0.0)));
        bits(&fish[..6])
    };
    assert_eq!(run(true), run(false));
}

#[test]
fn a_current_carries_fish() {
    let travel = |current: Vec3| {
        let mut simulation = open_water(60.0);
        let school = simulation.spawn(School::new(steady(Species::shoal()), 50, [0.0, 0.0], 15.0)).unwrap();
        simulation.edit(school, |school| school.current = current).unwrap();
        centre(&simulation.run(2.0).fish())
    };
    let drift = travel(Vec3::new(0.5, 0.0, -0.25)) - travel(Vec3::ZERO);
    assert!(drift.distance(DVec3::new(1.0, 0.0, -0.5)) < 0.02, "{drift}");
}

#[test]
fn a_school_spawns_in_the_water_at_its_home_and_not_in_a_lake_beside_it() {
    let mut simulation =
        over(terrain(40.0, 0.5, |point| if point.length() < 2.0 || point.length() > 5.0 { -2.0 } else { 1.0 }), 60.0);
    for seed in 0..40 {
        let radius = [40.0, 4000.0][seed as usize % 2];
        simulation.spawn(School::new(Species::koi(), 3, [0.0, 0.0], radius).with_seed(seed)).unwrap();
    }
    assert!(simulation.fish().iter().all(|fish| on_map(fish.position).length() < 2.5));
}
