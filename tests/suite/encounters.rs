//! Fish meet obstacles, boats, lures, other schools and predators.

use shoaling::glam::{DVec2, DVec3, Vec3};
use shoaling::{Fish, Obstacle, School, SchoolId, Simulation, Species, Threat};

use crate::harness::*;
use crate::metrics::*;

#[track_caller]
fn assert_outside(fish: &[Fish], obstacle: &Obstacle) {
    let axis = obstacle.b - obstacle.a;
    for fish in fish {
        let along = ((fish.position - obstacle.a).dot(axis) / axis.length_squared().max(1e-9)).clamp(0.0, 1.0);
        assert!(
            fish.position.distance(obstacle.a + axis * along) > obstacle.radius.into(),
            "{fish:?} is in {obstacle:?}"
        );
    }
}

/// Spawns a school, then moves it so that its centre is at `from`, swimming along x at `speed`.
fn launch(simulation: &mut Simulation, school: School, from: [f64; 3], speed: f32) -> SchoolId {
    let id = simulation.spawn(school).unwrap();
    let fish = GPU.ask(|encoder| simulation.read_school(encoder, id)).unwrap();
    let shift = DVec3::from(from) - centre(&fish);
    simulation
        .place_fish(id, &Vec::from_iter(fish.iter().map(|fish| (fish.position + shift, Vec3::X * speed))))
        .unwrap();
    id
}

fn roomy(species: Species, count: u32, seed: u64) -> School {
    School::new(species, count, [0.0, 0.0], 40.0).with_seed(seed)
}

/// Stands a post where the same shoal, without it, is after six seconds. Gives the share of the fish that pass on its
/// left, and the share in the largest group after `seconds`.
fn meet_post(count: u32, radius: f32, seconds: f64, seed: u64) -> (f64, f64) {
    let [mut unhindered, mut simulation] = [0, 1].map(|_| {
        let mut simulation = open_water(30.0);
        simulation.spawn(roomy(Species::shoal(), count, seed)).unwrap();
        simulation
    });
    let arrived = unhindered.run(6.0).fish();
    let (at, course) = (centre(&arrived), arrived.iter().map(|fish| on_map(fish.velocity.as_dvec3())).sum::<DVec2>());
    let post = Obstacle::capsule(at.with_y(-12.0), at.with_y(1.0), radius);
    simulation.set_obstacles(std::slice::from_ref(&post)).unwrap();
    let mut sides = vec![0.0; count as usize];
    let mut nearest = f64::MAX;
    simulation.watch(14.0, |fish| {
        nearest =
            fish.iter().map(|fish| on_map(fish.position - at).length() - f64::from(radius)).fold(nearest, f64::min);
        assert_outside(fish, &post);
        assert!(overlapping(fish, 0.15) <= 0.01);
        for fish in fish.iter().filter(|fish| on_map(fish.position - at).dot(course) < 0.0) {
            sides[fish.id as usize] = course.perp_dot(on_map(fish.position - at)).signum();
        }
    });
    assert!(nearest < 0.6, "the fish did meet it, and came within two body lengths");
    let left = mean(sides.iter().map(|side| side.max(0.0)));
    let rejoined = largest_group(&simulation.run(seconds - 14.0).fish(), 1.5);
    println!("{count} at a post of radius {radius}, seed {seed}: {left:.2} went left, {rejoined:.2} in one group");
    (left, rejoined)
}

#[test]
fn a_shoal_parts_around_a_post_and_rejoins() {
    for seed in seeds() {
        let (left, rejoined) = meet_post(500, 1.0, 24.0, seed);
        assert!((0.1..0.9).contains(&left) && rejoined >= 0.9);
    }
}

#[test]
fn a_shoal_is_whole_again_after_a_pier_that_is_wider_than_itself() {
    // Most shoals pass it on one side. Among this many seeds it splits some.
    let outcomes = Vec::from_iter(seeds().chain(101..107).map(|seed| meet_post(120, 2.5, 36.0, seed)));
    assert!(outcomes.iter().all(|(_, rejoined)| *rejoined >= 0.9));
    assert!(outcomes.iter().any(|(left, _)| (0.1..0.9).contains(left)));
}

