//! One GPU step against the brute-force reference.

use shoaling::glam::{DVec3, Vec3};
use shoaling::{Obstacle, Parameter, School, SchoolId, Simulation, Species, Threat};

use crate::harness::*;
use crate::metrics::median;
use crate::reference::{Next, World};

/// In m/s, after a step of 1/60 s. Most of it is the nine bits of a neighbour's packed velocity: half of their step,
/// along each of three axes, is 13 mm/s at a shoal's top speed, and an alignment of 5.5 passes on 1.2 mm/s of that.
pub const VELOCITY_TOLERANCE: f64 = 1.2e-3;
/// In metres: two steps of the fixed point, and the velocity's error.
const POSITION_TOLERANCE: f64 = 5e-5;
/// For a fish that touches a longer one, whose spine is known only from its packed velocity.
const STRANGER_TOLERANCE: f64 = 2e-3;

const WEIGHTS: [&str; 13] = [
    "separation",
    "alignment",
    "cohesion",
    "pace",
    "wander",
    "containment",
    "tether",
    "depth_pull",
    "avoidance",
    "fear",
    "appetite",
    "spin",
    "slenderness",
];

/// A shoal with only these forces. Its limits are wide, so that they do not hide an error in a force.
fn with_only(forces: &[&str]) -> Species {
    let mut species = steady(Species::shoal());
    (species.separation, species.alignment, species.cohesion, species.containment) = (14.0, 5.5, 3.0, 1.5);
    (species.heading_match, species.fountain, species.slenderness, species.spin) = (0.6, 50.0, 0.7, -0.8);
    (species.elbow_room, species.field_of_view) = (0.5, 300.0);
    (species.tether, species.max_acceleration, species.turn_rate, species.max_pitch) = (0.6, 1000.0, 2000.0, 85.0);
    WEIGHTS
        .iter()
        .filter(|name| !forces.contains(name))
        .for_each(|name| Parameter::named(name).unwrap().set(&mut species, 0.0));
    species
}

pub fn scatter(
    simulation: &mut Simulation,
    school: School,
    centre: [f64; 3],
    half: [f64; 3],
    random: &mut Random,
) -> SchoolId {
    let (count, speed) = (school.count, f64::from(school.species.cruise_speed * school.species.body_length));
    let id = simulation.spawn(school).unwrap();
    let mut fish = || {
        let heading = (random.in_ball(1.0) * DVec3::new(1.0, 0.3, 1.0)).normalize();
        (DVec3::from(centre) + random.in_box(half), (heading * speed * random.between(0.6, 1.5)).as_vec3())
    };
    simulation.place_fish(id, &Vec::from_iter((0..count).map(|_| fish()))).unwrap();
    id
}

/// Steps once and compares every fish, and each school's count of neighbours. Returns the largest change of velocity.
fn assert_matches(simulation: &mut Simulation, threats: &[Threat], case: &str) -> f64 {
    simulation.set_threats(threats).unwrap();
    let before = simulation.fish();
    let world = World::new(simulation, &before, threats);
    let expected = Vec::from_iter(world.subjects().map(|subject| {
        let neighbours = subject.neighbours();
        (subject.step(&neighbours), neighbours.len())
    }));

    let (after, census) = (simulation.take_steps(1).fish(), simulation.take_census());
    assert_eq!((census.clamps, census.sampled_fish), (0, 0), "{case}");
    let position_tolerance = if census.schools.len() > 1 { STRANGER_TOLERANCE } else { POSITION_TOLERANCE };
    for (fish, (Next { position, velocity, .. }, _)) in after.iter().zip(&expected) {
        let errors = (fish.velocity.as_dvec3().distance(*velocity), fish.position.distance(*position));
        assert!(
            errors.0 < VELOCITY_TOLERANCE && errors.1 < position_tolerance,
            "{case}: {fish:?} is off by {errors:?}"
        );
    }
    for school in census.schools {
        let pairs: usize = before
            .iter()
            .zip(&expected)
            .filter(|(fish, _)| fish.school == school.school)
            .map(|(_, (_, count))| count)
            .sum();
        assert_eq!((f64::from(school.mean_neighbours) * f64::from(school.count)).round() as usize, pairs, "{case}");
    }
    before.iter().zip(&after).map(|(old, new)| f64::from(old.velocity.distance(new.velocity))).fold(0.0, f64::max)
}

