//! Sharks eat, and the host brings fish back.

use std::collections::HashSet;

use shoaling::glam::{DVec3, Vec3};
use shoaling::{Arrival, Event, EventKind, School, SchoolId, Simulation, Solid, Species, Threat};

use crate::harness::*;
use crate::metrics::mean;
use crate::shapes::*;

/// A shark is in a rush once it passes this speed, in m/s: about twice its cruising speed.
const RUSHING: f32 = 3.0;

fn meals(simulation: &mut Simulation) -> Vec<Event> {
    simulation.events().into_iter().filter(|event| matches!(event.kind, EventKind::Eaten { .. })).collect()
}

/// The rushes and the meals of so many sharks, each far from the others and with its own herring.
fn hunts(sharks: u32, herring: u32, seconds: f64, seed: u64) -> [f64; 2] {
    let mut simulation = open_water(30.0);
    let sharks = Vec::from_iter((0..sharks).map(|index| {
        let (home, seed) = ([200.0 * f64::from(index), 0.0], seed << 8 | u64::from(index));
        simulation.spawn(School::new(Species::herring(), herring, home, 12.0).with_seed(seed)).unwrap();
        simulation.spawn(School::new(Species::shark(), 1, home, 15.0).with_seed(!seed)).unwrap()
    }));
    let film = simulation.film(seconds, 0.2).into_iter().map(|fish| {
        Vec::from_iter(fish.iter().filter(|fish| sharks.contains(&fish.school)).map(|shark| shark.velocity.length()))
    });
    let film = Vec::from_iter(film);
    let speeds = film.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]));
    let rushes = speeds.filter(|(before, after)| **before < RUSHING && **after >= RUSHING).count();
    [rushes as f64, meals(&mut simulation).len() as f64]
}

#[test]
fn a_shark_takes_a_fish_now_and_then_from_a_school_and_nearly_always_takes_a_straggler() {
    let counts = Vec::from_iter(seeds().map(|seed| [hunts(1, 500, 300.0, seed), hunts(24, 1, 30.0, seed)].concat()));
    println!("shark: rushes and meals in 300 s, and then alone: {counts:?}");
    // One seed's 45 rushes give a share only to ± 0.07, so the seeds are pooled.
    let [rushes, meals, lone_rushes, lone_meals] = [0, 1, 2, 3].map(|at| mean(counts.iter().map(|count| count[at])));
    assert!((5.0..=30.0).contains(&(300.0 / meals)) && (0.15..=0.7).contains(&(meals / rushes)));
    assert!(lone_meals > 15.0 && lone_meals / lone_rushes > 2.0 * meals / rushes);
}

/// Sharks that are about to meet one fish at the origin, which cannot get away, from all round.
fn pounce(shark: Species, sharks: u32, rate: f64) -> (Simulation, SchoolId) {
    let (mut simulation, mut sluggish) = (open_water(rate), Species::herring());
    (sluggish.min_speed, sluggish.cruise_speed, sluggish.max_speed) = (0.01, 0.01, 0.01);
    let prey = simulation.spawn(School::new(sluggish, 1, [0.0, 0.0], 10.0)).unwrap();
    simulation.place_fish(prey, &[([0.0, -4.0, 0.0], [0.002, 0.0, 0.0])]).unwrap();
    for index in 0..sharks {
        let way = Vec3::X.rotate_y(std::f32::consts::TAU * index as f32 / sharks as f32);
        let school = simulation.spawn(School::new(shark.clone(), 1, [0.0, 0.0], 30.0).with_seed(index.into())).unwrap();
        simulation.place_fish(school, &[(-4.0 * (way + Vec3::Y), 6.0 * way)]).unwrap();
    }
    (simulation, prey)
}

#[test]
fn it_bites_with_its_mouth_at_any_step_rate_and_then_rests() {
    for rate in [10.0, 30.0, 120.0] {
        let (mut simulation, prey) = pounce(Species::shark(), 1, rate);
        let mut film = vec![simulation.fish()];
        simulation.watch(0.8, |fish| film.push(fish.to_vec()));
        let [meal] = meals(&mut simulation)[..] else { panic!("{rate}: not one meal") };
        let [before, after] = [meal.step - 1, meal.step].map(|step| &film[step as usize]);
        assert_eq!((meal.school, meal.id, meal.position, after.len()), (prey, 0, before[0].position, 1));
        assert_eq!(meal.kind, EventKind::Eaten { by_school: before[1].school, by_id: 0 });
        let mouth = before[1].position + 0.45 * 2.5 * before[1].velocity.normalize().as_dvec3();
        assert!(mouth.distance(meal.position) < 0.2 * 2.5 + 7.0 / rate, "{rate}");

        let ahead = Arrival::at(simulation.run(2.0).fish()[0].position.with_y(-4.0) + 4.0 * DVec3::Z);
        GPU.ask(|encoder| simulation.revive_fish(encoder, prey, 1, ahead)).unwrap();
        simulation.watch(1.5, |fish| assert!(fish[1].velocity.length() < 1.4, "{rate}: {:?}", fish[1]));
        assert_eq!(meals(simulation.run(15.0)).len(), 1, "{rate}");
    }
}

