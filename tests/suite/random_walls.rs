//! Random closed meshes, with random motions, are thrown through random schools. The judge is a winding number.

use std::f64::consts::PI;

use shoaling::glam::{DVec3, Quat, Vec3};
use shoaling::{School, Solid, Species};

use crate::harness::*;
use crate::shapes::*;

/// Whether a point is within a closed mesh, by the solid angles of its triangles.
fn holds(solid: &Solid, point: DVec3) -> bool {
    let (point, mesh) = (local(solid, point), &solid.mesh);
    let angles = mesh.triangles().iter().map(|triangle| {
        let [a, b, c] = triangle.map(|corner| (mesh.vertices()[corner as usize].as_dvec3() - point).normalize());
        2.0 * a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    });
    point.length() < 2.0 && angles.sum::<f64>().abs() > 2.0 * PI
}

/// A ball with random lobes and dents, stretched and perhaps mirrored.
fn random_solid(random: &mut Random, position: DVec3, size: f64) -> Solid {
    let (waves, depth) = ([(); 2].map(|()| random.in_box([4.0; 3]).as_vec3()), random.between(0.0, 0.45) as f32);
    let quads = [3 + random.below(8) as u32, 2 + random.below(5) as u32];
    let shape = Shape::globe(quads, |way| 1.0 + depth * way.dot(waves[0]).sin() * way.dot(waves[1]).cos());
    let scale = (DVec3::ONE + random.in_box([0.4; 3])) * size * DVec3::new([1.0, -1.0][random.below(2)], 1.0, 1.0);
    let turn = Quat::from_scaled_axis(random.in_ball(PI).as_vec3());
    Solid::new(&shape.mesh(), position).with_rotation(turn).with_scale(scale.as_vec3())
}

#[test]
fn no_fish_ends_on_the_wrong_side_of_a_random_mesh_in_random_motion() {
    let mut clamps = 0;
    for case in seeds().flat_map(|seed| 40 * seed..40 * (seed + 1)) {
        let random = &mut Random(case);
        let (step_rate, steps) = ([20.0, 30.0, 60.0, 120.0][random.below(4)], 1 + random.below(3) as u32);
        let (is_tank, by_hand) = (case % 3 == 0, random.below(3) > 0);
        let mut species = Species::preset(Species::PRESETS[random.below(Species::PRESETS.len())]).unwrap();
        species.body_length = random.between(0.1, 0.5) as f32;
        // Deep enough that neither the floor nor the surface squeezes a fish.
        let middle = DVec3::new(random.between(-1e5, 1e5), -60.0, 0.0);
        (species.depth_min, species.depth_max) = (58.0 / species.body_length, 62.0 / species.body_length);
        let velocity = random.in_ball(1.0).normalize() * 30.0 * random.between(0.0, 1.0).sqrt();
        let (spin, growth) = (random.in_ball(PI), if by_hand { random.in_box([0.3; 3]) } else { DVec3::ZERO });
        let size = random.between(if is_tank { 3.0 } else { 0.5 }, 5.0);
        let first = random_solid(random, middle - velocity * if is_tank { 0.0 } else { 0.4 }, size);
        let pose = |time: f64| {
            Solid::new(&first.mesh, first.position + velocity * time)
                .with_rotation(Quat::from_scaled_axis((spin * time).as_vec3()) * first.rotation)
                .with_scale(first.scale * (Vec3::ONE + (growth * time).as_vec3()))
        };

        let driven = first.clone().with_velocity(velocity.as_vec3()).with_angular_velocity(spin.as_vec3());
        let mut simulation = among(&[if by_hand { first.clone() } else { driven }], -150.0, step_rate);
        let mut school = School::new(species, 10 + random.below(60) as u32, on_map(middle), 8.0).with_seed(case);
        school.inside = is_tank.then_some(0);
        simulation.spawn(school).unwrap_or_else(|error| panic!("case {case}: {error}"));
        for frame in 1..=(step_rate as u32 / steps).min(60) {
            let (fish, solid) = (simulation.fish(), simulation.solids().next().unwrap());
            let stray = fish.iter().find(|fish| holds(&solid, fish.position) != is_tank);
            assert!(stray.is_none(), "case {case}, before frame {frame}: {stray:?} and {solid:?}");
            if by_hand {
                simulation.set_solids(&[pose(f64::from(frame * steps) / step_rate)]).unwrap();
            }
            simulation.take_steps(steps);
        }
        clamps += simulation.take_census().clamps;
    }
    assert!(clamps > 5_000, "the meshes met fish only {clamps} times");
}
