//! Schools spawn outside solids, or live within one.

use std::collections::HashSet;
use std::f32::consts::TAU;

use shoaling::glam::{DVec3, Vec3};
use shoaling::{Error, School, Simulation, Solid, Species};

use crate::harness::*;
use crate::metrics::*;
use crate::shapes::*;

fn with(solids: &[Solid]) -> Simulation {
    let mut simulation = open_water(30.0);
    simulation.set_solids(solids).unwrap();
    simulation
}

fn circle(radius: f32) -> Vec<[f32; 2]> {
    (0..24u8).map(|corner| (TAU * f32::from(corner) / 24.0).sin_cos()).map(|(z, x)| [x * radius, z * radius]).collect()
}

const ELL: [[f32; 2]; 6] = [[0.0, 0.0], [8.0, 0.0], [8.0, 3.0], [3.0, 3.0], [3.0, 8.0], [0.0, 8.0]];

fn is_in_ell(point: DVec3) -> bool {
    point.x.min(point.z) > 0.0 && point.x.min(point.z) < 3.0 && point.x.max(point.z) < 8.0
}

#[test]
fn a_school_spawns_in_the_water_of_any_kind_of_tank() {
    type Holds = fn(DVec3) -> bool;
    let is_in_box: Holds = |point| point.abs().with_y(0.0).max_element() < 2.0 && point.y > -5.0;
    let tub = Shape::tub([-2.0, -5.0, -2.0], [2.0, 0.5, 2.0]);
    let tanks: [(&str, Shape, Holds); 7] = [
        ("one sheet", tub.clone(), is_in_box),
        ("inside out", tub.clone().inside_out(), is_in_box),
        ("thick walls", tub.inside_out().and(Shape::tub([-4.0, -7.0, -4.0], [4.0, 0.5, 4.0])), is_in_box),
        ("a net pen", Shape::fence(&circle(3.0), -12.0, 1.0), |point| on_map(point).length() < 3.0),
        ("an L, with its home outside", Shape::fence(&ELL, -12.0, 1.0), is_in_ell),
        (
            "a ring",
            Shape::fence(&circle(6.0), -12.0, 1.0).and(Shape::fence(&circle(4.0), -12.0, 1.0).inside_out()),
            |point| (3.9..6.0).contains(&on_map(point).length()),
        ),
        ("a deep box", Shape::block([-2.0, -11.0, -2.0], [2.0, -9.0, 2.0]), |point| (-11.0..-9.0).contains(&point.y)),
    ];
    for (case, tank, holds) in tanks {
        let mut simulation = with(&[tank.solid()]);
        simulation.spawn(School::new(Species::shoal(), 150, [5.0, 5.0], 3000.0).with_inside(0)).expect(case);
        let fish = simulation.fish();
        assert!(fish.iter().all(|fish| holds(fish.position)) && least_gap(&fish, 0.3) >= 0.15, "{case}");
    }
}

#[test]
fn a_school_spawns_only_where_its_tank_and_its_home_overlap() {
    let mut simulation = with(&[Shape::fence(&ELL, -12.0, 1.0).solid()]);
    simulation.spawn(School::new(Species::shoal(), 60, [8.0, 4.0], 3.0).with_inside(0)).unwrap();
    let in_both = |point: DVec3| is_in_ell(point) && point.with_y(0.0).distance(DVec3::new(8.0, 0.0, 4.0)) < 3.1;
    assert!(simulation.fish().iter().all(|fish| in_both(fish.position)));
}

#[test]
fn other_schools_spawn_outside_open_and_overlapping_solids() {
    let mound = Solid::new(&Shape::mound(1.0, [12, 5]).mesh(), [0.0, -12.0, 0.0]).with_scale([5.0, 11.0, 5.0]);
    let blocks = Shape::block([4.0, -8.0, -2.0], [8.0, 1.0, 2.0]).and(Shape::block([5.0, -7.0, -1.0], [9.0, 0.5, 1.0]));
    let mut simulation =
        with(&[mound.clone(), blocks.solid(), Shape::tub([-9.0, -8.0, -2.0], [-5.0, 1.0, 2.0]).solid()]);
    simulation.spawn(shoal(3000)).unwrap();
    for fish in simulation.fish() {
        let DVec3 { x, y, z } = fish.position;
        let in_a_box = ((4.0..8.0).contains(&x) || (-9.0..-5.0).contains(&x)) && z.abs() < 2.0 && y > -8.0;
        assert!(!in_a_box && local(&mound, fish.position).length() > 0.85, "{fish:?}");
        assert!(!is_near_wall(&simulation, fish.position, 0.08));
    }
}

#[test]
fn a_solid_that_holds_no_water_is_refused() {
    let tanks = [
        Shape::tub([-2.0, 1.0, -2.0], [2.0, 3.0, 2.0]),
        Shape::block([-2.0, -20.0, -2.0], [2.0, -13.0, 2.0]),
        Shape::tub([40.0, -3.0, -2.0], [44.0, 1.0, 2.0]),
        Shape::tub([0.0, -3.0, 0.0], [0.1, 1.0, 2.0]),
        Shape::sheet([4, 4], |s, t| Vec3::new(4.0 * s, -4.0 * t, 3.0 * s)),
        Shape::tub([0.0, -1.0, 0.0], [1.0, 1.0, 1.0]),
    ];
    let mut simulation = with(&tanks.map(|tank| tank.solid()));
    for index in [0, 1, 2, 3, 4, 6] {
        assert_eq!(refused_field(simulation.spawn(shoal(5).with_inside(index))), "inside", "{index}");
    }
    for count in [500, 5_000_000] {
        assert!(matches!(simulation.spawn(shoal(count).with_inside(5)), Err(Error::TooLittleWater { .. })));
    }
    assert_eq!(simulation.schools().count(), 0);
    let school = simulation.spawn(shoal(5)).unwrap();
    assert_eq!(refused_field(simulation.edit(school, |school| school.inside = Some(6))), "inside");
}

