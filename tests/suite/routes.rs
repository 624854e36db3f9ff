//! A school is given a way round what lies between it and its goal, and takes it.

use shoaling::glam::DVec3;
use shoaling::{Arrival, Error, Obstacle, Path, Query, School, Simulation, Species};

use crate::harness::*;
use crate::metrics::*;
use crate::shapes::*;

const START: DVec3 = DVec3::new(-9.0, -3.5, 0.0);
const GOAL: DVec3 = DVec3::new(10.0, -6.0, 0.0);

fn wall(corners: &[[f32; 2]]) -> Shape {
    Shape::screen(corners, -9.0, 1.0)
}

/// A long wall across the way, with a hole between these z and these heights.
fn holed([near, far]: [f32; 2], [sill, lintel]: [f32; 2]) -> Shape {
    let across = [[0.0, near], [0.0, far]];
    let sides = wall(&[[0.0, -100.0], [0.0, near]]).and(wall(&[[0.0, far], [0.0, 100.0]]));
    sides.and(Shape::screen(&across, -9.0, sill)).and(Shape::screen(&across, lintel, 1.0))
}

fn cave() -> Shape {
    let sides = Shape::screen(&[[14.0, -4.0], [6.0, -4.0], [6.0, 4.0], [14.0, 4.0]], -9.0, -4.0);
    sides.and(Shape::slab([6.0, -4.0], [14.0, 4.0], -4.0))
}

fn travellers(count: u32) -> School {
    School::new(Species::shoal(), count, on_map(START), 4.0)
}

