//! Walls that turn, grow, appear, jump and squeeze, however the host moves them.

use shoaling::glam::{DVec3, Quat, Vec3};
use shoaling::{Fish, Obstacle, School, Simulation, Solid, Species};

use crate::harness::*;
use crate::metrics::*;
use crate::shapes::*;

const HULL: Vec3 = Vec3::new(10.0, 4.0, 2.0);

/// A closed box about its own origin.
fn block(half: Vec3, position: [f64; 3]) -> Solid {
    Solid::new(&Shape::block((-half).into(), half.into()).mesh(), position)
}

fn count_within(block: &Solid, half: Vec3, fish: &[Fish]) -> usize {
    fish.iter().filter(|fish| local(block, fish.position).abs().cmplt(half.as_dvec3()).all()).count()
}

fn posed(solid: &Solid, travel: DVec3, turn: Quat, growth: f32) -> Solid {
    Solid::new(&solid.mesh, solid.position + travel).with_rotation(turn).with_scale([growth; 3])
}

/// Sets the solid anew for each frame of so many steps, with no velocities, and shows `look` the fish after it.
fn play(
    simulation: &mut Simulation,
    seconds: f64,
    steps: u32,
    pose: impl Fn(f64) -> Solid,
    mut look: impl FnMut(&Solid, &[Fish]),
) {
    let frame = f64::from(steps) / simulation.step_rate();
    for number in 1..=(seconds / frame).round() as u32 {
        let solid = pose(f64::from(number) * frame);
        simulation.set_solids(std::slice::from_ref(&solid)).unwrap();
        look(&solid, &simulation.take_steps(steps).fish());
    }
}

#[test]
fn a_hull_that_is_turned_moved_or_grown_by_hand_swallows_no_fish() {
    // Metres and degrees a second, growth a second, steps in a frame, and seconds.
    let cases = [
        (0.0, 5.0, 0.0, 1, 12.0),
        (0.0, 10.0, 0.0, 1, 6.0),
        (0.0, 180.0, 0.0, 1, 2.0),
        (1.0, 0.0, 0.0, 1, 8.0),
        (30.0, 0.0, 0.0, 1, 1.0),
        (30.0, 180.0, 0.0, 4, 1.0),
        (0.0, 0.0, 1.0, 2, 2.0),
    ];
    for (seed, (speed, degrees, growth, steps, seconds)) in seeds().flat_map(|seed| cases.map(|case| (seed, case))) {
        let hull = block(HULL, [0.0, -3.0, 0.0]);
        let mut simulation = among(std::slice::from_ref(&hull), -6.0, 30.0);
        simulation.spawn(School::new(Species::shoal(), 200, [5.0, -4.0], 4.0).with_seed(seed)).unwrap();
        let pose = |time: f64| {
            let turn = Quat::from_rotation_y((degrees * time).to_radians() as f32);
            posed(&hull, DVec3::NEG_Z * speed * time, turn, 1.0 + growth * time as f32)
        };
        play(&mut simulation, seconds, steps, pose, |hull, fish| {
            assert_eq!(count_within(hull, HULL, fish), 0, "{speed} m/s, {degrees} degrees a second, seed {seed}");
        });
    }
}

#[test]
fn fish_make_way_for_a_hull_that_is_set_by_hand_as_for_one_with_velocities() {
    for (velocity, spin) in [(Vec3::NEG_Z * 0.7, Vec3::ZERO), (Vec3::ZERO, Vec3::Y * 0.1)] {
        let [with, without] = [true, false].map(|has_velocities| {
            let hull = block(HULL, [0.0, -3.0, 0.0]);
            let driven = hull.clone().with_velocity(velocity).with_angular_velocity(spin);
            let mut simulation = among(&[if has_velocities { driven } else { hull.clone() }], -6.0, 30.0);
            simulation.spawn(School::new(Species::shoal(), 200, [5.0, -4.0], 4.0)).unwrap();
            let pose = |time| posed(&hull, velocity.as_dvec3() * time, Quat::from_scaled_axis(spin * time as f32), 1.0);
            if has_velocities {
                watch_solids(&mut simulation, 8.0, |_| ());
            } else {
                play(&mut simulation, 8.0, 2, pose, |_, _| ());
            }
            let end = simulation.solids().next().unwrap();
            assert!(
                end.rotation.abs_diff_eq(pose(8.0).rotation, 1e-5) && end.position.distance(pose(8.0).position) < 1e-5
            );
            simulation.take_census().clamps as f64 / (200.0 * 240.0)
        });
        println!("{velocity} and {spin}: {:.3} % clamped, and {:.3} % by hand", 100.0 * with, 100.0 * without);
        assert!(with.max(without) < 0.01);
    }
}

#[test]
fn a_tank_that_is_carried_shaken_or_sent_across_the_map_keeps_its_fish() {
    let half = Vec3::new(2.0, 1.0, 1.5);
    type Way = fn(f64) -> (DVec3, f64);
    let ways: [Way; 4] = [
        |time| (DVec3::X * 1.4 * time, 0.0),
        |time| (DVec3::new(30.0 * time, (3.0 * time).sin(), 0.0), time * std::f64::consts::PI),
        |time| (DVec3::Z * (20.0 * time).sin(), 0.0),
        |time| (DVec3::Z * 500.0 * time.floor(), 2.0 * time.floor()),
    ];
    for (seed, (case, way)) in seeds().flat_map(|seed| (0..).zip(ways).map(move |way| (seed, way))) {
        let tank = block(half, [0.0, -4.0, 0.0]);
        let mut simulation = among(std::slice::from_ref(&tank), -12.0, 60.0);
        simulation.spawn(School::new(Species::shoal(), 60, [0.0, 0.0], 4.0).with_inside(0).with_seed(seed)).unwrap();
        let pose = |time| posed(&tank, way(time).0, Quat::from_rotation_y(way(time).1 as f32), 1.0);
        play(&mut simulation, 3.0, 1 + case % 2, pose, |tank, fish| {
            assert_eq!(count_within(tank, half, fish), 60, "way {case}, seed {seed}");
        });
    }
}

