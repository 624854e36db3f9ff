//! Schools come, go, move and sleep.

use std::collections::{BTreeMap, BTreeSet};

use shoaling::{Error, Query, School, SchoolId, Simulation, Species, Threat};

use crate::harness::*;
use crate::metrics::*;

#[test]
fn replacing_a_school_again_and_again_reuses_its_room() {
    let mut simulation = open_water(60.0);
    let mut live = [0, 1].map(|_| simulation.spawn(shoal(100)).unwrap());
    let mut memory = BTreeSet::new();
    for round in 0..100 {
        let stale = live[round % 2];
        simulation.despawn(stale).unwrap();
        live[round % 2] = simulation.spawn(shoal(100).with_seed(round as u64)).unwrap();
        assert_eq!(simulation.despawn(stale), Err(Error::StaleSchool(stale)));
        assert_eq!(simulation.edit(stale, |_| ()), Err(Error::StaleSchool(stale)));

        let (before, after) = (simulation.fish(), simulation.take_steps(1).fish());
        assert!(after.len() == 200 && before.iter().zip(&after).all(|(old, new)| old.position != new.position));
        memory.insert(simulation.gpu_bytes());
    }
    // Other tests may poll the shared device, and so leave one more upload buffer waiting.
    assert!(simulation.capacity() == 256 && memory.last().unwrap() - memory.first().unwrap() <= 3 << 16, "{memory:?}");
}

#[test]
fn memory_stays_flat_through_a_long_churn() {
    let (mut simulation, mut random) = (open_water(60.0), Random(1));
    let mut live = Vec::new();
    let mut churn = |rounds| {
        for _ in 0..rounds {
            if live.len() == 12 {
                simulation.despawn(live.swap_remove(random.below(12))).unwrap();
            }
            let home = on_map(random.in_ball(60.0));
            live.push(
                simulation.spawn(School::new(Species::shoal(), 1 + random.below(40) as u32, home, 10.0)).unwrap(),
            );
            simulation.take_steps(1);
        }
        (simulation.capacity(), simulation.gpu_bytes())
    };
    let (early, late) = (churn(200), churn(1500));
    assert!(late.0 == early.0 && late.1 <= early.1 + (2 << 16), "{early:?} then {late:?}");
}

#[test]
fn what_happens_to_a_distant_school_changes_no_bit_of_another() {
    let far = |count| School::new(Species::shoal(), count, [65_536.0, 0.0], 60.0).with_fear_radius(5.0);
    let run = |meddle: bool| {
        let mut simulation = open_water(60.0);
        let first = meddle.then(|| simulation.spawn(far(77)).unwrap());
        let ours = [simulation.spawn(shoal(300)).unwrap(), simulation.spawn(shoal(90)).unwrap()];
        simulation.take_steps(10);
        if let Some(first) = first {
            // The buffers grow, two distant schools meet, one sleeps, and one goes.
            let big = simulation.spawn(far(4000)).unwrap();
            simulation.take_steps(3).edit(big, |school| school.asleep = true).unwrap();
            simulation.take_steps(3).despawn(first).unwrap();
        }
        simulation.take_steps(if meddle { 14 } else { 20 });
        ours.map(|school| bits(&GPU.ask(|encoder| simulation.read_school(encoder, school)).unwrap()))
    };
    assert!(run(true) == run(false));
}

#[test]
fn a_sleeping_school_keeps_its_state_and_wakes_as_it_was() {
    let [mut napper, mut waker] = [0, 1].map(|_| open_water(60.0));
    let school = napper.spawn(shoal(700)).unwrap();
    waker.spawn(shoal(700)).unwrap();
    let before = napper.take_steps(5).fish();
    napper.edit(school, |school| school.asleep = true).unwrap();
    napper.set_threats(&[Threat::sphere([0.0, -3.0, 0.0], 20.0)]).unwrap();
    assert!(napper.take_steps(17).fish() == before);

    napper.set_threats(&[]).unwrap();
    napper.edit(school, |school| school.asleep = false).unwrap();
    assert!(bits(&napper.take_steps(5).fish()) == bits(&waker.take_steps(10).fish()));
}

#[test]
fn a_school_follows_its_home_and_keeps_clear_of_one_on_the_way() {
    let mut simulation = open_water(30.0);
    let migrants = simulation.spawn(School::new(Species::shoal(), 100, [-20.0, 0.0], 4.0)).unwrap();
    simulation.spawn(School::new(Species::bait_ball(), 200, [0.0, 0.0], 4.0)).unwrap();
    let before = simulation.fish();
    simulation.edit(migrants, |school| school.home.x = 20.0).unwrap();
    assert!(simulation.fish() == before);
    simulation.watch(45.0, |fish| assert!(overlapping(fish, 0.15) <= 0.01));
    assert!((centre(&simulation.fish()[..100]).x - 20.0).abs() < 6.0);
}

