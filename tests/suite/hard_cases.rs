//! Inputs that have broken other flocking and particle systems.

use shoaling::glam::{DVec3, Vec3};
use shoaling::{Error, Fish, Obstacle, Parameter, School, Simulation, Species, Threat};

use crate::harness::*;
use crate::metrics::*;

fn crowd(count: u32, radius: f64, seed: u64) -> Simulation {
    let (mut simulation, mut random, mut species) = (open_water(60.0), Random(seed), Species::shoal());
    (species.depth_min, species.depth_max) = (1.0, 200.0);
    simulation.set_floor(-60.0).unwrap();
    let school = simulation.spawn(School::new(species, count, [0.0, 0.0], 200.0).with_seed(seed)).unwrap();
    let fish =
        (0..count).map(|_| (DVec3::new(0.2, -30.0, 0.1) + random.in_ball(radius), random.in_ball(1.0).as_vec3()));
    simulation.place_fish(school, &Vec::from_iter(fish)).unwrap();
    simulation
}

#[track_caller]
fn assert_all_there_and_moved(before: &[Fish], after: &[Fish], count: u32) {
    assert!(after.iter().map(|fish| fish.id).eq(0..count));
    let moves = before.iter().zip(after).map(|(old, new)| old.position.distance(new.position));
    assert!(moves.into_iter().all(|distance| distance > 0.0 && distance < 0.5));
}

fn assert_every_fish_moves(count: u32) {
    let mut simulation = open_water(60.0);
    simulation.spawn(shoal(count)).unwrap();
    let before = simulation.fish();
    assert_all_there_and_moved(&before, &simulation.take_steps(2).fish(), count);
}

#[test]
fn every_id_is_there_once_and_every_fish_moves() {
    [0, 1, 63, 64, 65, 255, 256, 257, 1025].into_iter().for_each(assert_every_fish_moves);
}

#[test]
#[ignore = "takes minutes on a software adapter"]
fn millions_of_fish_on_default_limits_are_all_there_and_move() {
    // Past one dimension's workgroups at a size of 64; eight million; and past it at 128, at the limit.
    [4_194_241, 8_000_000, 8_388_608].into_iter().for_each(assert_every_fish_moves);
}

#[test]
fn crowded_runs_repeat_bit_for_bit() {
    // Exact sums with racing atomics, then sampled ones.
    for (radius, sampled) in [(8.5, false), (2.0, true)] {
        let [first, second] = [0, 1].map(|_| {
            let mut simulation = crowd(30_000, radius, 1);
            (bits(&simulation.take_steps(6).fish()), simulation.take_census().sampled_fish)
        });
        assert!(first == second && (first.1 > 0) == sampled, "{} were sampled", first.1);
    }
}

#[test]
fn the_order_of_the_slots_changes_no_bit() {
    // Loading puts fish back in id order, where the running simulation has them in cell order.
    let (mut running, mut loaded) = (crowd(5_000, 1.5, 2), open_water(60.0));
    loaded.load(&GPU.ask(|encoder| running.take_steps(3).save(encoder)).unwrap()).unwrap();
    assert!(bits(&running.take_steps(3).fish()) == bits(&loaded.take_steps(3).fish()));
}

#[test]
fn the_order_of_the_slots_changes_nothing_that_wary_fish_see() {
    let (mut running, mut loaded) = (crowd(10_000, 8.0, 2), open_water(60.0));
    running.set_threats(&[Threat::sphere([0.0; 3], 1000.0).with_strength(0.1)]).unwrap();
    loaded.load(&GPU.ask(|encoder| running.take_steps(3).save(encoder)).unwrap()).unwrap();
    assert!(bits(&running.take_steps(3).fish()) == bits(&loaded.take_steps(3).fish()));
}