#[test]
fn a_school_uses_all_of_its_tank_and_never_leaves() {
    let tank = Shape::fence(&ELL, -10.0, -7.0)
        .and(Shape::slab([0.0; 2], [8.0; 2], -10.0))
        .and(Shape::slab([0.0; 2], [8.0; 2], -7.0));
    for seed in seeds() {
        let mut simulation = with(&[tank.solid()]);
        let species = Species::shoal().with_body_length(0.15);
        simulation.spawn(School::new(species, 80, [6.0, 6.0], 12.0).with_inside(0).with_seed(seed)).unwrap();
        let mut visited = HashSet::new();
        // The school keeps to one height, which rises and sinks once in 44 s. It needs about four rounds to fill the
        // tank.
        watch_solids(&mut simulation, 180.0, |fish| {
            assert!(fish.iter().all(|fish| is_in_ell(fish.position)));
            visited.extend(fish.iter().map(|fish| fish.position.floor().as_ivec3()));
        });
        let clamped = simulation.take_census().clamps as f64 / (80.0 * 5400.0);
        println!("tank, seed {seed}: {} of 117 cubic metres, {:.4} % clamped", visited.len(), 100.0 * clamped);
        assert!(visited.len() >= 100 && clamped < 0.002);
    }
}

#[test]
fn a_school_leaves_a_cave_only_by_its_mouth() {
    let mut walls = Shape::fence(&circle(3.0), -12.0, -8.0);
    walls.0.drain(..3);
    let cave = walls.and(Shape::slab([-3.0; 2], [3.0; 2], -8.0).inside_out()).inside_out();
    let mut simulation = with(&[cave.solid()]);
    simulation.spawn(School::new(Species::shoal(), 40, [0.0, 0.0], 12.0).with_inside(0)).unwrap();
    let is_within = |fish: &shoaling::Fish| on_map(fish.position).length() < 3.0;
    assert!(simulation.fish().iter().all(is_within));
    let mut most_outside = 0f64;
    watch_solids(&mut simulation, 60.0, |fish| most_outside = most_outside.max(1.0 - share(fish, is_within)));
    assert!(most_outside > 0.5, "{most_outside}");
}

#[test]
fn a_koi_in_a_small_tank_slows_and_cruises_the_walls() {
    for seed in seeds() {
        let mut simulation = with(&[Shape::tub([-0.75, -0.8, -0.6], [0.75, 0.3, 0.6]).solid()]);
        simulation.spawn(School::new(Species::koi(), 1, [0.0, 0.0], 5.0).with_inside(0).with_seed(seed)).unwrap();
        let film = simulation.run(5.0).film(60.0, 0.1);
        let spins = film.windows(2).flat_map(|pair| turns(&pair[0], &pair[1])).sum::<f64>() / 360.0 / 6.0;
        let (speed, out) = (
            mean(film.iter().map(|fish| mean_speed(fish))),
            mean(film.iter().map(|fish| on_map(fish[0].position).length())),
        );
        println!("small tank, seed {seed}: {spins:.1} turns in 10 s, {speed:.2} m/s, {out:.2} m from the middle");
        assert!(spins < 1.5 && speed < 0.22 && out > 0.2 && longest_stay(&film) < 40);
    }
}

#[test]
fn a_saved_school_is_not_loaded_without_its_tank() {
    let mut simulation = with(&[Shape::tub([-2.0, -2.0, -2.0], [2.0, 0.3, 2.0]).solid()]);
    let school = simulation.spawn(shoal(5).with_inside(0)).unwrap();
    let saved = GPU.ask(|encoder| simulation.save_school(encoder, school)).unwrap();
    assert!(simulation.load_school(&saved).is_ok());
    assert_eq!(refused_field(with(&[]).load_school(&saved)), "inside");
}

#[test]
fn a_school_keeps_its_tank_whatever_becomes_of_the_list() {
    let tub = Shape::tub([-2.0, -3.0, -2.0], [2.0, 0.5, 2.0]);
    let mesh = tub.mesh();
    let [near, far, rock] = [0.0, 20.0, 40.0].map(|x| shoaling::Solid::new(&mesh, [x, 0.0, 0.0]));
    let nudged = shoaling::Solid::new(&mesh, [0.1, 0.0, 0.0]);
    let mut simulation = open_water(60.0);
    simulation.set_solids(&[near.clone(), far.clone()]).unwrap();
    let school = simulation.spawn(shoal(20).with_inside(0)).unwrap();
    let mut inside_after = |lists: &[&[&shoaling::Solid]]| {
        lists.iter().for_each(|list| simulation.set_solids(&Vec::from_iter(list.iter().copied().cloned())).unwrap());
        simulation.take_steps(1).school(school).unwrap().inside
    };
    assert_eq!(inside_after(&[&[&far, &near]]), Some(1));
    assert_eq!(inside_after(&[&[&rock], &[], &[&rock, &far, &nudged]]), Some(2));
    assert_eq!(inside_after(&[&[&rock, &far, &tub.solid()]]), Some(2), "a mesh that is made anew");
    assert_eq!(inside_after(&[&[&near, &far, &rock]]), Some(0));
    assert_eq!(inside_after(&[&[&far, &rock]]), None);
}