/// 1,500 fish between a sloping floor and the surface, partly beyond their home, beside threats and a lure.
fn busy_water(species: Species) -> (Simulation, [Threat; 3]) {
    let mut simulation = over(terrain(80.0, 20.0, |point| -7.2 + 0.15 * point.x), 60.0);
    let school = School::new(species, 1500, [-3.0, 0.5], 5.0);
    let id = scatter(&mut simulation, school, [0.0, -3.3, 0.0], [4.0, 3.0, 4.0], &mut Random(1));
    simulation.edit(id, |school| school.current = Vec3::new(0.2, 0.0, -0.1)).unwrap();
    let boat =
        Threat::capsule([-3.0, -1.0, 2.0], [1.0, -1.5, 3.0], 2.5).with_velocity([1.0, 0.0, -3.0]).with_strength(0.7);
    (
        simulation,
        [Threat::sphere([2.0, -4.0, -1.0], 3.0), boat, Threat::sphere([0.0, -3.0, 0.0], 6.0).with_strength(-1.5)],
    )
}

#[test]
fn each_force_alone_matches_the_reference() {
    for force in WEIGHTS {
        let (mut simulation, threats) = busy_water(with_only(&[force]));
        let change = assert_matches(&mut simulation, &threats, force);
        assert!(change > 10.0 * VELOCITY_TOLERANCE, "{force} only changes a velocity by {change}");
    }
}

#[test]
fn all_forces_together_match_the_reference() {
    for (case, species) in [("wide limits", with_only(&WEIGHTS)), ("the shoal's limits", steady(Species::shoal()))] {
        let (mut simulation, threats) = busy_water(species);
        assert_matches(&mut simulation, &threats, case);
    }
}

/// The sideways pull on a fish whose one schoolmate swims abreast, so many perception radii away, after a fright of
/// this strength. It is the mean of two steps, in one of which the fish glances.
fn pull_of_a_mate(radii: f64, fright: f32, change: impl Fn(&mut Simulation, SchoolId)) -> f64 {
    let mut simulation = open_water(60.0);
    let school = simulation.spawn(School::new(with_only(&["cohesion", "fear"]), 2, [0.0, 0.0], 50.0)).unwrap();
    simulation.place_fish(school, &[0.0, radii * 1.32].map(|z| ([0.0, -3.0, z], [1.2, 0.0, 0.0]))).unwrap();
    simulation.set_threats(&[Threat::sphere([-0.5, -3.0, 0.0], 1.0).with_strength(fright)]).unwrap();
    simulation.take_steps(1).set_threats(&[]).unwrap();
    change(&mut simulation, school);
    f64::from(simulation.take_steps(2).fish()[0].velocity.z) * 30.0
}

#[test]
fn only_a_wary_fish_makes_for_a_far_schoolmate_and_only_within_sight() {
    // A school this small is one cell, and half of that is the fish itself.
    let full = 0.5 * 3.0 * 0.3;
    for (radii, share) in [(1.5, 0.0), (2.75, 0.5), (6.0, 1.0), (11.0, 0.5), (12.5, 0.0)] {
        let pull = pull_of_a_mate(radii, 1.0, |_, _| ());
        assert!((pull - share * full).abs() < 1e-3, "{radii} radii: {pull}");
    }
    assert_eq!(pull_of_a_mate(6.0, 0.0, |_, _| ()), 0.0);
}

#[test]
fn a_schoolmate_that_is_held_or_behind_a_rock_or_a_bar_draws_nobody() {
    let rock_at = |x| {
        move |simulation: &mut Simulation, _| {
            simulation.set_obstacles(&[Obstacle::sphere([x, -3.0, 5.0], 1.0)]).unwrap()
        }
    };
    assert!(pull_of_a_mate(6.0, 1.0, rock_at(1.5)) > 0.4);
    assert_eq!(pull_of_a_mate(6.0, 1.0, rock_at(0.5)), 0.0);

    let bar = terrain(20.0, 1.0, |point| if point.y == 5.0 { 1.0 } else { -12.0 });
    assert_eq!(pull_of_a_mate(6.0, 1.0, |simulation, _| simulation.set_heightfield(bar.clone()).unwrap()), 0.0);
    let hook = |simulation: &mut Simulation, school| {
        GPU.run(|encoder| simulation.hold_fish(encoder, school, 1, [0.0, -3.0, 8.0])).unwrap();
    };
    assert_eq!(pull_of_a_mate(6.0, 1.0, hook), 0.0);
}

#[test]
fn a_missed_neighbour_would_exceed_the_tolerance() {
    let (mut simulation, threats) = busy_water(with_only(&WEIGHTS));
    let fish = simulation.fish();
    let world = World::new(&simulation, &fish, &threats);
    let errors = world.subjects().filter_map(|subject| {
        let neighbours = subject.neighbours();
        Some(subject.step(&neighbours).velocity.distance(subject.step(neighbours.get(1..)?).velocity))
    });
    // Weights fade to zero at the edge of range and view. There, the exact count of neighbours catches a miss. The
    // factor is what the packed velocity leaves between a neighbour's usual share and the tolerance.
    let usual = median(errors);
    assert!(usual > 2.0 * VELOCITY_TOLERANCE, "{usual}");
}

