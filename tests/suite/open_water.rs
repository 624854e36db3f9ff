//! Fish in open water are spared their sweeps, and that changes nothing.

use shoaling::glam::{DVec2, DVec3, Vec3};
use shoaling::{Heightfield, Mesh, Obstacle, School, Simulation, Solid, Species};

use crate::harness::*;
use crate::shapes::Shape;

/// Two specks so far apart that every fish is within their box, and so is never taken to be in open water.
fn all_embracing() -> Solid {
    let speck = |at: f32| [Vec3::ZERO, Vec3::X, Vec3::Y].map(|corner| corner + at);
    Solid::new(&Mesh::new([speck(-900.0), speck(900.0)].as_flattened(), &[[0, 1, 2], [3, 4, 5]]).unwrap(), [0.0; 3])
}

/// A deep bed, with a few lone samples that reach any height or have no data.
fn spike(random: &mut Random) -> f32 {
    match random.below(1500) {
        0 => Heightfield::NO_DATA,
        1 | 2 => random.between(-12.0, 3.0) as f32,
        _ => -14.0,
    }
}

/// Fish of every size all over a map that has been edited and slid, among things that move fast.
fn world(seed: u64, more_solids: &[Solid]) -> Simulation {
    let random = &mut Random(seed);
    let cell_size = [0.3, 1.0, 2.5][seed as usize % 3];
    let size = [0; 2].map(|_| (random.between(70.0, 110.0) / cell_size) as u32);
    let mut simulation = open_water([60.0, 8.0][seed as usize % 2]);
    let schools = [(Species::shoal(), 1500), (Species::koi(), 60), (Species::cruiser(), 30)]
        .map(|(species, count)| (simulation.spawn(School::new(species, count, [0.0, 0.0], 30.0)).unwrap(), count));

    let heights = Vec::from_iter((0..size[0] * size[1]).map(|_| spike(random)));
    let origin = DVec2::new(size[0].into(), size[1].into()) * cell_size / -2.0;
    simulation
        .set_heightfield(Heightfield::new(size, cell_size, heights).unwrap().with_origin(origin).unwrap())
        .unwrap();
    if seed % 4 > 1 {
        let hollow = |point: DVec2| 0.5 - 13.0 * (-point.distance_squared(DVec2::X * 12.0) / 9.0).exp();
        simulation.set_surface(Some(terrain(25.0, 1.0, hollow))).unwrap();
    }
    simulation.take_steps(1);
    for by in [[5, -3], [-2, 9]] {
        simulation.slide_heightfield(by, |_| spike(random)).unwrap();
        simulation.update_heightfield(size.map(|side| random.below(side as usize) as u32), [1, 1], &[1.0]).unwrap();
    }

    let half = DVec3::new(-origin.x, 7.0, -origin.y);
    for (school, count) in schools {
        let fish = (0..count).map(|_| (random.in_box(half) - 7.0 * DVec3::Y, random.in_ball(3.0).as_vec3()));
        simulation.place_fish(school, &Vec::from_iter(fish)).unwrap();
    }
    let dart = Obstacle::sphere([-40.0, -4.0, 10.0], 1.0).with_velocity([30.0, 0.0, 0.0]);
    simulation.set_obstacles(&[dart, Obstacle::capsule([9.0, -14.0, -20.0], [9.0, 0.0, -20.0], 0.2)]).unwrap();
    let crate_ = Shape::block([-20.0, -7.0, -20.0], [-17.0, -2.0, -16.0]).solid().with_velocity([0.0, 0.0, 4.0]);
    simulation.set_solids(&[&[crate_], more_solids].concat()).unwrap();
    simulation
}

#[test]
fn fish_that_are_spared_their_sweeps_end_with_the_bits_of_fish_that_are_not() {
    for seed in 0..6 {
        let [mut spared, mut swept] = [&[][..], &[all_embracing()]].map(|solids| world(seed, solids));
        let [spared, swept] = [&mut spared, &mut swept].map(|world| (world.take_steps(24).fish(), world.take_census()));
        let first_to_differ = spared.0.iter().zip(&swept.0).find(|(a, b)| a != b);
        assert_eq!(first_to_differ, None, "seed {seed}");
        assert!(spared.1.clamps == swept.1.clamps && spared.1.clamps > 0, "seed {seed}");
    }
}