#[test]
fn a_hundred_thousand_schools_all_swim() {
    let mut simulation = open_water(60.0);
    for index in 0..100_000 {
        simulation
            .spawn(School::new(
                Species::koi(),
                1,
                [100.0 * f64::from(index % 400), 100.0 * f64::from(index / 400)],
                3.0,
            ))
            .unwrap();
    }
    let (before, after) = (simulation.fish(), simulation.take_steps(1).fish());
    assert!(
        after.len() == 100_000
            && before.iter().zip(&after).all(|(old, new)| old.school == new.school && old.position != new.position)
    );
}

/// Which fish should exist.
type Model = BTreeMap<SchoolId, BTreeSet<u32>>;

fn random_call(simulation: &mut Simulation, model: &mut Model, random: &mut Random) {
    let chosen = model.keys().nth(random.below(model.len().max(1))).copied();
    let count = chosen.map_or(0, |school| simulation.school(school).unwrap().count);
    let (id, point) = (random.below(count.max(1) as usize) as u32, random.in_ball(12.0).with_y(-3.0));
    match (random.below(12), chosen) {
        (0..=2, _) | (_, None) => {
            let count = [0, 1, 7, 64, 65, 300][random.below(6)];
            let school = simulation.spawn(School::new(Species::shoal(), count, on_map(point), 8.0)).unwrap();
            model.insert(school, (0..count).collect());
        }
        (3 | 4, Some(school)) => {
            simulation.despawn(school).unwrap();
            model.remove(&school);
        }
        (5, Some(school)) => {
            simulation.edit(school, |school| (school.asleep, school.home) = (!school.asleep, on_map(point))).unwrap()
        }
        (6, Some(school)) if count > 0 => {
            let removed = GPU.ask(|encoder| simulation.remove_fish(encoder, school, id)).unwrap();
            assert_eq!(
                removed.map(|fish| (fish.school, fish.id)),
                model.get_mut(&school).unwrap().take(&id).map(|id| (school, id))
            );
        }
        (7, _) => {
            let caught = GPU.ask(|encoder| simulation.remove_found(encoder, &Query::sphere(point, 5.0), 40)).unwrap();
            assert!(caught.fish.iter().all(|fish| model.get_mut(&fish.school).unwrap().remove(&fish.id)));
        }
        (8, Some(school)) if count > 0 => GPU.run(|encoder| simulation.hold_fish(encoder, school, id, point)).unwrap(),
        (9, Some(school)) => {
            let saved = GPU.ask(|encoder| simulation.save_school(encoder, school)).unwrap();
            simulation.despawn(school).unwrap();
            let fish = model.remove(&school).unwrap();
            model.insert(simulation.load_school(&saved).unwrap(), fish);
        }
        (10, _) => {
            let saved = GPU.ask(|encoder| simulation.save(encoder)).unwrap();
            simulation.load(&shoaling::Snapshot::from_bytes(&saved.to_bytes()).unwrap()).unwrap();
        }
        _ => simulation.step(&mut GPU.device().create_command_encoder(&Default::default())).unwrap(),
    }
}

#[test]
fn random_calls_leave_the_fish_that_a_simple_model_says() {
    for seed in 0..3 * seeds().count() as u64 {
        let (mut simulation, mut model, mut random) = (open_water(60.0), Model::new(), Random(seed));
        for round in 0..60 {
            (0..1 + random.below(5)).for_each(|_| random_call(&mut simulation, &mut model, &mut random));
            let fish = simulation.take_steps(random.below(3) as u32).fish();
            let expected = model.iter().flat_map(|(school, ids)| ids.iter().map(|id| (*school, *id)));
            assert!(fish.iter().map(|fish| (fish.school, fish.id)).eq(expected), "seed {seed}, round {round}");
            assert!(
                fish.iter()
                    .all(|fish| (-12.0..0.0).contains(&fish.position.y) && on_map(fish.position).length() < 40.0)
            );
            let counts =
                simulation.take_census().schools.into_iter().map(|school| (school.school, school.count as usize));
            assert!(counts.eq(model.iter().map(|(school, ids)| (*school, ids.len()))));
        }
    }
}
