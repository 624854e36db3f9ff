//! Many steps against the reference, with every number of a species at work, over a slope and beside capsules.

use shoaling::glam::{DVec3, Vec3};
use shoaling::{Fish, Obstacle, Parameter, School, Simulation, Species, Threat};

use crate::forces::{VELOCITY_TOLERANCE, scatter};
use crate::harness::*;
use crate::reference::{Next, World};

/// For a fish that sees a wall, in m/s. The open shares and the way past are handed on in six bits each.
const WALL_TOLERANCE: f64 = 8e-3;
const STEPS: usize = 34;
/// The first four threats go after so many, so that some fish calm down.
const FRIGHT_STEPS: usize = 8;

/// Its limits are narrow enough to be met, and its fear and wariness such that frights come and go.
fn lively() -> Species {
    let mut species = Species::shoal();
    (species.tether, species.spin, species.hunt, species.fear, species.wariness) = (0.4, -0.5, 6.0, 20.0, 0.4);
    (species.min_speed, species.max_speed, species.max_acceleration, species.turn_rate) = (3.0, 5.5, 25.0, 200.0);
    (species.max_pitch, species.field_of_view, species.separation_radius, species.separation) = (25.0, 250.0, 4.2, 2.0);
    (species.burst, species.heading_match, species.slenderness, species.depth_max) = (0.6, 0.6, 0.5, 14.0);
    (species.meander, species.hiding, species.feeding) = (3.0, 0.4, 0.3);
    species
}

/// Six small schools, by turns scattered about a leaning post, and crushed at the edge of their home by a predator.
fn film() -> (Simulation, Vec<Threat>, Vec<Vec<Fish>>) {
    let (mut simulation, random) = (over(terrain(400.0, 20.0, |point| -5.6 + 0.12 * point.x), 60.0), &mut Random(2));
    let (mut threats, mut posts) = (Vec::new(), Vec::new());
    for index in 0..6 {
        let home = DVec3::new(0.0, -3.0, 100.0 * f64::from(index - 3));
        let mut school = School::new(lively(), 16, on_map(home), 20.0);
        school.current = Vec3::new(0.1, 0.0, -0.05) * index as f32;
        if index % 2 == 0 {
            for aside in [-1.7, 1.7] {
                let school = school.clone().with_seed(random.bits());
                scatter(&mut simulation, school, (home + aside * DVec3::X).into(), [0.4, 1.5, 3.0], random);
            }
            posts.push(Obstacle::capsule(home - DVec3::new(0.0, 4.0, 1.0), home + DVec3::new(0.0, 4.0, 1.0), 0.3));
        } else {
            school.home_radius = 1.5;
            scatter(&mut simulation, school, (home + 1.5 * DVec3::X).into(), [0.6; 3], random);
            let mut predators = School::new(lively().with_body_length(0.4), 6, on_map(home), 20.0);
            predators.species.menace = 7.5;
            scatter(&mut simulation, predators, (home - 1.2 * DVec3::X).into(), [0.2, 1.0, 1.0], random);
        }
        threats.insert(0, Threat::sphere(home + DVec3::new(2.0, 0.0, 1.0), 1.5).with_strength(0.5));
        threats.push(Threat::sphere(home - 1.7 * DVec3::X, 6.0).with_strength(-0.5));
        threats.extend((index < 2).then(|| Threat::refuge(home + DVec3::new(2.0, 0.0, 0.5), 0.6)));
    }
    simulation.set_obstacles(&posts).and_then(|()| simulation.set_threats(&threats)).unwrap();
    let mut film = vec![simulation.fish()];
    simulation.watch(FRIGHT_STEPS as f64 / 60.0, |fish| film.push(fish.to_vec()));
    simulation.set_threats(&threats[4..]).unwrap();
    simulation.watch((STEPS - FRIGHT_STEPS) as f64 / 60.0, |fish| film.push(fish.to_vec()));
    (simulation, threats, film)
}

/// What the reference makes of each frame of a film, with one number half as large again.
fn foresee<'a>(
    (simulation, threats, film): &'a (Simulation, Vec<Threat>, Vec<Vec<Fish>>),
    changed: Option<&Parameter>,
) -> impl Iterator<Item = Vec<Next>> + use<'a> {
    let mut world = World::new(simulation, &film[0], threats);
    for (school, parameter) in world.schools.values_mut().zip(changed.into_iter().cycle()) {
        let value = parameter.get(&school.species);
        parameter.set(&mut school.species, 1.5 * value);
    }
    (0..).zip(&film[..STEPS]).map(move |(age, fish)| {
        (world.age, world.fish, world.threats) = (age, fish, &threats[4 * usize::from(age as usize >= FRIGHT_STEPS)..]);
        let next = Vec::from_iter(world.subjects().map(|subject| subject.step(&subject.neighbours())));
        world.alarms = next.iter().map(|next| next.alarm).collect();
        world.drives = next.iter().map(|next| next.drives).collect();
        next
    })
}

fn agrees(next: &Next, fish: &Fish) -> bool {
    let tolerance = if next.sees_a_wall { WALL_TOLERANCE } else { VELOCITY_TOLERANCE };
    next.velocity.distance(fish.velocity.as_dvec3()) < tolerance && next.startle == fish.startle
}

#[test]
fn every_step_matches_the_reference_and_would_not_with_any_number_changed() {
    let mut played = film();
    assert_eq!(played.0.take_census().clamps, 0);
    let mut is_left_out = vec![false; played.2[0].len()];
    let (mut judged, mut at_walls) = (Vec::new(), 0);
    for (step, foreseen) in foresee(&played, None).enumerate() {
        for ((next, fish), is_left_out) in foreseen.iter().zip(&played.2[step + 1]).zip(&mut is_left_out) {
            // A close call may have gone the other way, and a dodge leaves its mark on the alarm.
            *is_left_out |= next.is_a_close_call;
            assert!(*is_left_out || agrees(next, fish), "step {step}: {fish:?} is not {next:?}");
            at_walls += usize::from(next.sees_a_wall && !*is_left_out);
        }
        judged.push(is_left_out.clone());
    }
    assert!(at_walls > 100 && 4 * is_left_out.iter().filter(|out| **out).count() < is_left_out.len(), "{at_walls}");

    for parameter in Species::PARAMETERS {
        let mut steps = foresee(&played, Some(parameter)).zip(&played.2[1..]).zip(&judged);
        let shows = steps.any(|((foreseen, fish), left_out)| {
            (0..fish.len()).any(|at| !left_out[at] && !agrees(&foreseen[at], &fish[at]))
        });
        assert_eq!(
            shows,
            !["glow", "size_variation", "bite", "rest"].contains(&parameter.name()),
            "{}",
            parameter.name()
        );
    }
}