#[test]
fn every_neighbour_is_counted_once_whatever_the_shape_of_the_school() {
    let shapes = [
        ("the smallest table", 65, [2.0, 1.0, 2.0]),
        ("a ribbon along x", 1500, [150.0, 0.4, 0.4]),
        ("a ribbon along z", 1500, [0.4, 0.4, 150.0]),
        ("a sheet", 2000, [14.0, 0.05, 14.0]),
        ("runs of over 32", 1200, [2.3, 2.3, 2.3]),
        ("a few over a kilometre", 300, [500.0, 1.0, 0.1]),
    ];
    for (seed, (case, count, half)) in (0..).zip(shapes) {
        let mut simulation = open_water(60.0);
        let school = School::new(with_only(&WEIGHTS), count, [100_000.0, -70_000.0], 600.0);
        scatter(&mut simulation, school, [100_003.0, -4.0, -70_001.0], half, &mut Random(seed));
        assert_matches(&mut simulation, &[], case);
    }
}

#[test]
fn sixteen_koi_that_see_across_their_pond_count_each_other_once() {
    let (mut simulation, mut species) = (open_water(60.0), steady(Species::koi()));
    species.perception_radius = 8.0;
    scatter(
        &mut simulation,
        School::new(species, 16, [0.0, 0.0], 2.0),
        [0.0, -1.0, 0.0],
        [2.0, 0.5, 2.0],
        &mut Random(3),
    );
    assert_matches(&mut simulation, &[], "a 4 m pond");
}

#[test]
fn schools_of_three_sizes_and_a_predator_match_the_reference() {
    let (mut simulation, random) = (open_water(60.0), &mut Random(4));
    let mut shoal = with_only(&WEIGHTS);
    // A cruiser's spine comes from its packed velocity, so the push of its body is known less exactly.
    (shoal.wariness, shoal.separation, shoal.fear) = (0.0, 1.0, 10.0);
    for (species, count, home) in
        [(shoal.clone(), 500, -1.0), (shoal.with_body_length(0.4), 200, 2.0), (steady(Species::koi()), 30, 0.0)]
    {
        scatter(
            &mut simulation,
            School::new(species, count, [home, 0.0], 20.0),
            [home, -4.0, 0.0],
            [4.0, 2.0, 4.0],
            random,
        );
    }
    let predators = School::new(steady(Species::cruiser()), 2, [0.0, 0.0], 20.0).with_fear_radius(9.0);
    scatter(&mut simulation, predators, [7.5, -4.0, 0.0], [0.1, 1.0, 4.0], random);
    assert_matches(&mut simulation, &[], "strangers");
}

#[test]
fn prey_feel_each_of_many_predators_that_are_feared_far_beyond_what_they_perceive() {
    let (mut simulation, random) = (open_water(60.0), &mut Random(6));
    let mut prey = with_only(&["fear"]);
    prey.fear = 2.0;
    scatter(&mut simulation, School::new(prey, 300, [0.0, 0.0], 90.0), [0.0, -2.0, 0.0], [80.0, 0.5, 80.0], random);
    let predators = School::new(steady(Species::shoal()), 700, [5.0, 0.0], 90.0).with_fear_radius(12.0);
    scatter(&mut simulation, predators, [0.0, -6.0, 0.0], [70.0, 1.0, 70.0], random);
    assert!(assert_matches(&mut simulation, &[], "many predators") > 10.0 * VELOCITY_TOLERANCE);
}

#[test]
#[ignore = "slow on a software adapter"]
fn a_school_that_is_large_enough_for_the_second_hash_counts_each_neighbour_once() {
    let (mut simulation, count) = (open_water(60.0), 540_000);
    let school = School::new(Species::shoal(), count, [0.0, 0.0], 1_000.0);
    scatter(&mut simulation, school, [0.0, -4.0, 0.0], [4_000.0, 2.0, 2.0], &mut Random(5));
    let pairs = crate::metrics::close_pairs(&simulation.fish(), f64::from(4.4f32 * 0.3)).len() as f64;
    let counted = f64::from(simulation.take_steps(1).take_census().schools[0].mean_neighbours) * f64::from(count) / 2.0;
    // A few of eight million pairs lie within rounding of the radius.
    assert!((counted - pairs).abs() < 20.0, "{counted} of {pairs}");
}
