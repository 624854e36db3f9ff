//! Fish among meshes, and among very many things.

use std::collections::HashSet;

use shoaling::glam::{DVec3, Quat, Vec3};
use shoaling::{Mesh, Obstacle, School, Simulation, Snapshot, Solid, Species, Threat, limits};

use crate::harness::*;
use crate::metrics::*;
use crate::shapes::*;

/// An open hull that a cabin passes through, with a thin mast and a sail of no thickness.
fn wreck() -> Shape {
    Shape::fence(&[[-5.0, -1.5], [3.0, -1.5], [6.0, 0.0], [3.0, 1.5], [-5.0, 1.5]], 0.0, 2.5)
        .and(Shape::block([-3.0, 2.0, -2.0], [-1.0, 3.5, 1.0]))
        .and(Shape::block([1.0, 0.0, -0.03], [1.06, 7.0, 0.03]))
        .and(Shape::sheet([2, 2], |s, t| Vec3::new(1.2 + s * (1.0 - s), 3.5 + 3.0 * t, 4.0 * s - 2.0)))
}

#[test]
fn a_calm_shoal_steers_round_a_wreck_and_a_rock_and_comes_close_to_them() {
    let solids = [
        Solid::new(&wreck().mesh(), [-3.0, -6.0, 2.0])
            .with_rotation(Quat::from_rotation_y(0.6) * Quat::from_rotation_x(0.2)),
        Solid::new(&Shape::mound(1.0, [10, 4]).mesh(), [5.0, -6.0, -5.0]).with_scale([3.0, 4.0, -2.0]),
    ];
    for seed in seeds() {
        let mut simulation = among(&solids, -6.0, 30.0);
        simulation.spawn(School::new(Species::shoal(), 200, [0.0, 0.0], 10.0).with_seed(seed)).unwrap();
        let (mut film, mut overlap) = (Vec::new(), 0f64);
        watch_solids(&mut simulation, 40.0, |fish| {
            overlap = overlap.max(overlapping(fish, 0.15));
            film.push(fish.to_vec());
        });
        let clamped = simulation.take_census().clamps as f64 / (200.0 * 1200.0);
        let frames = film.iter().step_by(10).flatten();
        let close =
            frames.filter(|fish| fish.position.y > -5.3 && is_near_wall(&simulation, fish.position, 0.6)).count();
        println!(
            "wreck, seed {seed}: {:.4} % clamped, overlap {overlap:.3}, {close} sightings within 2 BL",
            100.0 * clamped
        );
        assert!(clamped < 0.002 && overlap <= 0.02 && close > 100);
    }
}

#[test]
fn no_chased_fish_crosses_a_triangle_that_rests_or_moves_at_any_step_rate() {
    let mut reckless = Species::shoal();
    (reckless.avoidance, reckless.max_speed, reckless.fear) = (0.0, 40.0, 300.0);
    let cases = [(5.0, 0.0), (5.0, -4.0), (30.0, 0.0), (30.0, -9.0), (240.0, -1.0), (1000.0, 0.0)];
    for (seed, (step_rate, speed)) in seeds().flat_map(|seed| cases.map(|case| (seed, case))) {
        let wreck = Solid::new(&wreck().mesh(), [100_003.0, -6.5, 0.0])
            .with_rotation(Quat::from_rotation_y(1.4 + seed as f32))
            .with_scale([1.0, 1.1, 0.8])
            .with_velocity([speed, 0.0, 0.0]);
        let mut simulation = among(&[wreck], -6.0, step_rate);
        simulation.spawn(School::new(reckless.clone(), 120, [100_000.0, 0.0], 2.5).with_seed(seed)).unwrap();
        simulation.set_threats(&[Threat::sphere([99_990.0, -3.0, 0.0], 30.0)]).unwrap();
        watch_solids(&mut simulation, (900.0 / step_rate).min(4.0), |fish| {
            assert!(fish.iter().all(|fish| (-6.0..0.0).contains(&fish.position.y)));
        });
        assert!(simulation.take_census().clamps > 10, "at {step_rate} Hz the fish did reach it");
    }
}