#[test]
fn no_fish_spawns_in_an_obstacle() {
    let mut simulation = open_water(60.0);
    let rocks = [Obstacle::sphere([0.0, -3.0, 0.0], 4.0), Obstacle::capsule([-9.0, -3.0, 5.0], [9.0, -4.0, 5.0], 1.0)];
    simulation.set_obstacles(&rocks).unwrap();
    simulation.spawn(shoal(2000)).unwrap();
    let fish = simulation.fish();
    rocks.iter().for_each(|rock| assert_outside(&fish, rock));
    assert!(least_gap(&fish, 0.3) >= 0.15);
}

#[test]
fn no_fish_enters_a_fast_hull_a_thin_post_or_a_wedge_in_shallow_water() {
    let hull = Obstacle::capsule([-14.0, -0.5, 0.0], [-8.0, -0.5, 0.0], 1.4).with_velocity([8.0, 0.0, 0.0]);
    let posts = (-8..8)
        .map(|index| Obstacle::capsule([5.0, -3.0, 0.5 * f64::from(index)], [5.0, 1.0, 0.5 * f64::from(index)], 0.05));
    let wedge = [-1.0, 1.0].map(|side| Obstacle::sphere([5.0, -1.0, 1.8 * side], 2.0));
    for (obstacles, chased) in [(vec![hull], false), (posts.collect(), true), (wedge.to_vec(), true)] {
        let mut simulation = open_water(15.0);
        simulation.set_floor(-2.0).unwrap();
        let mut species = Species::shoal();
        species.avoidance = 0.0;
        launch(&mut simulation, roomy(species, 150, 1), [0.0, -1.0, 0.0], 1.2);
        simulation.set_obstacles(&obstacles).unwrap();
        simulation.set_threats(&Vec::from_iter(chased.then(|| Threat::sphere([-12.0, -1.0, 0.0], 40.0)))).unwrap();
        for _ in 0..45 {
            let fish = simulation.take_steps(1).fish();
            simulation.obstacles().for_each(|obstacle| assert_outside(&fish, &obstacle));
            assert!(fish.iter().all(|fish| (-2.0..0.0).contains(&fish.position.y)));
        }
        assert!(simulation.take_census().clamps > 10, "the fish did reach it");
    }
}

#[test]
fn a_barge_in_shallow_water_does_not_crush_a_shoal_under_itself() {
    for seed in seeds() {
        let mut simulation = open_water(30.0);
        simulation.set_floor(-3.0).unwrap();
        let barge = Obstacle::capsule([-12.0, -1.0, -12.0], [-12.0, -1.0, 12.0], 2.5).with_velocity([1.0, 0.0, 0.0]);
        simulation.set_obstacles(&[barge]).unwrap();
        simulation.spawn(School::new(Species::shoal(), 300, [0.0, 0.0], 8.0).with_seed(seed)).unwrap();
        let mut overlap = 0f64;
        simulation.watch(30.0, |fish| overlap = overlap.max(overlapping(fish, 0.15)));
        println!("barge, seed {seed}: overlap {overlap:.3}");
        assert!(overlap <= 0.01);
    }
}

/// How much one step with a threat changes the velocity of a fish at a point.
fn startle(at: [f64; 3], threat: Threat) -> f32 {
    let velocity = |threats: &[Threat]| {
        let mut simulation = open_water(30.0);
        let school = simulation.spawn(shoal(1)).unwrap();
        simulation.edit(school, |school| (school.species.wariness, school.species.fountain) = (0.0, 0.0)).unwrap();
        simulation.place_fish(school, &[(at, [0.0, 0.0, 1.2])]).unwrap();
        simulation.set_threats(threats).unwrap();
        simulation.take_steps(1).fish()[0].velocity
    };
    velocity(&[threat]).distance(velocity(&[]))
}

#[test]
fn a_boat_scares_along_its_length_and_a_fast_one_skips_nobody() {
    let boat = Threat::capsule([-10.0, -3.0, 0.0], [10.0, -3.0, 0.0], 2.0);
    let along = [-9.0, 0.0, 9.0].map(|x| startle([x, -3.0, 1.0], boat.clone()));
    assert!(along.iter().all(|change| (change - along[1]).abs() < 1e-3 && *change > 0.2), "{along:?}");
    assert_eq!(startle([13.0, -3.0, 1.0], boat), 0.0);

    // In one step it goes from 10 m before the fish to 10 m past it.
    let dart = Threat::sphere([-10.0, -3.0, 0.0], 2.0).with_velocity([600.0, 0.0, 0.0]);
    assert!((startle([0.0, -3.0, 1.0], dart) - along[1]).abs() < 1e-3);
}