#[test]
fn a_capsule_that_is_swung_by_hand_drives_fish_before_it() {
    let boom = |angle: f64| Obstacle::capsule([0.0, -1.0, 0.0], DVec3::X.rotate_y(angle) * 12.0 - DVec3::Y, 3.0);
    let mut simulation = among(&[], -2.0, 30.0);
    simulation.set_obstacles(&[boom(0.0)]).unwrap();
    simulation.spawn(School::new(Species::shoal(), 60, [5.0, -5.0], 1.5)).unwrap();
    for step in 1..=8 {
        let angle = f64::from(step) * 6f64.to_radians();
        simulation.set_obstacles(&[boom(angle)]).unwrap();
        let ahead = |fish: &Fish| fish.position.rotate_y(-angle).z < -2.7;
        assert_eq!(share(&simulation.take_steps(1).fish(), ahead), 1.0, "at step {step}");
    }
}

#[test]
fn a_crate_that_sinks_to_the_floor_or_rises_through_the_surface_squeezes_fish_out() {
    let half = Vec3::new(4.0, 2.0, 4.0);
    for (seed, (floor, start, speed)) in
        seeds().flat_map(|seed| [(seed, (-5.0, 3.0, -1.0)), (seed, (-12.0, -9.5, 1.0))])
    {
        let mut simulation = among(&[block(half, [0.0, start, 0.0]).with_velocity([0.0, speed, 0.0])], floor, 30.0);
        simulation.spawn(School::new(Species::shoal(), 300, [0.0, 0.0], 3.0).with_seed(seed)).unwrap();
        let mut steps_within = [0; 300];
        for _ in 0..270 {
            let (fish, block) = (simulation.take_steps(1).fish(), simulation.solids().next().unwrap());
            for (fish, steps) in fish.chunks(1).zip(&mut steps_within) {
                *steps = (*steps + 1) * count_within(&block, half, fish);
                assert!(*steps < 3 && (f64::from(floor)..0.0).contains(&fish[0].position.y), "{:?}", fish[0]);
            }
        }
    }
}

#[test]
fn a_solid_that_appears_or_lands_on_fish_awake_or_asleep_traps_none() {
    let half = Vec3::new(3.0, 8.0, 3.0);
    let shape = Shape::block((-half).into(), half.into());
    let mut bottomless = shape.clone();
    bottomless.0.remove(4);
    let shapes = [shape.clone(), shape.inside_out(), bottomless.two_sided()];
    for (shape, case) in shapes.iter().flat_map(|shape| ["appears", "jumps", "asleep"].map(|case| (shape, case))) {
        let [far, near] = [900.0, 0.0].map(|x| posed(&shape.solid(), DVec3::new(x, -4.0, 0.0), Quat::IDENTITY, 1.0));
        let near = Solid::new(&far.mesh, near.position);
        let mut simulation = among(&Vec::from_iter((case == "jumps").then_some(far)), -10.0, 30.0);
        let school = simulation.spawn(School::new(Species::shoal(), 200, [0.0, 0.0], 3.0)).unwrap();
        assert!(count_within(&near, half, &simulation.take_steps(5).fish()) > 100);
        simulation.edit(school, |school| school.asleep = case == "asleep").unwrap();
        simulation.set_solids(std::slice::from_ref(&near)).unwrap();
        simulation
            .take_steps(if case == "asleep" { 30 } else { 0 })
            .edit(school, |school| school.asleep = false)
            .unwrap();
        let fish = simulation.take_steps(3).fish();
        assert_eq!(count_within(&near, half, &fish), 0, "{case}");
        assert!(fish.iter().all(|fish| on_map(fish.position).length() < 6.0), "{case}");
    }
}

#[test]
fn a_snapshot_keeps_what_the_host_is_moving_by_hand() {
    let hull = block(HULL, [0.0, -3.0, 0.0]);
    let pose = |time: f64| posed(&hull, DVec3::NEG_Z * time, Quat::from_rotation_y(0.2 * time as f32), 1.0);
    let mut simulation = among(std::slice::from_ref(&hull), -6.0, 30.0);
    simulation.spawn(School::new(Species::shoal(), 100, [5.0, -4.0], 4.0)).unwrap();
    play(&mut simulation, 2.0, 3, pose, |_, _| ());
    assert_resumes(&mut simulation, open_water(60.0));
    simulation.set_solids(&[block(Vec3::ONE, [5.0, -3.0, -8.0]), pose(3.0).with_angular_velocity(Vec3::Y)]).unwrap();
    simulation.set_obstacles(&[Obstacle::sphere([3.0, -3.0, -8.0], 1.0)]).unwrap();
    assert_resumes(&mut simulation, open_water(60.0));
}

#[test]
fn a_fish_that_is_let_go_above_the_water_falls_into_it() {
    let mut simulation = open_water(60.0);
    let school = simulation.spawn(shoal(1)).unwrap();
    GPU.run(|encoder| simulation.hold_fish(encoder, school, 0, [0.0, 2.0, 0.0])).unwrap();
    GPU.run(|encoder| simulation.take_steps(1).release_fish(encoder, school, 0)).unwrap();
    let height = simulation.run(0.5).fish()[0].position.y;
    assert!((height - (2.0 - 9.81 * 0.25 / 2.0)).abs() < 0.1, "{height}");
    assert!(simulation.film(3.0, 0.5).iter().all(|fish| fish[0].position.y < 0.0));
}