#[test]
fn fifty_thousand_fish_in_a_metre_spread_evenly_and_none_is_lost() {
    let mut simulation = crowd(50_000, 0.5, 3);
    let before = simulation.fish();
    let census = simulation.take_steps(1).take_census();
    assert_all_there_and_moved(&before, &simulation.fish(), 50_000);
    assert_eq!(census.sampled_fish, 50_000);
    assert!((census.schools[0].mean_neighbours / 50_000.0 - 1.0).abs() < 0.35, "the sample estimates the count");

    let after = simulation.take_steps(29).fish();
    let (spread, drift) = (deviations(&after), centre(&after) - centre(&before));
    println!("crowd: spread {spread:.2}, drift {drift:.2}");
    assert!(after.len() == 50_000 && spread.min_element() > 2.0 * deviations(&before).x);
    // It is flatter than it is wide only by the limit on pitch.
    assert!((spread.x / spread.z - 1.0).abs() < 0.15 && drift.length() < 0.2 * spread.x);
}

#[test]
fn a_sampled_crowd_has_no_preferred_direction() {
    let drifts = Vec::from_iter((0..24).map(|seed| {
        let mut simulation = crowd(2_000, 0.5, seed);
        let before = centre(&simulation.fish());
        centre(&simulation.take_steps(6).fish()) - before
    }));
    let bias = drifts.iter().sum::<DVec3>() / 24.0;
    let standard_error =
        (drifts.iter().map(|drift| (drift - bias).powf(2.0)).sum::<DVec3>() / 23.0 / 24.0).map(f64::sqrt);
    assert!(bias.abs().cmplt(3.5 * standard_error).all(), "{bias} ± {standard_error}");
}

#[test]
fn coincident_fish_part_and_a_fish_under_a_threat_flees() {
    let mut simulation = open_water(60.0);
    let mut species = Species::shoal();
    (species.wander, species.speed_variation) = (0.0, 0.0);
    let school = simulation.spawn(School::new(species, 3, [0.0, 0.0], 50.0)).unwrap();
    let (at_home, apart) = ([0.0, -3.0, 0.0], [20.0, -3.0, 0.0]);
    simulation.place_fish(school, &[at_home, at_home, apart].map(|position| (position, [1.2, 0.0, 0.0]))).unwrap();
    simulation.set_threats(&[Threat::sphere(apart, 5.0)]).unwrap();
    let fish = simulation.run(1.0).fish();
    assert!(fish[0].position.distance(fish[1].position) > 0.25);
    assert!(fish[2].position.distance(apart.into()) > 3.0);
}

#[test]
fn koi_at_100_km_and_across_a_wrap_swim_as_at_the_origin() {
    let track = |x: f64| {
        let mut simulation = open_water(60.0);
        let mut species = Species::koi();
        species.cruise_speed = 0.4;
        simulation.spawn(School::new(species, 7, [x, -x], 4.0).with_seed(5)).unwrap();
        Vec::from_iter(
            simulation.run(5.0).fish().iter().map(|fish| (fish.position - DVec3::new(x, 0.0, -x), fish.velocity)),
        )
    };
    assert!([100_000.0, 32_768.0, 9_999_999.0].into_iter().all(|x| track(x) == track(0.0)));
}

#[test]
fn each_step_in_one_encoder_sees_its_own_threat() {
    let threats = [[Threat::sphere([0.0, -3.0, 0.0], 9.0)], [Threat::sphere([3.0, -3.0, 1.0], 9.0)]];
    let [mut together, mut apart] = [0, 1].map(|_| open_water(60.0));
    [&mut together, &mut apart].into_iter().for_each(|simulation| _ = simulation.spawn(shoal(100)).unwrap());
    // More steps than there are pooled upload buffers.
    let sequence = || threats.iter().cycle().take(100);
    GPU.run(|encoder| {
        sequence().try_for_each(|threat| together.set_threats(threat).and_then(|()| together.step(encoder)))
    })
    .unwrap();
    for threat in sequence() {
        apart.set_threats(threat).unwrap();
        apart.take_steps(1);
    }
    assert!(bits(&together.fish()) == bits(&apart.fish()));
}

