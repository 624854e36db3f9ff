//! Queries by group, and of what is within a solid.

use shoaling::glam::{DVec3, Quat, Vec3};
use shoaling::{Fish, Query, Solid};

use crate::harness::*;
use crate::shapes::*;

fn ids(fish: impl IntoIterator<Item = Fish>) -> Vec<(u32, u32)> {
    fish.into_iter().map(|fish| (fish.school.index(), fish.id)).collect()
}

#[test]
fn a_query_keeps_to_its_groups() {
    let mut simulation = open_water(60.0);
    let schools = [0b01, 0b10, 0b11, 0].map(|groups| simulation.spawn(shoal(9).with_groups(groups)).unwrap());
    let all = Query::sphere([0.0; 3], f32::INFINITY);
    for (query, listed) in
        [(all.clone().with_groups(0b10), &schools[1..3]), (all.clone().with_groups(4), &[]), (all, &schools)]
    {
        let found = GPU.ask(|encoder| simulation.find_fish(encoder, &query, 99)).unwrap();
        assert_eq!(
            found.fish,
            Vec::from_iter(simulation.fish().into_iter().filter(|fish| listed.contains(&fish.school)))
        );
    }
}

#[test]
fn a_query_finds_what_is_within_a_net_however_that_is_made_and_placed() {
    let square = |half: f32| [[-half, -half], [half, -half], [half, half], [-half, half]];
    let seine = Shape::fence(&square(2.0), -1.0, 1.0);
    let in_the_box = |at: DVec3| at.abs().cmplt(DVec3::new(2.0, 1.0, 2.0)).all();
    let in_the_ring = |at: DVec3| in_the_box(at) && on_map(at).abs().max_element() > 1.0;
    let inner = Shape::fence(&square(1.0), -1.0, 1.0).inside_out();
    let cases: [(Shape, &dyn Fn(DVec3) -> bool); 6] = [
        (seine.clone(), &in_the_box),
        (seine.clone().inside_out(), &in_the_box),
        (seine.clone().two_sided(), &in_the_box),
        (Shape::block([-2.0, -1.0, -2.0], [2.0, 1.0, 2.0]), &in_the_box),
        (Shape::globe([200, 100], |_| 2.0), &|at| at.length() < 2.0),
        (seine.clone().and(inner), &in_the_ring),
    ];
    let (mut simulation, random, middle) = (open_water(60.0), &mut Random(4), DVec3::new(50.0, -6.0, 0.0));
    let school = simulation.spawn(shoal(700)).unwrap();
    simulation
        .place_fish(school, &Vec::from_iter((0..700).map(|_| (middle + random.in_box([3.5; 3]), Vec3::X))))
        .unwrap();
    let fish = simulation.fish();
    for (index, (shape, holds)) in cases.into_iter().enumerate() {
        let net =
            Solid::new(&shape.mesh(), middle).with_rotation(Quat::from_rotation_y(0.7)).with_scale([1.2, 1.5, -0.9]);
        simulation.set_solids(&[seine.solid(), net.clone()]).unwrap();
        let found = GPU.ask(|encoder| simulation.find_fish(encoder, &Query::inside(1), 999)).unwrap();
        let within = ids(fish.iter().copied().filter(|fish| holds(local(&net, fish.position))));
        assert!(within.len() > 50 && ids(found.fish) == within, "case {index}");
    }
    let hauled = GPU.ask(|encoder| simulation.remove_found(encoder, &Query::inside(1), 20)).unwrap();
    assert!(hauled.overflowed() && simulation.fish().len() == 680);
    assert_eq!(refused_field(GPU.ask(|encoder| simulation.find_fish(encoder, &Query::inside(2), 1))), "inside");
}