#[test]
fn a_threat_does_not_echo_where_positions_wrap() {
    assert_eq!(startle([0.0, -3.0, 1.0], Threat::sphere([65_536.0, -3.0, 0.0], 5.0)), 0.0);
}

#[test]
fn a_lure_draws_koi_and_a_fearless_species_ignores_threats() {
    let mut simulation = open_water(30.0);
    let mut species = Species::koi();
    species.fear = 0.0;
    simulation.spawn(School::new(species, 6, [0.0, 0.0], 8.0)).unwrap();
    let food = DVec3::new(4.0, -0.8, 3.0);
    simulation.set_threats(&[Threat::sphere(food, 14.0).with_strength(-1.0), Threat::sphere(food, 14.0)]).unwrap();
    let distance = mean(simulation.run(20.0).film(10.0, 1.0).iter().flatten().map(|fish| fish.position.distance(food)));
    assert!(distance < 1.5, "{distance}");
}

#[test]
fn two_shoals_that_meet_head_on_keep_apart() {
    for seed in seeds() {
        let mut simulation = open_water(30.0);
        launch(&mut simulation, roomy(Species::shoal(), 300, seed), [-5.0, -3.5, 0.0], 1.2);
        launch(&mut simulation, roomy(Species::shoal(), 300, seed + 1000), [5.0, -3.5, 0.0], -1.2);
        let (mut gap, mut met) = (0.3f64, false);
        simulation.watch(12.0, |fish| {
            gap = gap.min(least_gap(fish, 0.3));
            met |= close_pairs(fish, 0.6).iter().any(|(a, b)| fish[*a].school != fish[*b].school);
        });
        println!("head on, seed {seed}: gap {:.2} BL", gap / 0.3);
        assert!(met && gap >= 0.15);
    }
}

#[test]
fn strangers_that_dart_head_on_foresee_the_touch() {
    for apart in 10..20 {
        let mut simulation = open_water(30.0);
        for side in [-1.0f32, 1.0] {
            let from = [f64::from(side) * 0.015 * f64::from(apart), -3.5, 0.0];
            launch(&mut simulation, roomy(Species::shoal(), 1, 1), from, -2.5 * side);
        }
        simulation.watch(0.2, |fish| assert!(least_gap(fish, 0.3) >= 0.15, "from {apart} tenths of a body: {fish:?}"));
    }
}

#[test]
fn identical_schools_in_one_place_part() {
    let mut simulation = open_water(60.0);
    (0..2).for_each(|_| _ = simulation.spawn(shoal(100)).unwrap());
    assert!(least_gap(&simulation.run(3.0).fish(), 0.3) >= 0.15);
}

/// The nearest that a shoal's fish come to a cruiser that swims through it, and the shoal's top mean speed.
fn pass_through(fear_radius: f32, seed: u64) -> (f64, f64) {
    let mut simulation = open_water(30.0);
    launch(&mut simulation, roomy(Species::shoal(), 400, seed), [-5.0, -3.5, 0.0], 1.2);
    let mut cruiser = Species::cruiser();
    cruiser.hunt = 0.0;
    launch(&mut simulation, roomy(cruiser, 1, seed).with_fear_radius(fear_radius), [6.0, -3.5, 0.0], -1.1);
    let (mut nearest, mut speed) = (f64::MAX, 0f64);
    simulation.watch(9.0, |fish| {
        let (shoal, cruiser) = (&fish[..400], fish[400]);
        nearest = shoal.iter().map(|fish| fish.position.distance(cruiser.position)).fold(nearest, f64::min);
        speed = speed.max(mean_speed(shoal));
        assert!(overlapping(shoal, 0.15) <= 0.01);
    });
    (nearest, speed)
}

