//! Schools that are far from every viewpoint take fewer steps, and are none the worse for it.

use std::f32::consts::TAU;

use shoaling::glam::{DVec2, DVec3, Quat, Vec3};
use shoaling::{
    Arrival, EventKind, Fish, FishState, Instances, Obstacle, Path, School, SchoolId, Simulation, Species, Threat,
    View, Viewpoint, limits,
};

use crate::harness::*;
use crate::instances::batches;
use crate::metrics::*;
use crate::shapes::*;

/// Sees the origin from so far along z, with the full rate within 100 m and sleep beyond 2 km.
fn look_from(simulation: &mut Simulation, metres: f64) {
    simulation.set_viewpoints(&[Viewpoint::new([0.0, -3.0, metres], 100.0).with_sleep_beyond(2000.0)]).unwrap();
}

fn seen_from(metres: f64, schools: impl IntoIterator<Item = School>) -> (Simulation, Vec<SchoolId>) {
    let mut simulation = open_water(60.0);
    look_from(&mut simulation, metres);
    let ids = schools.into_iter().map(|school| simulation.spawn(school).unwrap()).collect();
    (simulation, ids)
}

fn small(species: Species, home: [f64; 2]) -> School {
    School::new(species, 20, home, 5.0)
}

fn of(fish: &[Fish], school: SchoolId) -> Vec<Fish> {
    fish.iter().filter(|fish| fish.school == school).copied().collect()
}

/// For each school, a bit for each of the next 16 steps that it takes, once all have found their turns.
fn steps_taken(simulation: &mut Simulation, schools: &[SchoolId]) -> Vec<u16> {
    let (mut before, mut taken) = (simulation.take_steps(10).fish(), vec![0; schools.len()]);
    for step in 0..16 {
        let after = simulation.take_steps(1).fish();
        for (taken, school) in taken.iter_mut().zip(schools) {
            *taken |= u16::from(of(&before, *school) != of(&after, *school)) << step;
        }
        before = after;
    }
    taken
}

fn counts(taken: &[u16]) -> Vec<u32> {
    taken.iter().map(|steps| steps.count_ones()).collect()
}

#[test]
fn the_rate_halves_with_each_doubling_of_the_distance_from_the_nearest_viewpoint() {
    let homes = [80.0, 150.0, 300.0, 600.0, 1900.0, 2100.0, -5000.0];
    let (mut simulation, schools) = seen_from(0.0, homes.map(|x| small(Species::shoal(), [x, 0.0])));
    assert_eq!(counts(&steps_taken(&mut simulation, &schools)), [16, 8, 4, 2, 2, 0, 0]);

    let viewpoints = [Viewpoint::new([2100.0, 0.0, 0.0], 10.0), Viewpoint::new([-5000.0, 0.0, 150.0], 100.0)];
    simulation.set_viewpoints(&viewpoints).unwrap();
    assert_eq!(counts(&steps_taken(&mut simulation, &schools)), [2, 2, 2, 2, 2, 16, 8]);

    simulation.set_viewpoints(&[]).unwrap();
    assert_eq!(counts(&steps_taken(&mut simulation, &schools)), [16; 7]);
}

#[test]
fn a_species_leaps_no_longer_than_it_bears() {
    let kinds = [Species::koi(), Species::herring(), Species::shark()];
    let (mut simulation, schools) =
        seen_from(1000.0, (0..).zip(kinds).map(|(index, kind)| small(kind, [f64::from(100 * index), 0.0])));
    assert_eq!(counts(&steps_taken(&mut simulation, &schools)), [2, 4, 4]);
}

#[test]
fn far_schools_take_their_steps_in_even_turns() {
    let far = (0..32).map(|index| small(Species::shoal(), [f64::from(40 * index), 0.0]));
    let (mut simulation, schools) = seen_from(1000.0, far);
    let taken = steps_taken(&mut simulation, &schools);
    assert!((0..16).all(|step| taken.iter().filter(|steps| *steps >> step & 1 == 1).count() == 4));
}

#[test]
fn schools_that_may_meet_step_together_even_through_others() {
    let chain = (0..12).map(|index| School::new(Species::shoal(), 20, [0.0, f64::from(-4 * index)], 2.0));
    let (mut simulation, schools) = seen_from(1000.0, chain.chain([small(Species::shoal(), [100.0, 0.0])]));
    let taken = steps_taken(&mut simulation, &schools);
    assert!(taken[..12].iter().all(|steps| *steps == taken[0]) && counts(&taken) == [2; 13], "{taken:?}");
    look_from(&mut simulation, 90.0);
    assert_eq!(counts(&steps_taken(&mut simulation, &schools)), [[16; 12].as_slice(), &[8]].concat());
}