#[test]
fn a_shoal_that_is_driven_at_a_wreck_stays_apart_and_none_is_pinned() {
    for seed in seeds() {
        let wreck = Solid::new(&wreck().mesh(), [6.0, -5.0, 0.0]).with_rotation(Quat::from_rotation_y(1.5));
        let mut simulation = among(&[wreck], -5.0, 30.0);
        simulation.spawn(School::new(Species::shoal(), 200, [1.0, 0.0], 4.0).with_seed(seed)).unwrap();
        simulation.set_threats(&[Threat::sphere([-8.0, -3.0, 0.0], 9.0).with_velocity([1.0, 0.0, 0.0])]).unwrap();
        let mut film = Vec::new();
        watch_solids(&mut simulation, 15.0, |fish| film.push(fish.to_vec()));
        let overlap = film.iter().map(|fish| overlapping(fish, 0.15)).fold(0.0, f64::max);
        println!("driven at a wreck, seed {seed}: overlap {overlap:.3}, longest stay {} steps", longest_stay(&film));
        assert!(overlap <= 0.03 && longest_stay(&film) < 60);
    }
}

#[test]
fn a_shoal_goes_under_a_boom_and_through_an_arch_to_its_home() {
    let side = |z: f32| Shape::block([-0.5, -7.0, z], [0.5, 1.0, z + 39.0]);
    let lintel = Shape::block([-0.5, -2.5, -40.0], [0.5, 1.0, 40.0]);
    for (case, wall) in [("a boom", lintel.clone()), ("an arch", lintel.and(side(-40.5)).and(side(1.5)))] {
        let mut went_beneath = Vec::new();
        for seed in seeds() {
            let mut simulation = among(&[wall.solid()], -6.0, 30.0);
            let school = simulation.spawn(School::new(Species::shoal(), 60, [-8.0, 0.0], 2.0).with_seed(seed)).unwrap();
            simulation.edit(school, |school| (school.home.x, school.home_radius) = (12.0, 6.0)).unwrap();
            // Fish that meet the wall beside the arch follow it away. They come back, or go round its end, which
            // takes up to 80 s.
            let (mut seconds, mut through, mut beneath) = (0.0, 0.0, HashSet::new());
            while through < 0.8 && seconds < 120.0 {
                watch_solids(&mut simulation, 5.0, |fish| {
                    let is_beneath = |at: DVec3| at.x.abs() < 0.5 && at.z.abs() < 40.0;
                    beneath.extend(fish.iter().filter(|fish| is_beneath(fish.position)).map(|fish| fish.id));
                });
                (seconds, through) = (seconds + 5.0, share(&simulation.fish(), |fish| fish.position.x > 0.5));
            }
            println!("{case}, seed {seed}: {through:.2} came past in {seconds} s, {} of 60 beneath it", beneath.len());
            assert!(through >= 0.8);
            went_beneath.push(beneath.len());
        }
        // A school with no route may miss the arch as one, so the seeds count together.
        assert!(went_beneath.iter().sum::<usize>() > 30 * went_beneath.len());
    }
}

/// The change in the velocity of a fish that swims along x at a wall 0.9 m off.
fn swerve(build: impl Fn(&mut Simulation)) -> Vec3 {
    let (mut simulation, mut species) = (open_water(60.0), steady(Species::shoal()));
    (species.wander, species.pace, species.depth_pull, species.max_acceleration) = (0.0, 0.0, 0.0, 1000.0);
    let school = simulation.spawn(School::new(species, 1, [0.0, 5.0], 50.0)).unwrap();
    simulation.place_fish(school, &[([0.1, -4.0, 0.0], [1.2, 0.0, 0.0])]).unwrap();
    build(&mut simulation);
    (simulation.take_steps(1).fish()[0].velocity - Vec3::X * 1.2) * 60.0
}

