//! What users stored with each release still opens, whole.

use shoaling::glam::{DVec3, Vec3};
use shoaling::{Parameter, Scene, Simulation, Snapshot};

use crate::harness::*;

/// A release's scene and its resumed snapshot, whose fish are checked against those that the release wrote.
fn resumed(release: &str) -> (Scene, Simulation) {
    let file = |extension| std::path::Path::new("tests/suite/data").join(format!("{release}-release.{extension}"));
    let scene = Scene::read(file("toml")).unwrap();
    let snapshot = Snapshot::from_bytes(&std::fs::read(file("snapshot")).unwrap()).unwrap();
    let mut simulation = scene.resume(GPU.device(), &snapshot).unwrap();
    let mut fish = simulation.fish();
    fish.sort_by_key(|fish| simulation.school(fish.school).unwrap().label);
    let rows = std::fs::read_to_string(file("csv")).unwrap();
    assert_eq!((simulation.steps(), fish.len()), (60, rows.lines().count() - 1));
    for (fish, row) in fish.iter().zip(rows.lines().skip(1)) {
        let row = Vec::from_iter(row.split(',').map(|field| field.parse::<f64>().unwrap()));
        assert_eq!([simulation.school(fish.school).unwrap().label as f64, fish.id.into()], row[1..3]);
        assert!(fish.position.distance(DVec3::from_slice(&row[3..])) < 1e-5);
        assert!(fish.velocity.as_dvec3().distance(DVec3::from_slice(&row[6..])) < 1e-5);
    }
    (scene, simulation)
}

#[test]
fn the_second_release_keeps_its_solids_its_tank_its_path_and_its_groups() {
    let (scene, mut simulation) = resumed("second");
    let schools = Vec::from_iter(simulation.schools().map(|(_, school)| school.clone()));
    assert_eq!((schools[0].groups, schools[0].species.slenderness, schools[2].affects), (0b1001, 0.95, 0b1000));
    assert_eq!((schools[0].path.as_ref().unwrap().duration, schools[1].inside), (Some(40.0), Some(1)));
    assert_eq!(Vec::from_iter(simulation.solids().map(|solid| solid.position.z)), [3.5, 5.0]);
    (0..90).for_each(|_| scene.apply(simulation.take_steps(1)).unwrap());
    let is_in_the_tank = |at: DVec3| (on_map(at) - schools[1].home).abs().max_element() < 2.0;
    assert!(simulation.fish()[70..82].iter().all(|fish| is_in_the_tank(fish.position)));
    assert_resumes(&mut simulation, open_water(60.0));
}

#[test]
fn the_first_release_keeps_its_floor_its_threats_and_its_obstacles() {
    let (_, simulation) = resumed("first");
    assert_eq!(simulation.floor_height([-15.0, -10.0]), Some(-7.75));
    assert_eq!(Vec::from_iter(simulation.threats().map(|threat| threat.a.x)), [-4.0, 9.0]);
    assert_eq!(simulation.obstacles().next().unwrap().a, DVec3::new(5.0, -9.0, 3.5));
}

#[test]
fn its_species_keep_their_numbers_and_have_newer_ones_at_zero() {
    let (_, simulation) = resumed("first");
    let (_, shoal) = simulation.schools().next().unwrap();
    let number = |name| Parameter::named(name).unwrap().get(&shoal.species);
    assert_eq!(["cohesion", "alignment", "cruise_speed", "glow"].map(number), [2.5, 5.5, 4.0, 1.0]);
    assert_eq!(shoal.current, Vec3::X * 0.1);
    for (_, school) in simulation.schools() {
        assert!(newer_parameters().all(|newer| newer.get(&school.species) == 0.0));
    }
}

#[test]
fn it_plays_on_and_is_saved_and_resumed_again() {
    let (scene, mut simulation) = resumed("first");
    (0..45).for_each(|_| scene.apply(simulation.take_steps(1)).unwrap());
    assert_eq!(Vec::from_iter(simulation.schools().map(|(_, school)| school.label)), [0, 1, 3, 4]);

    let saved = GPU.ask(|encoder| simulation.save(encoder)).unwrap();
    let mut again = scene.resume(GPU.device(), &Snapshot::from_bytes(&saved.to_bytes()).unwrap()).unwrap();
    assert!(again.take_steps(10).fish() == simulation.take_steps(10).fish());
}