#[test]
fn of_several_that_bite_at_once_the_same_one_has_the_fish() {
    let mut shark = Species::shark();
    (shark.bite, shark.wander, shark.burst, shark.speed_variation, shark.separation) = (0.5, 0.0, 0.0, 0.0, 0.0);
    let [first, second] = [0, 1].map(|_| {
        let (mut simulation, _) = pounce(shark.clone(), 3, 20.0);
        let meals = meals(simulation.run(2.5));
        assert_eq!(meals.len(), 1);
        assert!(simulation.fish().iter().all(|shark| shark.velocity.length() < 1.4), "all three have bitten");
        (meals, simulation.fish())
    });
    assert!(first == second);
}

#[test]
fn no_fish_is_eaten_through_glass_in_a_refuge_on_a_hook_or_by_another_preset() {
    let eaten = |(mut simulation, _): (Simulation, _)| meals(simulation.run(1.5)).len();
    let mut wide_mouthed = Species::shark();
    (wide_mouthed.bite, wide_mouthed.avoidance) = (0.5, 0.0);
    let arena = || pounce(wide_mouthed.clone(), 1, 30.0);
    assert_eq!(eaten(arena()), 1);

    let mut behind_glass = arena();
    let pane = Shape::screen(&[[-0.3, -9.0], [-0.3, 9.0]], -12.0, 1.0);
    behind_glass.0.set_solids(&[pane.solid().with_opaque(false)]).unwrap();
    let mut sheltered = arena();
    sheltered.0.set_threats(&[Threat::refuge([0.0, -4.0, 0.0], 0.3)]).unwrap();
    let mut hooked = arena();
    GPU.run(|encoder| hooked.0.hold_fish(encoder, hooked.1, 0, [0.0, -4.0, 0.0])).unwrap();
    assert_eq!([behind_glass, sheltered, hooked].map(eaten), [0; 3]);

    let eaters = Species::PRESETS.iter().filter(|name| Species::preset(name).unwrap().bite > 0.0);
    assert_eq!(Vec::from_iter(eaters), [&"shark"]);
}

#[test]
fn a_frenzy_eats_no_fish_twice_repeats_exactly_and_is_resumed_exactly() {
    let [first, second] = [0, 1].map(|_| {
        let (mut simulation, mut hungry) = (open_water(30.0), Species::shark().with_body_length(0.9));
        hungry.rest = 0.5;
        simulation.spawn(School::new(Species::herring(), 1500, [0.0, 0.0], 4.0)).unwrap();
        simulation.spawn(School::new(hungry, 80, [0.0, 0.0], 9.0)).unwrap();
        assert_resumes(simulation.run(5.0), open_water(60.0));
        (meals(&mut simulation), simulation.fish())
    });
    let gone = HashSet::<_>::from_iter(first.0.iter().map(|meal| (meal.school, meal.id)));
    assert!(gone.len() > 10 && gone.len() == first.0.len() && gone.len() + first.1.len() == 1580, "{}", gone.len());
    assert!(first.1.iter().all(|fish| !gone.contains(&(fish.school, fish.id))) && first == second);
}

#[test]
fn fish_come_back_where_the_host_says_or_out_of_sight() {
    let screen: Solid = Shape::screen(&[[-2.0, 4.0], [2.0, 4.0]], -12.0, 1.0).solid();
    let mut simulation = among(&[screen], -12.0, 30.0);
    let school = simulation.spawn(School::new(Species::herring(), 90, [0.0, 0.0], 12.0)).unwrap();
    GPU.run(|encoder| (0..60).try_for_each(|id| simulation.remove_fish(encoder, school, id).map(drop))).unwrap();
    let mut revive = |cap, arrival| GPU.ask(|encoder| simulation.revive_fish(encoder, school, cap, arrival));

    let by_the_screen = DVec3::new(0.0, -3.0, 3.6);
    let near = revive(25, Arrival::at(by_the_screen)).unwrap();
    assert_eq!((near.count, near.fish.len()), (60, 25));
    assert!(near.fish.iter().all(|fish| fish.id < 60 && fish.position.distance(by_the_screen) < 0.4));
    for dry in [[0.0, 1.0, 0.0], [0.0, -13.0, 0.0], [0.0, -3.0, 4.0], [f64::NAN; 3]] {
        assert_eq!(refused_field(revive(5, Arrival::at(dry))), "point");
    }

    let eye = DVec3::new(0.0, -3.0, -6.0);
    let unseen = revive(u32::MAX, Arrival::out_of_sight_of(eye)).unwrap();
    assert_eq!((unseen.count, unseen.fish.len(), revive(1, Arrival::at(eye)).unwrap().count), (35, 35, 0));
    assert!(unseen.fish.iter().all(|fish| simulation.cast_sphere(eye, fish.position, 0.0).unwrap().is_some()));
    assert_eq!(Vec::from_iter(simulation.run(2.0).fish().iter().map(|fish| fish.id)), Vec::from_iter(0..90));
}