#[test]
fn a_mesh_a_capsule_and_a_shore_turn_a_fish_as_the_model_says() {
    // The look is 3 m long, and widens from 0.045 m by 0.255 m. At 0.9 m the best way is at a right angle.
    let expected = |clear: f32| Vec3::new(-0.25, 0.0, 1.0) * 5.0 * 1.2 * (1.0 - clear) / (0.3 + clear);
    let cone = (0.9 - 0.045) / 3.255;
    let net = Shape::sheet([3, 3], |s, t| Vec3::new(1.0, -20.0 * s, 40.0 * t - 20.0)).solid();
    let ball = Obstacle::sphere([501.0, -4.0, 0.0], 500.0);
    let cliff = terrain(20.0, 0.25, |point| if point.x > 1.0 { f64::NAN } else { -12.0 });
    let swerves = [
        (swerve(|simulation| simulation.set_solids(std::slice::from_ref(&net)).unwrap()), cone),
        (swerve(|simulation| simulation.set_obstacles(std::slice::from_ref(&ball)).unwrap()), cone),
        (swerve(|simulation| simulation.set_heightfield(cliff.clone()).unwrap()), 3.0 / 12.0),
    ];
    for (swerve, clear) in swerves {
        assert!(swerve.distance(expected(clear)) < 0.06 * swerve.length(), "{swerve} is not {}", expected(clear));
    }
}

#[test]
fn as_many_far_things_as_the_limits_allow_change_no_bit_in_any_order() {
    let random = &mut Random(1);
    let mut far = || DVec3::new(random.between(60.0, 900.0), -5.0, random.between(-900.0, 900.0));
    let rock = Shape::mound(2.0, [8, 3]).mesh();
    let mut obstacles = vec![Obstacle::capsule([2.0, -12.0, 0.0], [2.0, 0.0, 1.0], 0.3)];
    let mut solids = vec![Solid::new(&rock, [-1.0, -4.0, 0.0]).with_velocity([0.2, 0.0, 0.0])];
    let mut threats = vec![Threat::sphere([0.0, -3.0, 4.0], 4.0)];
    let run = |obstacles: &[Obstacle], solids: &[Solid], threats: &[Threat]| {
        let mut simulation = among(solids, -12.0, 30.0);
        simulation.set_obstacles(obstacles).unwrap();
        simulation.set_threats(threats).unwrap();
        simulation.spawn(School::new(Species::shoal(), 300, [0.0, 0.0], 4.0)).unwrap();
        bits(&simulation.take_steps(30).fish())
    };
    let alone = run(&obstacles, &solids, &threats);
    assert!(
        [run(&[], &solids, &threats), run(&obstacles, &[], &threats), run(&obstacles, &solids, &[])]
            .iter()
            .all(|fish| *fish != alone)
    );

    obstacles.extend((1..limits::OBSTACLES).map(|_| Obstacle::sphere(far(), 1.0)));
    solids.extend((1..limits::SOLIDS).map(|_| Solid::new(&rock, far())));
    threats.extend((1..limits::THREATS).map(|_| Threat::sphere(far(), 5.0).with_velocity([1.0, 0.0, 0.0])));
    assert!(run(&obstacles, &solids, &threats) == alone);
    obstacles.reverse();
    solids.reverse();
    threats.reverse();
    assert!(run(&obstacles, &solids, &threats) == alone);
}

