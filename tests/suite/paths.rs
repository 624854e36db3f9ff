//! Schools on paths.

use shoaling::glam::DVec3;
use shoaling::{Fish, Obstacle, Path, School, SchoolId, Simulation, Species, Threat, limits};

use crate::harness::*;
use crate::metrics::*;

fn at(x: f64, z: f64) -> DVec3 {
    DVec3::new(x, -5.0, z)
}

fn on(path: Path, seed: u64) -> (Simulation, SchoolId) {
    let mut simulation = open_water(30.0);
    let school = simulation.spawn(shoal(200).with_path(path).with_seed(seed)).unwrap();
    (simulation, school)
}

/// The frames in which the school's centre first comes within 2 m of each point, after the one before.
fn visits(film: &[Vec<Fish>], points: &[DVec3]) -> Vec<usize> {
    let mut frames = film.iter().enumerate();
    points.iter().map_while(|point| Some(frames.find(|(_, fish)| centre(fish).distance(*point) < 2.0)?.0)).collect()
}

#[cfg(feature = "cli")]
#[test]
fn a_school_laps_a_figure_of_eight_on_time_and_takes_the_right_branch() {
    for seed in seeds() {
        let mut simulation = project_scene("figure_of_eight", seed);
        let points = simulation.schools().next().unwrap().1.path.clone().unwrap().points;
        let film = simulation.film(85.0, 0.5);
        let visits = visits(&film, &[&points[..], &points, &points[..1]].concat());
        let together = film.iter().map(|fish| largest_group(fish, 1.32)).fold(1.0, f64::min);
        println!("eight, seed {seed}: at its points in half-seconds {visits:?}, {together:.2} together");
        assert!(visits.len() == 17 && (152..=162).contains(&visits[16]) && together > 0.9);
    }
}

#[test]
fn fish_keep_within_the_radius_and_still_flock() {
    let ring = |step: u32| DVec3::X.rotate_y(f64::from(step) * std::f64::consts::FRAC_PI_6) * 12.0 + at(0.0, 0.0);
    let stray = |fish: &Fish| (on_map(fish.position).length() - 12.0).hypot(fish.position.y + 5.0);
    for (seed, radius) in seeds().flat_map(|seed| [(seed, 1.5), (seed, 3.0)]) {
        let film = on(Path::new((0..12).map(ring), radius as f32).with_loop(true), seed).0.run(8.0).film(70.0, 1.0);
        let within = share(&film.concat(), |fish| stray(fish) < radius);
        let farthest = film.iter().flatten().map(stray).fold(0.0, f64::max) / radius;
        let (order, touch) =
            (mean(film.iter().map(|fish| polarisation(fish))), mean(film.iter().map(|fish| touching(fish, 0.3))));
        println!(
            "ring of {radius} m, seed {seed}: {within:.3} within, {farthest:.2} radii, {order:.2} polarised, {touch:.4} touch"
        );
        assert!(within > 0.99 && farthest < 1.4 && order > 0.8 && touch < 0.01);
        assert_eq!(visits(&film, &[3, 6, 9, 12].map(ring)).len(), 4);
    }
}

#[test]
fn every_species_retraces_a_path_round_a_post_and_roams_at_its_end() {
    // A shoal is the most apt to sweep its stragglers round the hairpin early.
    for (seed, name) in (1..).zip(Species::PRESETS.iter().chain(&["shoal"; 7])) {
        let species = Species::preset(name).unwrap();
        let cruise = f64::from(species.cruise_speed * species.body_length);
        let (count, radius) = if species.body_length > 1.0 { (1, 4.0) } else { (30, 2.0) };
        let points = [at(0.0, 0.0), at(20.0, 0.0), at(0.0, 0.0), DVec3::new(-15.0, -8.0, 0.0)];
        let mut simulation = open_water(20.0);
        simulation.set_obstacles(&[Obstacle::capsule([10.0, -20.0, 0.0], [10.0, 1.0, 0.0], 0.5)]).unwrap();
        let school = School::new(species, count, [0.0, 0.0], 8.0).with_seed(seed);
        simulation.spawn(school.with_path(Path::new(points, radius))).unwrap();
        let film = simulation.film(75.0 / cruise, 1.0);
        let turned_at = film.iter().map(|fish| centre(fish).x).fold(0.0, f64::max);
        let last = simulation.run(10.0).film(30.0, 1.0).concat();
        let farthest =
            last.iter().map(|fish| fish.position.distance(points[3])).fold(0.0, f64::max) / f64::from(radius);
        println!(
            "{name}: turned at {turned_at:.1} m, roams to {farthest:.2} radii, at ×{:.2}",
            mean_speed(&last) / cruise
        );
        assert!((17.0..24.0).contains(&turned_at) && farthest < 1.6 && mean_speed(&last) > 0.5 * cruise, "{name}");
    }
}

#[test]
fn the_end_of_a_path_comes_on_time() {
    for (seed, seconds) in seeds().flat_map(|seed| [16.0, 30.0, 60.0].map(|seconds| (seed, seconds))) {
        let path = Path::new([at(0.0, 0.0), at(20.0, 4.0), at(40.0, 0.0)], 2.0).with_duration(seconds);
        let film = on(path, seed).0.film(f64::from(seconds) + 4.0, 0.1);
        let arrival = 0.1 * film.iter().position(|fish| centre(fish).x > 39.0).unwrap_or(0) as f32;
        println!("timed for {seconds} s, seed {seed}: within a metre of the end at {arrival:.1} s");
        assert!((arrival - seconds * 39.0 / 40.0).abs() < 1.0);
    }
}

