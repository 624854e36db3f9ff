//! Fish hide in refuges, and walls hide threats from them.

use shoaling::glam::{DVec3, Vec3};
use shoaling::{EventKind, Fish, Obstacle, School, Simulation, Solid, Species, Threat};

use crate::harness::*;
use crate::metrics::*;
use crate::shapes::*;

#[test]
fn frightened_fish_dive_into_a_refuge_keep_still_and_drift_out_afterward() {
    for (seed, species) in seeds().flat_map(|seed| [Species::shoal(), Species::herring()].map(|kind| (seed, kind))) {
        let (cruise, mut simulation) = (f64::from(species.cruise_speed * species.body_length), open_water(30.0));
        simulation.set_floor(-8.0).unwrap();
        simulation.spawn(School::new(species, 200, [0.0, 0.0], 4.0).with_seed(seed)).unwrap();
        let refuge = Threat::refuge([2.0, -6.5, 1.5], 1.5);
        let is_hidden = |fish: &Fish| fish.position.distance(refuge.a) < 1.5;
        let mut unaware = open_water(60.0);
        unaware.load(&GPU.ask(|encoder| simulation.save(encoder)).unwrap()).unwrap();
        simulation.set_threats(std::slice::from_ref(&refuge)).unwrap();
        let calm = simulation.run(6.0).fish();
        assert!(calm == unaware.run(6.0).fish(), "a calm fish feels no refuge");

        simulation.set_threats(&[refuge.clone(), Threat::sphere(centre(&calm) + DVec3::Y, 6.0)]).unwrap();
        let hiding = simulation.run(6.0).fish();
        let hidden = Vec::from_iter(hiding.iter().copied().filter(is_hidden));
        assert_resumes(&mut simulation, open_water(60.0));
        simulation.set_threats(std::slice::from_ref(&refuge)).unwrap();
        let later = simulation.film(24.0, 2.0);
        let shares = Vec::from_iter(later.iter().map(|fish| share(fish, is_hidden)));
        let (speed, touch) = (mean_speed(&hidden) / cruise, overlapping(&hidden, 0.1));
        println!(
            "refuge, seed {seed}: {} of 200 at {speed:.2} of cruising, {touch:.2} overlap; {shares:.2?}",
            hidden.len()
        );
        assert!(hidden.len() >= 180 && speed < 0.2 && touch < 0.05);
        assert!(shares[8..].iter().any(|share| *share < 0.1) && mean_speed(&later[11]) > 0.7 * cruise);
    }
}

/// Whether a fish at (0, -6, 0) takes fright at these, or at a shark in their place.
fn is_startled(mut simulation: Simulation, threats: &[[f64; 3]]) -> bool {
    let fish = simulation.spawn(shoal(1)).unwrap();
    simulation.place_fish(fish, &[([0.0, -6.0, 0.0], Vec3::Z)]).unwrap();
    let saved = GPU.ask(|encoder| simulation.save(encoder)).unwrap();
    let undisturbed = simulation.take_steps(1).fish()[0];
    let [by_threats, by_sharks] = [false, true].map(|is_a_shark| {
        simulation.load(&saved).unwrap();
        if is_a_shark {
            let sharks = School::new(Species::shark().with_body_length(0.7), threats.len() as u32, [0.0, 0.0], 30.0);
            let sharks = simulation.spawn(sharks.with_fear_radius(12.0)).unwrap();
            simulation.place_fish(sharks, &Vec::from_iter(threats.iter().map(|at| (*at, Vec3::Z)))).unwrap();
        } else {
            simulation.set_threats(&Vec::from_iter(threats.iter().map(|at| Threat::sphere(*at, 12.0)))).unwrap();
        }
        let is_heard = simulation.take_steps(1).events().iter().any(|event| event.kind == EventKind::Startled);
        assert_eq!(is_heard, simulation.fish()[0] != undisturbed);
        is_heard
    });
    assert_eq!(by_threats, by_sharks);
    by_threats
}

#[test]
fn an_opaque_solid_hides_what_is_behind_it() {
    let wall = Shape::screen(&[[2.0, -3.0], [2.0, 3.0]], -12.0, 1.0);
    let behind = |solid: Solid, threats: &[[f64; 3]]| is_startled(among(&[solid], -12.0, 30.0), threats);
    let near = [4.0, -6.0, 0.0];
    assert!(!behind(wall.solid(), &[near]) && !behind(wall.clone().inside_out().solid(), &[near]));
    assert!(!behind(Shape::block([1.5, -9.0, -2.0], [3.0, -3.0, 2.0]).solid(), &[near]));
    assert!(behind(wall.solid().with_opaque(false), &[near]));
    assert!(!behind(wall.solid(), &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0].map(|more| [4.0 + more, -6.0, 0.0])));
    assert!(behind(wall.solid(), &[near, [5.0, -6.0, 1.0], [-8.0, -6.0, 0.0]]), "a fainter one is in plain view");

    let mut in_kelp = open_water(30.0);
    in_kelp.set_obstacles(&[Obstacle::capsule([2.0, -12.0, 0.0], [2.0, 0.0, 0.0], 0.1)]).unwrap();
    assert!(is_startled(in_kelp, &[near]));
}

#[test]
fn a_tank_is_clear_and_a_hull_does_not_hide_its_own_threat_unless_they_are_said_to() {
    let hull = Shape::tub([3.0, -7.0, -1.0], [6.0, 1.0, 1.0]).solid();
    assert!(is_startled(among(std::slice::from_ref(&hull), -12.0, 30.0), &[[4.0, -6.0, 0.0]]));
    assert!(!is_startled(among(&[hull.with_opaque(true)], -12.0, 30.0), &[[4.0, -6.0, 0.0]]));

    let tank = Shape::tub([-2.0, -8.0, -2.0], [2.0, 1.0, 2.0]).solid();
    for (tank, is_seen) in [(tank.clone(), true), (tank.with_opaque(true), false)] {
        let mut simulation = among(&[tank], -12.0, 30.0);
        simulation.take_steps(1).spawn(shoal(40).with_inside(0)).unwrap();
        simulation.set_threats(&[Threat::sphere([3.0, -4.0, 0.0], 8.0)]).unwrap();
        assert_eq!(simulation.run(1.0).fish().iter().any(|fish| fish.startle > 0.0), is_seen);
    }
}

#[test]
fn a_ridge_hides_what_is_behind_it_but_not_what_is_over_it_or_in_it() {
    let ridge = || over(terrain(40.0, 0.5, |point| -9.0 + 6.0 * (-(point.x - 4.0).powi(2)).exp()), 30.0);
    let seen = [[8.0, -7.0, 0.0], [5.0, -0.5, 0.0], [-6.0, -9.0, 0.0], [4.0, -7.0, 0.0]];
    assert_eq!(seen.map(|threat| is_startled(ridge(), &[threat])), [false, true, true, true]);
}
