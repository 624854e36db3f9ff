//! No shape or number of triangles freezes a fish, or lets one through.

use shoaling::glam::{DVec3, Quat, Vec3};
use shoaling::{School, Simulation, Solid, Species, Threat};

use crate::harness::*;
use crate::metrics::*;
use crate::shapes::*;

/// The mean speed at which fish truly move, and the most steps for which one has moved at under half its own.
fn true_speed(simulation: &mut Simulation, seconds: f64, mut look: impl FnMut(DVec3, f64)) -> (f64, u32) {
    let (rate, mut before) = (simulation.step_rate(), simulation.fish());
    let (mut speeds, mut stalls, mut longest, mut time) = (Vec::new(), vec![0; before.len()], 0, 0.0);
    simulation.watch(seconds, |fish| {
        time += rate.recip();
        for ((old, new), stall) in before.iter().zip(fish).zip(&mut stalls) {
            let speed = old.position.distance(new.position) * rate;
            *stall = if speed < 0.5 * f64::from(new.velocity.length()) { *stall + 1 } else { 0 };
            longest = longest.max(*stall);
            speeds.push(speed);
            look(new.position, time);
        }
        before = fish.to_vec();
    });
    (mean(speeds), longest)
}

#[test]
fn a_net_of_long_strands_is_the_same_wall_however_it_lies_in_its_file() {
    let strand = |at: f32| {
        let along = Shape::sheet([1, 1], |s, t| Vec3::new(40.0 * s - 20.0, at + 0.002 * t, 0.0));
        along.and(Shape::sheet([1, 1], |s, t| Vec3::new(at + 0.002 * t, 40.0 * s - 20.0, 0.0)))
    };
    let net = (-1600..1600i16).map(|at| strand(f32::from(at) / 80.0)).fold(Shape::default(), Shape::and);
    let speeds = [Quat::IDENTITY, Quat::from_rotation_y(0.8) * Quat::from_rotation_z(0.8)].map(|askew| {
        let in_file = Shape(net.0.iter().map(|quad| quad.map(|corner| askew * corner)).collect());
        let mut simulation = among(&[in_file.solid().with_rotation(askew.inverse())], -10.0, 30.0);
        let school = simulation.spawn(School::new(Species::shoal(), 20, [0.0, 2.0], 1.5)).unwrap();
        simulation.edit(school, |school| school.home_radius = 5.0).unwrap();
        simulation.set_threats(&[Threat::sphere([0.0, -3.0, -1.0], 20.0).with_strength(-1.0)]).unwrap();
        let mut nearest = f64::INFINITY;
        let (speed, stall) = true_speed(&mut simulation, 8.0, |at, _| nearest = nearest.min(at.z));
        println!("net: {speed:.2} m/s, stalled for {stall} steps, {nearest:.2} m from it");
        assert!(stall < 3 && (0.0..0.6).contains(&nearest));
        speed
    });
    assert!(speeds[0] > 0.5 && (speeds[1] / speeds[0] - 1.0).abs() < 0.2, "{speeds:?}");
}

/// The fish are few enough not to touch, since bodies that slide apart do not report that as velocity.
fn large_fish_meet_a_ball(quads: [u32; 2]) {
    let ball = Shape::globe(quads, |_| 3.0).mesh();
    for speed in [0.0, 5.0] {
        let centre = |time: f64| DVec3::new(speed * (time - 2.0), -6.0, 0.0);
        let mut simulation =
            among(&[Solid::new(&ball, centre(0.0)).with_velocity([speed as f32, 0.0, 0.0])], -12.0, 30.0);
        let mut species = Species::cruiser();
        species.avoidance = 0.0;
        let school = simulation.spawn(School::new(species, 6, [0.0, 0.0], 15.0)).unwrap();
        let way = |id| DVec3::X.rotate_y(f64::from(id) * 1.04);
        let ring = (0..6).map(|id| (way(id) * 4.5 - 6.0 * DVec3::Y, -2.0 * way(id).as_vec3()));
        simulation.place_fish(school, &Vec::from_iter(ring)).unwrap();
        let (swum, stall) = true_speed(&mut simulation, 6.0, |at, time| assert!(at.distance(centre(time)) > 3.0));
        println!("{ball:?} at {speed} m/s: fish swim {swum:.2} m/s, and stall for {stall} steps");
        assert!(swum > 0.4 && stall < 3 && simulation.take_census().clamps > 0);
    }
}

#[test]
fn a_ball_of_triangles_far_smaller_than_a_fish_is_a_smooth_wall() {
    large_fish_meet_a_ball([400, 200]);
}

#[test]
#[ignore = "it bakes 1.3 million triangles"]
fn so_is_one_of_over_a_million() {
    large_fish_meet_a_ball([1140, 570]);
}

#[test]
fn no_nose_or_tail_shows_through_the_wall_of_a_pen() {
    for seed in seeds() {
        let mut simulation = among(&[Shape::tub([-4.0, -8.0, -4.0], [4.0, 1.0, 4.0]).solid()], -12.0, 30.0);
        let mut species = Species::cruiser();
        species.size_variation = 0.0;
        let half = f64::from(species.body_length) / 2.0;
        simulation.spawn(School::new(species, 6, [0.0, 0.0], 15.0).with_inside(0).with_seed(seed)).unwrap();
        let mut farthest = 0f64;
        let mut look = |fish: &[shoaling::Fish]| {
            let ends = fish.iter().map(|fish| fish.position.abs() + fish.velocity.as_dvec3().normalize().abs() * half);
            farthest = ends.map(|end| on_map(end).max_element()).fold(farthest, f64::max);
        };
        look(&simulation.fish());
        simulation.watch(20.0, &mut look);
        simulation.set_threats(&[Threat::sphere([0.0, -4.0, 0.0], 20.0)]).unwrap();
        simulation.watch(10.0, &mut look);
        println!("pen, seed {seed}: a body reaches {farthest:.3} of 4 m");
        assert!((3.0..4.0).contains(&farthest));
    }
}