#[test]
fn a_school_flees_its_path_and_comes_back_to_the_same_branch() {
    let points = [at(-15.0, 0.0), at(15.0, 0.0), at(12.0, 12.0), at(0.0, 12.0), at(0.0, -15.0)];
    for seed in seeds() {
        let (mut simulation, _) = on(Path::new(points, 2.0), seed);
        while centre(&simulation.run(0.5).fish()).x < -1.5 {}
        simulation.set_threats(&[Threat::sphere(at(-0.5, 1.0), 5.0)]).unwrap();
        assert!(share(&simulation.run(2.0).fish(), |fish| fish.position.distance(at(-0.5, 1.0)) > 3.0) > 0.95);
        simulation.set_threats(&[]).unwrap();
        let film = simulation.film(75.0, 0.5);
        assert_eq!(visits(&film, &points[1..]).len(), 4, "seed {seed}");
        assert!(film[149].iter().all(|fish| fish.position.distance(points[4]) < 4.0), "seed {seed}");
    }
}

#[test]
fn a_new_path_is_joined_nearby_or_else_at_its_start() {
    let (mut simulation, school) = on(Path::new([at(0.0, 0.0), at(90.0, 0.0)], 2.0), 1);
    let mut follow = |path: Option<Path>, seconds| {
        simulation.edit(school, |school| school.path = path).unwrap();
        simulation.film(seconds, 0.5)
    };
    let beside = follow(Some(Path::new([at(-60.0, 4.0), at(25.0, 4.0)], 2.0)), 25.0);
    assert!(beside.iter().all(|fish| centre(fish).x > -1.0) && visits(&beside, &[at(25.0, 4.0)]).len() == 1);
    let far = [at(25.0, 45.0), at(5.0, 40.0), at(5.0, 25.0)];
    let film = follow(Some(Path::new(far, 2.0)), 80.0);
    for (id, point) in (0..200).flat_map(|id| far.map(|point| (id, point))) {
        // The school comes to the start at its full width, and only then narrows into the path.
        let near = if point == far[0] { 6.0 } else { 4.0 };
        assert!(film.iter().any(|fish| fish[id].position.distance(point) < near), "fish {id} misses {point}");
    }
    assert!(on_map(centre(&follow(None, 30.0)[59])).length() < 18.0, "with none, it goes home");
}

#[test]
fn a_predator_is_felt_far_along_a_path() {
    let passing = |fear_radius| {
        let (mut simulation, school) = on(Path::new([at(0.0, 0.0), at(150.0, 0.0)], 2.0).with_duration(60.0), 1);
        let mut species = Species::koi();
        (species.depth_min, species.depth_max) = (9.0, 11.0);
        simulation.spawn(School::new(species, 1, [120.0, 0.0], 1.0).with_fear_radius(fear_radius)).unwrap();
        let film = simulation.run(42.0).film(12.0, 0.5).concat();
        film.iter().filter(|fish| fish.school == school).map(|fish| fish.startle).fold(0.0, f32::max)
    };
    assert_eq!([passing(0.0), passing(4.0)], [0.0, 1.0]);
}

#[test]
fn a_path_is_resumed_exactly() {
    let path = Path::new([at(0.0, 0.0), at(6.0, 3.0), at(0.0, 6.0)], 2.0).with_loop(true);
    let (mut simulation, school) = on(path.clone(), 1);
    simulation.run(4.0).edit(school, |school| school.path = Some(path.with_duration(9.0))).unwrap();
    assert_resumes(simulation.run(4.0), open_water(60.0));
    simulation.edit(school, |school| school.path = Some(Path::new([at(9.0, 0.0)], 1.0))).unwrap();
    assert_resumes(&mut simulation, open_water(60.0));
}

#[test]
fn a_bad_path_is_refused_and_changes_nothing() {
    let line = || Path::new([at(0.0, 0.0), at(9.0, 0.0)], 2.0);
    let (mut simulation, school) = on(line(), 1);
    for (field, path) in [
        ("path", Path::new::<DVec3>([], 2.0)),
        ("path", Path::new([at(0.0, 0.0), at(f64::NAN, 0.0)], 2.0)),
        ("path", Path::new([at(0.0, 9000.0)], 2.0)),
        ("path", Path::new((0..=limits::PATH_POINTS).map(|x| at(x.into(), 0.0)), 2.0)),
        ("path_radius", Path::new([at(0.0, 0.0)], 0.0)),
        ("path_duration", line().with_duration(f32::NAN)),
    ] {
        assert_eq!(refused_field(simulation.spawn(shoal(5).with_path(path.clone()))), field);
        assert_eq!(refused_field(simulation.edit(school, |school| school.path = Some(path))), field);
    }
    assert!(simulation.run(1.0).fish() == on(line(), 1).0.run(1.0).fish());
}

#[test]
fn a_path_of_repeated_points_is_one_place_to_roam() {
    for is_loop in [false, true] {
        let fish = on(Path::new([at(3.0, 0.0); 3], 3.0).with_loop(is_loop).with_duration(2.0), 1).0.run(15.0).fish();
        assert!(fish.iter().all(|fish| fish.position.distance(at(3.0, 0.0)) < 4.5) && mean_speed(&fish) > 0.6);
    }
}
