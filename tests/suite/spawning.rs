//! Fish spawn in the water, among rocks and over seabeds as games make them.

use std::f32::consts::TAU;

use shoaling::glam::{DVec3, Vec3};
use shoaling::{School, Solid, Species};

use crate::harness::*;
use crate::shapes::*;

fn spawned(solids: &[Solid], floor: f32, school: School) -> impl Iterator<Item = DVec3> + use<> {
    let mut simulation = among(solids, floor, 30.0);
    simulation.spawn(school).unwrap();
    simulation.fish().into_iter().map(|fish| fish.position)
}

fn windings(shape: Shape) -> [Shape; 3] {
    [shape.clone(), shape.clone().inside_out(), shape.two_sided()]
}

#[test]
fn none_spawns_in_a_rock_that_comes_in_pieces_or_has_no_bottom() {
    let mut half = Shape::block([0.0, -6.5, -3.0], [3.0, -0.5, 3.0]);
    half.0.remove(3);
    let mut bottomless = Shape::block([-3.0, -6.5, -3.0], [3.0, -0.5, 3.0]);
    bottomless.0.remove(4);
    let halves = vec![half.solid(), half.solid().with_scale([-1.0, 1.0, 1.0])];
    for (case, rock) in windings(bottomless).map(|shape| vec![shape.solid()]).into_iter().chain([halves]).enumerate() {
        let mut fish = spawned(&rock, -6.0, School::new(Species::shoal(), 300, [0.0, 0.0], 6.0));
        assert!(fish.all(|at| on_map(at).abs().max_element() > 3.0 || at.y > -0.5), "case {case}");
    }
}

#[test]
fn fish_spawn_above_a_seabed_that_is_a_mesh() {
    type Height = fn(f32, f32) -> f32;
    let beds: [Height; 3] = [|x, _| 0.25 * x - 4.0, |x, z| 0.02 * (x * x + z * z) - 4.0, |_, _| -2.0];
    for (case, height) in beds.into_iter().enumerate() {
        let point = |x: f32, z: f32| Vec3::new(x, height(x, z), z);
        for bed in windings(Shape::sheet([30, 30], |s, t| point(60.0 * s - 30.0, 60.0 * t - 30.0))) {
            let mut fish = spawned(&[bed.solid()], -30.0, School::new(Species::shoal(), 100, [0.0, 0.0], 10.0));
            assert!(fish.all(|at| at.y > height(at.x as f32, at.z as f32).into()), "case {case}");
        }
    }
}

#[test]
fn fish_spawn_under_a_deck_and_a_boat_and_are_refused_under_dry_ground() {
    let school = || School::new(Species::shoal(), 100, [0.0, 0.0], 4.0);
    for cover in [Shape::slab([-9.0; 2], [9.0; 2], 0.5), Shape::block([-9.0, -1.0, -9.0], [9.0, 2.0, 9.0])] {
        assert_eq!(spawned(&[cover.solid()], -12.0, school()).count(), 100);
    }
    let beach = Shape::sheet([1, 1], |s, t| Vec3::new(60.0 * s - 40.0, 12.0 * s - 6.0, 60.0 * t - 30.0));
    assert_mentions(among(&[beach.solid()], -12.0, 30.0).spawn(school()).unwrap_err(), &["home", "solid", "seabed"]);
}

#[test]
fn a_closed_ring_is_a_tank_and_its_hole_is_not() {
    for (radius, tube) in [(6.0, 2.0), (3.0, 2.5), (10.0, 0.8)] {
        let ring = Shape::sheet([32, 16], |around, over| {
            let (sin, cos) = (TAU * over).sin_cos();
            Vec3::new(radius + tube * cos, tube * sin - 4.0, 0.0).rotate_y(-TAU * around)
        });
        for ring in windings(ring) {
            let school = School::new(Species::shoal(), 100, [0.0, 0.0], 15.0).with_inside(0);
            let off_centre = |at: DVec3| (on_map(at).length() - f64::from(radius)).hypot(at.y + 4.0);
            assert!(spawned(&[ring.solid()], -12.0, school).all(|at| off_centre(at) < tube.into()), "{radius}");
        }
    }
}

#[test]
fn schools_that_are_described_alike_do_not_start_inside_each_other() {
    let mut simulation = open_water(60.0);
    (0..3).for_each(|_| _ = simulation.spawn(School::new(Species::koi(), 4, [0.0, 0.0], 6.0)).unwrap());
    assert!(crate::metrics::least_gap(&simulation.fish(), 1.0) > 0.01);
}