#[test]
fn a_threat_a_lure_or_a_moving_solid_gives_the_full_rate_even_to_a_sleeper() {
    let at = |index: u32| DVec3::new(f64::from(100 * index), -3.0, 0.0);
    let (mut simulation, schools) = seen_from(3000.0, (0..6).map(|index| small(Species::shoal(), [at(index).x, 0.0])));
    assert_eq!(counts(&steps_taken(&mut simulation, &schools)), [0; 6]);
    let threat = |index| Threat::sphere(at(index), 8.0);
    let threats = [threat(0), threat(1).with_strength(-1.0), threat(2).with_affects(2), Threat::refuge(at(3), 1.0)];
    simulation.set_threats(&threats).unwrap();
    let [moving, still] = [4, 5].map(|index| Obstacle::sphere(at(index), 1.0));
    simulation.set_obstacles(&[moving.with_velocity([0.1, 0.0, 0.0]), still]).unwrap();
    assert_eq!(counts(&steps_taken(simulation.run(0.5), &schools)), [16, 16, 0, 0, 16, 0]);
}

#[test]
fn a_near_school_has_the_bytes_that_it_has_with_no_viewpoint_and_no_far_school() {
    let mut alone = open_water(60.0);
    alone.spawn(shoal(200)).unwrap();
    let far = [200.0, 500.0, 2500.0].map(|x| School::new(Species::shoal(), 100, [x, 0.0], 10.0));
    let (mut simulation, schools) = seen_from(10.0, far.into_iter().chain([shoal(200)]));
    assert!(bits(&of(&simulation.run(2.0).fish(), schools[3])) == bits(&alone.run(2.0).fish()));
}

#[test]
fn a_save_in_the_middle_of_leaps_goes_on_with_equal_bytes() {
    let homes = [0.0, 150.0, 300.0, 600.0, 605.0, 900.0, 2500.0];
    let (mut simulation, schools) = seen_from(0.0, homes.map(|z| School::new(Species::shoal(), 70, [0.0, z], 5.0)));
    simulation.despawn(schools[0]).unwrap();
    // The viewpoint jumps, so that leaps which were saved are cut short.
    for (steps, metres) in [(13, 0.0), (3, 600.0), (1, 2500.0), (2, 900.0)] {
        simulation.take_steps(steps).edit(schools[6], |school| school.home.x += 30.0).unwrap();
        look_from(&mut simulation, metres);
        assert_resumes(&mut simulation, open_water(30.0));
    }
    simulation.take_steps(3).set_viewpoints(&[]).unwrap();
    assert_resumes(&mut simulation, open_water(60.0));
}

#[test]
fn far_fish_school_and_swim_as_far_as_near_ones() {
    for (name, seed) in ["shoal", "herring"].into_iter().flat_map(|name| seeds().map(move |seed| (name, seed))) {
        let [near, far] = [0.0, 1000.0].map(|metres| {
            let school = School::new(Species::preset(name).unwrap(), 150, [0.0, 0.0], 15.0).with_seed(seed);
            let film = seen_from(metres, [school]).0.run(6.0).film(60.0, 0.4);
            let legs = film.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]));
            let swum = legs.map(|(from, to)| from.position.distance(to.position)).sum::<f64>() / 150.0;
            [
                swum,
                median(film.iter().map(|fish| polarisation(fish))),
                mean(film.iter().map(|fish| touching(fish, 0.25))),
            ]
        });
        println!("{name}, seed {seed}: metres, polarisation and touching are {near:.3?} near and {far:.3?} far");
        assert!((far[0] / near[0] - 1.0).abs() < 0.2 && far[1] > 0.75 && far[2] < 0.05);
    }
}

#[test]
fn far_fish_keep_to_their_pond_and_their_path() {
    let floor = |point: DVec2| if point.x < 20.0 { point.length() / 2.0 - 3.0 } else { -8.0 };
    let mut simulation = over(terrain(80.0, 0.5, floor), 60.0);
    look_from(&mut simulation, 1000.0);
    let pond = simulation.spawn(School::new(Species::shoal(), 40, [0.0, 0.0], 15.0)).unwrap();
    let corner = |index: u32| DVec3::new(50.0, -4.0, 0.0) + 10.0 * DVec3::X.rotate_y(f64::from(index) * 0.785);
    let path = Path::new((0..8).map(corner), 2.0).with_loop(true);
    let ring = simulation.spawn(School::new(Species::shoal(), 40, [60.0, 0.0], 3.0).with_path(path)).unwrap();
    let film = simulation.run(3.0).film(60.0, 1.0);
    let is_wet = |fish: &Fish| fish.state == FishState::Swimming && fish.position.y > floor(on_map(fish.position));
    assert!(film.iter().all(|fish| of(fish, pond).iter().all(is_wet)));
    let is_on_it = |fish: &Fish| (on_map(fish.position).distance(DVec2::new(50.0, 0.0)) - 10.0).abs() < 3.0;
    assert!(film.iter().all(|fish| share(&of(fish, ring), is_on_it) > 0.9));
    assert!(film.iter().any(|fish| centre(&of(fish, ring)).x < 42.0));
}

