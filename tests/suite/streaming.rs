//! The floor changes under live fish, and tides come and go.

use shoaling::glam::DVec2;
use shoaling::{FishState, Heightfield, School, Simulation, Species};

use crate::harness::*;

fn world(point: DVec2) -> f64 {
    -4.0 + (0.31 * point.x).sin() * (0.17 * point.y).cos()
}

/// Checks the GPU's floor at these points: a fish that is put under the floor is lifted to its clearance above it.
#[track_caller]
fn assert_gpu_has_the_floor(simulation: &mut Simulation, points: &[DVec2]) {
    // It is so short that no slope lifts it further by its nose.
    let mut species = Species::koi().with_body_length(0.02);
    (species.min_speed, species.max_acceleration) = (0.0, 0.01);
    for point in points {
        let school = simulation.spawn(School::new(species.clone(), 1, *point, 3.0)).unwrap();
        simulation.place_fish(school, &[([point.x, -100.0, point.y], [0.0; 3])]).unwrap();
        let fish = simulation.take_steps(1).fish()[0];
        let floor = f64::from(simulation.floor_height(*point).unwrap());
        assert!((fish.position.y - 0.004 - floor).abs() < 2e-3, "{fish:?} over {floor}");
        simulation.despawn(school).unwrap();
    }
}

#[test]
fn a_sliding_window_asks_only_for_new_samples_and_matches_the_world() {
    let (mut simulation, mut random) = (over(terrain(20.0, 1.0, world), 60.0), Random(1));
    for by in [[3, 0], [0, -7], [-11, 5], [0, 0], [40, 40], [-300, 2], [17, -23]] {
        let mut asked = 0;
        let sample = |point| {
            asked += 1;
            world(point) as f32
        };
        simulation.slide_heightfield(by, sample).unwrap();
        assert_eq!(asked, 41 * 41 - (41 - by[0].abs()).max(0) * (41 - by[1].abs()).max(0));

        let origin = simulation.heightfield().unwrap().origin();
        for sample in (0..41 * 41).map(|index| origin + DVec2::new((index % 41).into(), (index / 41).into())) {
            assert_eq!(simulation.floor_height(sample), Some(world(sample) as f32));
        }
        assert_eq!(simulation.floor_height(origin - 0.01), None);
        let points = Vec::from_iter((0..12).map(|_| origin + 20.0 + on_map(random.in_box([19.9; 3]))));
        assert_gpu_has_the_floor(&mut simulation, &points);
    }
}

#[test]
fn an_updated_rectangle_reaches_the_gpu_even_across_the_seam() {
    let mut simulation = over(terrain(20.0, 1.0, world), 60.0);
    simulation.slide_heightfield([15, 15], |point| world(point) as f32).unwrap();
    simulation.take_steps(1);
    let heights = Vec::from_iter((0..12 * 9).map(|index| -9.0 + 0.02 * index as f32));
    simulation.update_heightfield([20, 22], [12, 9], &heights).unwrap();
    assert_eq!(simulation.floor_height([17.0, 18.0]), Some(heights[14]));
    let points =
        Vec::from_iter((0..30).map(|index| DVec2::new(12.3 + 0.55 * f64::from(index), 14.2 + 0.43 * f64::from(index))));
    assert_gpu_has_the_floor(&mut simulation, &points);
}

#[test]
fn a_heightfield_of_8192_squared_works_on_default_limits() {
    let heights =
        Vec::from_iter((0..8192 * 8192u32).map(|index| -5.0 - (index % 8192 % 3 + index / 8192 % 2) as f32 * 0.2));
    let mut simulation = over(Heightfield::new([8192; 2], 1.0, heights).unwrap(), 60.0);
    assert_gpu_has_the_floor(
        &mut simulation,
        &[[0.5, 0.5], [8190.5, 8190.25], [4000.3, 7000.8], [8189.1, 511.5]].map(DVec2::from),
    );
}

#[test]
fn fish_are_stranded_when_their_water_goes_and_swim_when_it_returns() {
    type Change = fn(&mut Simulation, shoaling::SchoolId, bool);
    let drain: Change = |simulation, school, dry| {
        simulation.edit(school, |school| school.surface = if dry { -9.0 } else { 0.0 }).unwrap()
    };
    let raise: Change = |simulation, _, dry| {
        simulation.update_heightfield([0, 0], [41, 41], &[if dry { 2.0 } else { -4.0 }; 41 * 41]).unwrap()
    };
    let unload: Change = |simulation, _, dry| {
        simulation.slide_heightfield([if dry { 100 } else { -100 }, 0], |point| world(point) as f32).unwrap()
    };
    for change in [drain, raise, unload] {
        let mut simulation = over(terrain(20.0, 1.0, world), 60.0);
        let school = simulation.spawn(shoal(80)).unwrap();
        let before = simulation.take_steps(5).fish();
        change(&mut simulation, school, true);
        for (old, fish) in before.iter().zip(simulation.take_steps(5).fish()) {
            let resting =
                simulation.floor_height(on_map(old.position)).map_or(old.position.y, |floor| f64::from(floor) + 0.06);
            assert!(fish.state == FishState::Stranded && fish.velocity.length() == 0.0);
            assert!(fish.position.distance(old.position.with_y(resting)) < 1e-3);
        }
        assert_eq!(simulation.take_census().schools[0].stranded, 80);

        change(&mut simulation, school, false);
        crate::water::assert_in_water(&simulation.take_steps(1).fish(), simulation.heightfield().unwrap(), 0.0);
    }
}

#[test]
fn fish_follow_a_falling_tide_down_a_beach() {
    let field = terrain(30.0, 1.0, |point| -3.0 + 0.2 * point.x);
    let mut simulation = over(field.clone(), 30.0);
    let school = simulation.spawn(School::new(Species::shoal(), 60, [0.0, 0.0], 14.0)).unwrap();
    for tick in 1..=200 {
        let surface = -0.015 * tick as f32;
        simulation.edit(school, |school| school.surface = surface).unwrap();
        crate::water::assert_in_water(&simulation.take_steps(6).fish(), &field, surface.into());
    }
}
