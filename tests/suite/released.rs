//! What users stored with the first release still opens, whole.

use shoaling::glam::{DVec3, Vec3};
use shoaling::{Parameter, Scene, Simulation, Snapshot, Species};

use crate::harness::*;

fn scene() -> Scene {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("first-release.asc"), include_str!("data/first-release.asc")).unwrap();
    Scene::from_text(folder.path().join("first-release.toml"), include_str!("data/first-release.toml")).unwrap()
}

fn resumed() -> Simulation {
    let snapshot = Snapshot::from_bytes(include_bytes!("data/first-release.snapshot")).unwrap();
    scene().resume(GPU.device(), &snapshot).unwrap()
}

#[test]
fn a_scene_resumes_its_snapshot_with_the_fish_that_the_release_wrote() {
    let mut simulation = resumed();
    let mut fish = simulation.fish();
    fish.sort_by_key(|fish| simulation.school(fish.school).unwrap().label);
    let rows = Vec::from_iter(include_str!("data/first-release.csv").lines().skip(1));
    assert_eq!((simulation.steps(), fish.len()), (60, rows.len()));
    for (fish, row) in fish.iter().zip(rows) {
        let row = Vec::from_iter(row.split(',').map(|field| field.parse::<f64>().unwrap()));
        assert_eq!([simulation.school(fish.school).unwrap().label as f64, fish.id.into()], row[1..3]);
        assert!(fish.position.distance(DVec3::from_slice(&row[3..])) < 1e-5);
        assert!(fish.velocity.as_dvec3().distance(DVec3::from_slice(&row[6..])) < 1e-5);
    }
    assert_eq!(simulation.floor_height([-15.0, -10.0]), Some(-7.75));
    assert_eq!(Vec::from_iter(simulation.threats().map(|threat| threat.a.x)), [-4.0, 9.0]);
    assert_eq!(simulation.obstacles().next().unwrap().a, DVec3::new(5.0, -9.0, 3.5));
}

#[test]
fn its_species_keep_their_numbers_and_have_newer_ones_at_zero() {
    let simulation = resumed();
    let (_, shoal) = simulation.schools().next().unwrap();
    let number = |name| Parameter::named(name).unwrap().get(&shoal.species);
    assert_eq!(["cohesion", "alignment", "cruise_speed", "glow"].map(number), [2.5, 5.5, 4.0, 1.0]);
    assert_eq!(shoal.current, Vec3::X * 0.1);
    for (_, school) in simulation.schools() {
        assert!(Species::PARAMETERS[FIRST_PARAMETERS..].iter().all(|newer| newer.get(&school.species) == 0.0));
    }
}

#[test]
fn it_plays_on_and_is_saved_and_resumed_again() {
    let (scene, mut simulation) = (scene(), resumed());
    (0..45).for_each(|_| scene.apply(simulation.take_steps(1)).unwrap());
    assert_eq!(Vec::from_iter(simulation.schools().map(|(_, school)| school.label)), [0, 1, 3, 4]);

    let saved = GPU.ask(|encoder| simulation.save(encoder)).unwrap();
    let mut again = scene.resume(GPU.device(), &Snapshot::from_bytes(&saved.to_bytes()).unwrap()).unwrap();
    assert!(again.take_steps(10).fish() == simulation.take_steps(10).fish());
}