#[test]
fn a_tank_that_starts_to_move_in_the_middle_of_a_leap_loses_no_fish() {
    let tank = Shape::block([-2.0, -5.0, -2.0], [2.0, -1.0, 2.0]).solid();
    let mut simulation = among(std::slice::from_ref(&tank), -12.0, 60.0);
    look_from(&mut simulation, 1000.0);
    simulation.spawn(School::new(Species::shoal(), 60, [0.0, 0.0], 30.0).with_inside(0)).unwrap();
    simulation.take_steps(33).set_solids(&[tank.with_velocity([20.0, 0.0, 0.0])]).unwrap();
    let mut steps = 0.0;
    simulation.watch(0.5, |fish| {
        steps += 1.0;
        assert!(fish.iter().all(|fish| (fish.position.x - steps / 3.0).abs() < 2.0));
    });
}

#[test]
fn a_far_shark_still_eats() {
    let schools = [(Species::herring(), 200), (Species::shark(), 2)];
    let (mut simulation, _) = seen_from(1000.0, schools.map(|(kind, count)| School::new(kind, count, [0.0, 0.0], 8.0)));
    assert!(simulation.run(60.0).events().iter().any(|event| matches!(event.kind, EventKind::Eaten { .. })));
}

#[test]
fn a_fish_that_the_host_brings_near_wakes_its_school() {
    let (mut simulation, schools) = seen_from(3000.0, [small(Species::shoal(), [0.0, 0.0])]);
    GPU.ask(|encoder| simulation.remove_fish(encoder, schools[0], 3)).unwrap();
    assert_eq!(steps_taken(&mut simulation, &schools), [0]);
    GPU.ask(|encoder| simulation.revive_fish(encoder, schools[0], 1, Arrival::at([0.0, -3.0, 2990.0]))).unwrap();
    assert_eq!(steps_taken(&mut simulation, &schools), [u16::MAX]);
}

#[test]
fn every_fish_is_drawn_smoothly_with_a_beating_tail_through_any_change_of_rate() {
    let (mut simulation, schools) = seen_from(0.0, [shoal(30)]);
    let (mut instances, mut random) = (Instances::new(GPU.device()).unwrap(), Random(3));
    let mut before = batches(&mut instances, simulation.run(1.0), &View::default()).concat();
    let (mut still_frames, mut is_asleep) = (0, false);
    for step in 0..300 {
        match random.below(14) {
            0 => simulation.set_viewpoints(&[]).unwrap(),
            1 | 2 => look_from(&mut simulation, [0.0, 150.0, 300.0, 600.0, 900.0, 3000.0][random.below(6)]),
            _ => {}
        }
        for fraction in [0.5, 1.0] {
            if fraction == 0.5 {
                simulation.take_steps(1);
            } else if [40, 55, 200, 202].contains(&step) {
                is_asleep ^= true;
                simulation.edit(schools[0], |school| school.asleep = is_asleep).unwrap();
            }
            let after = batches(&mut instances, &mut simulation, &View::default().with_fraction(fraction)).concat();
            let moves = before.iter().zip(&after).map(|(old, new)| Vec3::from(new.position) - Vec3::from(old.position));
            // A frame is 1/120 s, in which these fish cruise 1 cm, and swim 3.25 at most. A jump of one step is 2.
            let moves = Vec::from_iter(moves.map(|moved| f64::from(moved.length())));
            let (usual, farthest) = (mean(moves.clone()), moves.into_iter().fold(0.0, f64::max));
            assert!(usual < 0.015 && farthest < 0.035, "{usual} m and up to {farthest} in step {step}");
            still_frames += u32::from(farthest == 0.0);
            for (old, new) in before.iter().zip(&after) {
                let beat = (new.tail_phase - old.tail_phase).rem_euclid(TAU) / TAU;
                // The smallest of them would beat 21 times a second at its top speed.
                assert!(beat > 0.002 && beat < 0.18, "{beat} of a beat in step {step}");
                let turn = Quat::from_array(old.orientation).dot(Quat::from_array(new.orientation));
                assert!(turn.abs() > 0.995, "a turn of {turn} in step {step}");
            }
            before = after;
        }
    }
    assert!((20..250).contains(&still_frames), "{still_frames}");
}