#[test]
fn a_dropped_encoder_loses_its_steps_and_questions_but_no_edit() {
    let prepare = |simulation: &mut Simulation| {
        simulation.set_heightfield(terrain(60.0, 2.0, |point| -6.0 + 0.01 * point.x)).unwrap();
        simulation.spawn(shoal(3000)).unwrap();
    };
    let [mut dropped, mut clean] = [0, 1].map(|_| {
        let mut simulation = open_water(60.0);
        simulation.spawn(shoal(10)).unwrap();
        prepare(simulation.take_steps(2));
        simulation
    });
    let mut encoder = GPU.device().create_command_encoder(&Default::default());
    dropped.step(&mut encoder).unwrap();
    let mut answer = dropped.read_fish(&mut encoder).unwrap();
    assert!(answer.try_take().is_none());
    let mut later = GPU.device().create_command_encoder(&Default::default());
    let orphan = dropped.save(&mut later).unwrap();
    drop(encoder.finish());
    GPU.queue().submit([later.finish()]);
    assert_eq!(GPU.ask(|_| Ok(orphan)).unwrap_err(), Error::NotSubmitted, "it would have saved empty buffers");

    assert_eq!(answer.try_take(), Some(Err(Error::NotSubmitted)));
    assert!(answer.try_take().is_none());
    let before = dropped.fish();
    assert!(bits(&before) == bits(&clean.fish()));
    let after = dropped.take_steps(1).fish();
    assert_all_there_and_moved(&before[10..], &after[10..], 3000);
}

#[test]
fn any_accepted_numbers_give_finite_fish_in_the_water() {
    let mut accepted = 0;
    for seed in 0..60 * seeds().count() as u64 {
        let random = &mut Random(seed);
        let mut species = Species::preset(Species::PRESETS[random.below(4)]).unwrap();
        for parameter in Species::PARAMETERS {
            let (low, high) = parameter.range().into_inner();
            let choices = [low, high, random.between(low.into(), high.into()) as f32, parameter.get(&species)];
            parameter.set(&mut species, choices[random.below(6).min(3)]);
        }
        for (lower, upper) in [
            ("cruise_speed", "max_speed"),
            ("min_speed", "cruise_speed"),
            ("separation_radius", "perception_radius"),
            ("depth_min", "depth_max"),
        ] {
            let [lower, upper] = [lower, upper].map(|name| Parameter::named(name).unwrap());
            let value = lower.get(&species).min(upper.get(&species));
            lower.set(&mut species, value);
        }
        let size = f64::from(species.body_length);
        let field = terrain(30.0 * size, 2.0 * size, |point| {
            size * (-3.0 + 5.0 * (0.3 * point.x / size).sin() * (0.2 * point.y / size).cos())
        });
        let mut simulation = over(field.clone(), [5.0, 60.0, 1000.0][random.below(3)]);
        let mut school =
            School::new(species, [1, 20, 90][random.below(3)], [0.0, 0.0], (size * random.between(5.0, 60.0)) as f32);
        school.current = random.in_ball([0.0, 100.0][seed as usize % 2]).as_vec3();
        let Ok(id) = simulation.spawn(school) else { continue };
        accepted += 1;

        let start = simulation.fish();
        let still = [Vec3::ZERO, Vec3::Y, Vec3::splat(9_000.0)];
        simulation
            .place_fish(id, &Vec::from_iter(start.iter().map(|fish| (fish.position, still[fish.id as usize % 3]))))
            .unwrap();
        simulation
            .set_threats(&[
                Threat::sphere(start[0].position, 10_000.0).with_strength(random.between(-1000.0, 1000.0) as f32)
            ])
            .unwrap();
        simulation
            .set_obstacles(&[
                Obstacle::sphere(start[0].position, size as f32).with_velocity(random.in_ball(size).as_vec3())
            ])
            .unwrap();
        for _ in 0..4 {
            let fish = simulation.take_steps(5).fish();
            assert!(fish.len() == start.len() && fish.iter().all(|fish| fish.velocity.is_finite()), "seed {seed}");
            crate::water::assert_in_water(&fish, &field, 0.0);
        }
    }
    assert!(accepted > 45);
}
