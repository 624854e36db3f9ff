//! Fish come to a lure, slow at it, and take turns.

use std::collections::HashSet;

use shoaling::glam::DVec3;
use shoaling::{EventKind, Fish, School, Species, Threat};

use crate::harness::*;
use crate::metrics::*;

#[test]
fn koi_come_up_to_a_lure_at_the_surface_slow_at_it_and_take_turns() {
    for seed in seeds() {
        let mut simulation = open_water(30.0);
        simulation.set_floor(-2.0).unwrap();
        simulation.spawn(School::new(Species::koi(), 10, [0.0, 0.0], 4.0).with_seed(seed)).unwrap();
        let (roaming, bread) = (mean_speed(&simulation.run(5.0).fish()), DVec3::new(1.0, 0.0, 0.5));
        simulation.set_threats(&[Threat::sphere(bread, 8.0).with_strength(-1.0)]).unwrap();
        let film = simulation.film(90.0, 0.5);
        let is_at_it = |fish: &Fish| fish.position.distance(bread) < 0.45;
        let feeding = Vec::from_iter(film.iter().flatten().copied().filter(is_at_it));
        let (depth, speed) = (-centre(&feeding).y, mean_speed(&feeding) / roaming);
        let longest =
            (0..10).map(|id| mean(film.iter().map(|fish| f64::from(is_at_it(&fish[id]))))).fold(0.0, f64::max);
        let events = simulation.events();
        let fed = HashSet::<_>::from_iter(events.iter().map(|event| event.id));
        println!(
            "koi, seed {seed}: {} visits by {}, {depth:.2} m deep at {speed:.2} of their speed; {longest:.2}",
            events.len(),
            fed.len()
        );
        assert!(events.iter().all(|event| event.kind == EventKind::Lured && event.position.distance(bread) < 0.6));
        assert!(fed.len() == 10 && depth < 0.22 && speed < 0.6 && longest < 0.35);
    }
}

#[test]
fn a_shoal_shares_a_lure_without_a_crush_and_leaves_when_it_goes() {
    for seed in seeds() {
        let (mut simulation, bait) = (open_water(30.0), DVec3::new(3.0, -5.0, 0.0));
        simulation.spawn(shoal(150).with_seed(seed)).unwrap();
        simulation.set_threats(&[Threat::sphere(bait, 20.0).with_strength(-1.0)]).unwrap();
        let film = simulation.run(5.0).film(40.0, 1.0);
        let close = film.iter().flatten().filter(|fish| fish.position.distance(bait) < 0.45);
        let (speed, touch) =
            (mean_speed(&Vec::from_iter(close.copied())), mean(film.iter().map(|fish| touching(fish, 0.3))));
        let fed = HashSet::<_>::from_iter(simulation.events().iter().map(|event| event.id));
        println!("shoal at a lure, seed {seed}: {} of 150 fed, at {speed:.2} m/s; {touch:.3} touch", fed.len());
        assert!(fed.len() > 100 && speed < 0.7 && touch < 0.1);
        assert_resumes(&mut simulation, open_water(60.0));
        simulation.set_threats(&[]).unwrap();
        assert!(mean_speed(&simulation.run(3.0).fish()) > 0.9);
    }
}