#[test]
fn a_far_school_is_drawn_moving_in_every_frame_at_its_own_speed() {
    let (mut simulation, _) = seen_from(1000.0, [shoal(30)]);
    let mut instances = Instances::new(GPU.device()).unwrap();
    batches(&mut instances, simulation.run(1.0), &View::default());
    for _ in 0..24 {
        let drawn = batches(&mut instances, simulation.take_steps(1), &View::default()).concat();
        let moved = drawn.iter().map(|fish| Vec3::from(fish.position).distance(fish.previous_position.into()));
        let speed = 60.0 * mean(moved.map(f64::from));
        assert!((speed / mean_speed(&simulation.fish()) - 1.0).abs() < 0.15);
    }
}

#[test]
fn a_sleeper_whose_home_was_moved_wakes_there_in_the_water() {
    let ponds = |point: DVec2| if point.x < 0.0 { -5.0 } else { point.distance(DVec2::new(60.0, 0.0)) - 2.5 };
    for by_the_host in [false, true] {
        let mut simulation = over(terrain(100.0, 0.5, ponds), 60.0);
        let school = simulation.spawn(School::new(Species::koi(), 20, [-60.0, 0.0], 8.0)).unwrap();
        if by_the_host {
            simulation.take_steps(3).edit(school, |school| school.asleep = true).unwrap();
        } else {
            look_from(&mut simulation, 3000.0);
        }
        for x in [-30.0, 60.0] {
            simulation.take_steps(12).edit(school, |school| school.home.x = x).unwrap();
        }
        simulation.edit(school, |school| school.asleep = false).unwrap();
        assert_resumes(&mut simulation, open_water(60.0));
        simulation.set_viewpoints(&[]).unwrap();
        let fish = simulation.take_steps(2).fish();
        assert!(fish.iter().all(|fish| fish.state == FishState::Swimming && ponds(on_map(fish.position)) < 0.0));
        assert!((centre(&fish).x - 60.0).abs() < 2.0);
    }
}

#[test]
fn a_sleeper_goes_along_with_its_tank_and_otherwise_lies_still() {
    let tank = Shape::block([-2.0, -5.0, -2.0], [2.0, -1.0, 2.0]).solid();
    let mut simulation = among(std::slice::from_ref(&tank), -12.0, 60.0);
    let school = simulation.spawn(School::new(Species::shoal(), 30, [0.0, 0.0], 200.0).with_inside(0)).unwrap();
    simulation.edit(school, |school| school.asleep = true).unwrap();
    simulation.set_solids(&[tank.clone().with_velocity([5.0, 0.0, 0.0])]).unwrap();
    assert_resumes(simulation.run(1.0), open_water(60.0));
    for x in [10.1, 10.2, 90.0] {
        let mut moved = tank.clone();
        moved.position.x = x;
        simulation.set_solids(&[moved]).unwrap();
        assert!(simulation.take_steps(2).fish().iter().all(|fish| (fish.position.x - x).abs() < 2.0), "at {x}");
    }
    assert_eq!(steps_taken(&mut simulation, &[school]), [0]);
}

#[test]
fn steps_that_are_lost_leave_no_school_stuck() {
    let (mut simulation, schools) = seen_from(1000.0, [0.0, 3000.0].map(|x| small(Species::shoal(), [x, 0.0])));
    simulation.take_steps(11).set_viewpoints(&[]).unwrap();
    let mut dropped = GPU.device().create_command_encoder(&Default::default());
    (0..20).for_each(|_| simulation.step(&mut dropped).unwrap());
    drop(dropped);
    assert_eq!(counts(&steps_taken(&mut simulation, &schools)), [16, 16]);
}

#[test]
fn bad_viewpoints_are_refused_and_change_nothing() {
    let (mut simulation, schools) = seen_from(1000.0, [small(Species::shoal(), [0.0, 0.0])]);
    let good = Viewpoint::new([0.0; 3], 100.0);
    for (viewpoints, field) in [
        (vec![good, Viewpoint::new([f64::NAN, 0.0, 0.0], 1.0)], "viewpoints[1].position"),
        (vec![Viewpoint::new([0.0; 3], -1.0)], "viewpoints[0].full_rate_within"),
        (vec![good.with_sleep_beyond(99.0)], "viewpoints[0].sleep_beyond"),
        (vec![good; limits::VIEWPOINTS as usize + 1], "the number of viewpoints"),
    ] {
        assert_eq!(refused_field(simulation.set_viewpoints(&viewpoints)), field);
    }
    assert_eq!(counts(&steps_taken(&mut simulation, &schools)), [2]);
}