/// Many things make the step search only near each home, which must miss nothing that a fish would have met.
#[test]
fn many_things_change_no_bit_for_fish_that_stray_or_that_something_rushes_at() {
    let random = &mut Random(2);
    let homes = [[-500.0, 0.0], [0.0, 0.0], [32_768.0, -70_000.0]].map(|[x, z]| DVec3::new(x, -5.0, z));
    // The first home is empty, and its fish see a ball that lies just beyond its vicinity.
    let (mut obstacles, mut threats) = (vec![Obstacle::sphere(homes[0] + 14.0 * DVec3::X, 0.5)], Vec::new());
    let mut fish = vec![Vec::from_iter((0..600).map(|_| (homes[0] + random.in_box([13.0, 1.0, 1.0]), Vec3::X)))];
    for &home in &homes[1..] {
        let mut near = || home + random.in_box([24.0, 2.0, 24.0]);
        obstacles.extend((0..110).map(|_| near()).map(|at| Obstacle::capsule(at.with_y(-12.0), at.with_y(0.0), 0.3)));
        obstacles.push(Obstacle::sphere(home + 30.0 * DVec3::X, 4.0).with_velocity([-12.0, 0.0, 0.0]));
        threats.extend([0.0, 9.0, 15.0, 21.0].map(|z| Threat::sphere(home + z * DVec3::Z, 3.0)));
        fish.push(Vec::from_iter((0..600).map(|_| (near(), Vec3::X))));
    }
    let run = |obstacles: &[Obstacle]| {
        let mut simulation = open_water(30.0);
        simulation.set_obstacles(obstacles).unwrap();
        simulation.set_threats(&threats).unwrap();
        for (home, fish) in homes.iter().zip(&fish) {
            let school = simulation.spawn(School::new(Species::shoal(), 600, on_map(*home), 8.0)).unwrap();
            simulation.place_fish(school, fish).unwrap();
        }
        bits(&simulation.take_steps(20).fish())
    };
    let among_few = run(&obstacles);
    obstacles.extend((0..1000).map(|_| Obstacle::sphere(random.in_box([900.0, 1.0, 900.0]) + 1000.0 * DVec3::X, 1.0)));
    assert!(run(&obstacles) == among_few);
}

#[test]
fn a_shoal_swims_through_a_kelp_forest_of_thousands() {
    let random = &mut Random(2);
    let stalks = Vec::from_iter((0..3000).map(|_| random.in_box([50.0, 0.0, 50.0])));
    let kelp = Vec::from_iter(stalks.iter().map(|at| Obstacle::capsule(at.with_y(-12.0), at.with_y(-0.5), 0.06)));
    let mut simulation = open_water(30.0);
    simulation.set_obstacles(&kelp).unwrap();
    simulation.spawn(shoal(200)).unwrap();
    let film = simulation.film(20.0, 0.5);
    assert!(film.iter().flatten().all(|fish| stalks.iter().all(|at| on_map(fish.position - at).length() > 0.06)));
    let (speed, clamped) =
        (mean(film.iter().map(|fish| mean_speed(fish))), simulation.take_census().clamps as f64 / 120_000.0);
    println!("kelp: {speed:.2} m/s, {:.4} % clamped", 100.0 * clamped);
    assert!(speed > 0.7 && clamped < 0.005 && longest_stay(&film) < 4);
}

#[test]
fn solids_are_moved_and_removed_from_step_to_step_and_outlive_a_dropped_encoder() {
    let net = Shape::sheet([2, 2], |s, t| Vec3::new(0.0, 1.0 - 20.0 * s, 200.0 * t - 100.0)).mesh();
    let rocks = Vec::from_iter((1..9).map(|size| Shape::mound(1.0, [20 * size, 20]).mesh()));
    let mut simulation = open_water(30.0);
    simulation.spawn(School::new(Species::shoal(), 80, [0.0, 0.0], 4.0)).unwrap();
    for step in 0..180 {
        let net = Solid::new(&net, [-6.0 + 0.1 * f64::from(step), 0.0, 0.0]).with_velocity([3.0, 0.0, 0.0]);
        let solids = [Solid::new(&rocks[step as usize / 9 % 8], [0.0, -12.0, 90.0]), net];
        // The dropped step carries a new mesh. It is then taken again, or the net would jump past the fish against it.
        if step % 45 == 0 {
            simulation.set_solids(&solids).unwrap();
            simulation.step(&mut GPU.device().create_command_encoder(&Default::default())).unwrap();
        }
        simulation.set_solids(&solids).unwrap();
        simulation.take_steps(1);
    }
    assert!(simulation.fish().iter().all(|fish| fish.position.x > 12.0));
    simulation.set_solids(&[]).unwrap();
    assert!(centre(&simulation.run(12.0).fish()).x < 8.0);
}