#[test]
fn a_shoal_parts_around_a_cruiser_and_flees_a_predator() {
    for seed in seeds() {
        let (calm, frightened) = (pass_through(0.0, seed), pass_through(6.0, seed));
        println!("cruiser, seed {seed}: nearest and speed {calm:.2?}; as a predator {frightened:.2?}");
        assert!((1.0..2.5).contains(&calm.0), "it went through the shoal, and no fish touched it");
        // The fountain takes fish past a predator and not straight away, so they keep 0.9 to 1.7 m farther off.
        assert!(frightened.0 > calm.0 + 0.75 && frightened.1 > 1.2 * calm.1);
    }
}

#[test]
fn a_fear_radius_does_not_change_how_predators_school() {
    let [plain, feared] = [0.0, 30.0].map(|fear_radius| {
        let mut simulation = open_water(30.0);
        simulation.spawn(shoal(5000).with_fear_radius(fear_radius)).unwrap();
        (bits(&simulation.take_steps(20).fish()), simulation.take_census().sampled_fish)
    });
    assert!(plain == feared && feared.1 == 0);
}

#[test]
fn a_dense_school_of_predators_frightens_out_to_its_fear_radius_and_no_farther() {
    let push_at = |distance: f64| {
        let (mut simulation, mut prey, random) = (open_water(60.0), steady(Species::shoal()), &mut Random(1));
        (prey.wander, prey.pace, prey.fear, prey.depth_pull) = (0.0, 0.0, 0.01, 0.0);
        let prey = simulation.spawn(School::new(prey, 1, [0.0, 0.0], 100.0)).unwrap();
        simulation.place_fish(prey, &[([distance, -5.0, 0.0], Vec3::X)]).unwrap();
        let predators = simulation.spawn(shoal(5000).with_fear_radius(30.0)).unwrap();
        let ball = Vec::from_iter((0..5000).map(|_| (DVec3::NEG_Y * 5.0 + random.in_ball(1.0), Vec3::X)));
        simulation.place_fish(predators, &ball).unwrap();
        f64::from(simulation.take_steps(1).fish()[0].velocity.x - 1.0) * 60.0
    };
    for distance in [10.0, 20.0, 28.0] {
        // They are sampled, so this is an estimate.
        let share = push_at(distance) / (5000.0 * 0.01 * 0.3 * (1.0 - distance / 30.0));
        assert!((0.7..1.3).contains(&share), "{distance} m: {share}");
    }
    assert_eq!(push_at(31.5), 0.0);
}

#[test]
fn schools_that_are_lured_together_from_far_homes_keep_apart_as_neighbours_do() {
    for apart in [10.0, 60.0] {
        let mut simulation = open_water(30.0);
        for side in [-0.5, 0.5] {
            simulation.spawn(School::new(Species::shoal(), 100, [side * apart, 0.0], 4.0)).unwrap();
        }
        simulation.set_threats(&[Threat::sphere([0.0, -3.0, 0.0], 100.0).with_strength(-1.0)]).unwrap();
        let film = simulation.run(35.0).film(10.0, 0.5);
        let within = |metres: f64| {
            let count = |fish: &Vec<shoaling::Fish>| {
                let (own, others) = fish.split_at(100);
                share(own, |fish| others.iter().any(|other| other.position.distance(fish.position) < metres))
            };
            mean(film.iter().map(count))
        };
        println!("homes {apart} m apart: {:.3} near a stranger, {:.3} within half a body", within(1.5), within(0.15));
        assert!(within(1.5) > 0.1 && within(0.15) < 0.01);
    }
}

#[test]
fn any_number_of_schools_may_share_one_water_and_each_sees_the_fish_beside_it() {
    let mut simulation = open_water(30.0);
    let random = &mut Random(5);
    for pair in 0..700 {
        let spot = DVec3::new(f64::from(pair % 30) * 12.0, -2.0, f64::from(pair / 30) * 12.0);
        for side in [-0.05, 0.05] {
            let home = on_map(random.in_box([3_000.0; 3]));
            let school = simulation.spawn(School::new(steady(Species::koi()), 1, home, 8_000.0)).unwrap();
            simulation.place_fish(school, &[(spot + DVec3::Z * side, [0.2, 0.0, 0.0])]).unwrap();
        }
    }
    let fish = simulation.take_steps(3).fish();
    assert!(fish.chunks(2).all(|pair| pair[0].velocity.z < 0.0 && pair[1].velocity.z > 0.0));
}