fn length(path: &Path) -> f64 {
    path.points.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

fn is_clear(simulation: &Simulation, path: &Path, radius: f32) -> bool {
    path.points.windows(2).all(|leg| simulation.cast_sphere(leg[0], leg[1], radius).unwrap().is_none())
}

#[test]
fn a_school_gets_round_a_wedge_a_u_an_arch_and_a_spit_and_into_a_cave() {
    let spit = |point: shoaling::glam::DVec2| if point.x.abs() < 2.0 && point.y < 12.0 { 2.0 } else { -8.0 };
    let worlds: [(&str, &dyn Fn() -> Simulation); 5] = [
        ("wedge", &|| among(&[wall(&[[-14.0, -14.0], [0.0, 0.0], [-14.0, 14.0]]).solid()], -8.0, 30.0)),
        ("U", &|| among(&[wall(&[[-14.0, -8.0], [0.0, -8.0], [0.0, 8.0], [-14.0, 8.0]]).solid()], -8.0, 30.0)),
        ("arch", &|| among(&[holed([3.0, 7.0], [-8.5, -4.0]).solid()], -8.0, 30.0)),
        ("cave", &|| among(&[cave().solid()], -8.0, 30.0)),
        ("spit", &|| over(terrain(60.0, 1.0, spit), 30.0)),
    ];
    for (seed, (name, world)) in seeds().flat_map(|seed| worlds.map(|world| (seed, world))) {
        let (mut simulation, school) = (world(), travellers(200).with_seed(seed));
        let path = simulation.find_route(&school, START, GOAL).unwrap();
        let (metres, radius) = (length(&path), path.radius);
        assert!(is_clear(&simulation, &path, 0.08) && radius > 0.5 && metres < 80.0, "{name}: {path:?}");
        simulation.spawn(school.with_path(path)).unwrap();
        let fish = simulation.run(90.0).fish();
        let sees_it = |at: DVec3| simulation.cast_sphere(at, GOAL, 0.0).unwrap().is_none();
        let arrived = share(&fish, |fish| fish.position.distance(GOAL) < 4.0 && sees_it(fish.position));
        println!("{name}, seed {seed}: {metres:.0} m, {radius:.2} m wide; {:.1} % arrive", 100.0 * arrived);
        assert!(arrived >= 0.95, "{name}");
    }
}

#[test]
fn two_schools_pass_each_other_in_a_narrow_door() {
    for seed in seeds() {
        let mut simulation = among(&[holed([-0.5, 0.5], [-4.5, -3.5]).solid()], -8.0, 60.0);
        let [eastward, _] = [-10.0, 10.0].map(|x| {
            let path = Path::new([[x, -4.0, 0.0], [-x, -4.0, 0.0]], 1.0);
            simulation.spawn(shoal(60).with_path(path).with_seed(seed + x as u64)).unwrap()
        });
        let through = share(&simulation.run(45.0).fish(), |fish| (fish.position.x > 0.0) == (fish.school == eastward));
        println!("door, seed {seed}: {:.1} % are through", 100.0 * through);
        assert!(through > 0.96);
    }
}

#[test]
fn a_way_is_wide_where_there_is_room_and_narrow_where_that_is_much_shorter() {
    let (open, school) = (open_water(60.0), travellers(200));
    let straight = open.find_route(&school, START, GOAL).unwrap();
    assert!(length(&straight) < 1.001 * START.distance(GOAL) && straight.points[0] == START);
    assert_eq!(straight.points.last(), Some(&GOAL));

    let mut posts = open_water(60.0);
    let post = |z: f64| Obstacle::capsule([0.0, -13.0, z], [0.0, 1.0, z], 0.5);
    posts.set_obstacles(&[-2.0, 0.0, 2.0].map(post)).unwrap();
    let round = posts.find_route(&school, START, GOAL).unwrap();
    assert!(round.radius == straight.radius && is_clear(&posts, &round, round.radius), "{round:?}");

    let door = among(&[holed([9.0, 9.7], [-5.0, -4.3]).solid()], -8.0, 60.0);
    let through = door.find_route(&school, START, GOAL).unwrap();
    assert!(length(&through) < 35.0 && is_clear(&door, &through, 0.05) && through.radius < round.radius, "{through:?}");
}

#[test]
fn a_way_suits_fish_that_cannot_pitch_and_the_smallest_fish() {
    let (weir, mut school) = (Shape::screen(&[[0.0, -15.0], [0.0, 15.0]], -9.0, -2.0), travellers(30));
    let simulation = among(&[weir.solid()], -8.0, 60.0);
    assert!(length(&simulation.find_route(&school, START, GOAL).unwrap()) < 25.0);
    school.species.max_pitch = 0.0;
    let level = simulation.find_route(&school, START, GOAL).unwrap();
    assert!(level.points.iter().all(|point| point.y == START.y) && is_clear(&simulation, &level, 0.08), "{level:?}");

    let fry = School::new(Species::herring().with_body_length(0.01), 5, on_map(START), 1.0);
    assert!(is_clear(&simulation, &simulation.find_route(&fry, START, GOAL).unwrap(), 0.002));
}

#[test]
fn a_revived_fish_joins_the_way_anew() {
    let u = wall(&[[-14.0, -8.0], [0.0, -8.0], [0.0, 8.0], [-14.0, 8.0]]);
    let (mut simulation, school) = (among(&[u.solid()], -8.0, 20.0), travellers(12));
    let path = simulation.find_route(&school, START, GOAL).unwrap();
    let school = simulation.spawn(school.with_path(path)).unwrap();
    let there = Query::sphere(GOAL, 3.0);
    simulation.run(60.0);
    assert_eq!(GPU.ask(|encoder| simulation.remove_found(encoder, &there, 12)).unwrap().count, 12);
    GPU.ask(|encoder| simulation.revive_fish(encoder, school, 12, Arrival::at(START))).unwrap();
    simulation.run(60.0);
    assert_eq!(GPU.ask(|encoder| simulation.find_fish(encoder, &there, 0)).unwrap().count, 12);
}

#[test]
fn no_way_is_an_error_with_its_cause() {
    let cause = |simulation: &Simulation, to: DVec3| match simulation.find_route(&travellers(200), START, to) {
        Err(error @ Error::NoRoute { .. }) => error.to_string(),
        other => panic!("{other:?}"),
    };
    let sealed = cave().and(Shape::screen(&[[14.0, -4.0], [14.0, 4.0]], -9.0, -4.0));
    assert_mentions(cause(&among(&[sealed.solid()], -8.0, 60.0), GOAL), &["no way", "shut"]);
    let dam = over(terrain(60.0, 1.0, |point| if point.x.abs() < 2.0 { 2.0 } else { -8.0 }), 60.0);
    assert_mentions(cause(&dam, GOAL), &["no way"]);
    assert_mentions(cause(&dam, DVec3::ZERO), &["ends on dry land"]);
    assert_mentions(cause(&dam, 100.0 * DVec3::X), &["off the terrain"]);
    for (to, field) in [([f64::NAN; 3], "to"), ([9000.0, -3.0, 0.0], "to")] {
        assert_eq!(refused_field(dam.find_route(&travellers(1), START, to)), field);
    }
}

#[test]
fn a_way_through_random_clutter_touches_none_of_it() {
    for seed in 0..12 {
        let (random, rock) = (&mut Random(seed), Shape::globe([12, 8], |_| 1.0).mesh());
        let mut simulation =
            over(terrain(70.0, 2.0, |point| 3.0 * (0.2 * point.x).sin() * (0.15 * point.y).cos() - 7.0), 60.0);
        let rocks = (0..60).map(|_| {
            let at = random.in_box([30.0, 3.0, 40.0]) - 5.0 * DVec3::Y;
            shoaling::Solid::new(&rock, at).with_scale([random.between(1.0, 5.0) as f32; 3])
        });
        simulation.set_solids(&Vec::from_iter(rocks)).unwrap();
        let school = School::new(Species::herring(), 1 << seed, [0.0, 0.0], 5.0);
        let path = simulation.find_route(&school, [-40.0, -3.0, 0.0], [40.0, -30.0, 5.0]).unwrap();
        assert!(is_clear(&simulation, &path, 0.03) && length(&path) < 130.0, "{seed}: {path:?}");
    }
}