#[test]
fn a_snapshot_keeps_solids_and_each_mesh_once() {
    let (wreck, tank) = (wreck().mesh(), Shape::tub([20.0, -3.0, 0.0], [24.0, 0.5, 3.0]).solid());
    let drifting = Solid::new(&wreck, [-6.0, -6.0, 0.0]).with_velocity([1.0, 0.0, 0.0]).with_scale([1.0, 0.9, -1.0]);
    let mut original = among(&[drifting, tank, Solid::new(&wreck, [0.0, -6.0, 5.0])], -6.0, 30.0);
    original.spawn(School::new(Species::shoal(), 100, [0.0, 0.0], 5.0)).unwrap();
    original.spawn(School::new(Species::koi(), 3, [22.0, 1.0], 5.0).with_inside(1)).unwrap();
    let bytes = GPU.ask(|encoder| original.take_steps(20).save(encoder)).unwrap().to_bytes();

    let mut resumed = open_water(60.0);
    resumed.load(&Snapshot::from_bytes(&bytes).unwrap()).unwrap();
    assert!(resumed.solids().eq(original.solids()) && resumed.schools().eq(original.schools()));
    assert!(resumed.take_steps(90).fish() == original.take_steps(90).fish());
    let vertex: &[u8] = bytemuck::cast_slice(&[[1.06f32, 7.0, 0.03]]);
    let in_mesh = wreck.vertices().iter().filter(|vertex| vertex.to_array() == [1.06, 7.0, 0.03]).count();
    assert_eq!(bytes.windows(12).filter(|window| *window == vertex).count(), in_mesh);
}

#[test]
fn bad_meshes_and_solids_are_refused_by_name_and_change_nothing() {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    assert_eq!(refused_field(Mesh::new(&corners, &[])), "triangles");
    assert_eq!(refused_field(Mesh::new(&corners, &[[0, 1, 1]])), "triangles");
    assert_eq!(refused_field(Mesh::new(&corners, &[[0, 1, 2], [0, 1, 3]])), "triangles[1]");
    assert_eq!(refused_field(Mesh::new(&[[0.0; 3], [f32::NAN; 3], [1.0; 3]], &[[0, 1, 2]])), "vertices[1]");
    assert_mentions(Mesh::new(&corners, &vec![[0, 1, 2]; 2_000_001]).unwrap_err(), &["2000001", "2000000"]);
    let mesh = Mesh::new(&corners, &[[2, 2, 2], [0, 1, 2]]).unwrap();
    assert_eq!(mesh.triangles(), [[0, 1, 2]]);

    let good = Solid::new(&mesh, [0.0; 3]);
    let mut simulation = among(std::slice::from_ref(&good), -12.0, 60.0);
    for (field, bad) in [
        ("position", Solid::new(&mesh, [f64::NAN; 3])),
        ("rotation", good.clone().with_rotation([0.0; 4])),
        ("scale", good.clone().with_scale([1.0, 1.0, 0.0])),
        ("scale", good.clone().with_scale([1e5; 3])),
        ("velocity", good.clone().with_velocity([f32::INFINITY; 3])),
        ("angular_velocity", good.clone().with_angular_velocity([0.0, f32::NAN, 0.0])),
    ] {
        assert_eq!(refused_field(simulation.set_solids(&[good.clone(), bad])), format!("solids[1].{field}"));
    }
    assert_eq!(refused_field(simulation.set_solids(&vec![good.clone(); 4097])), "solids");
    assert!(simulation.solids().eq([good]));
}
