//! The host's sphere cast.

use shoaling::glam::{DVec3, Vec3};
use shoaling::{Heightfield, Obstacle};

use crate::harness::*;
use crate::shapes::{Shape, among};

#[test]
fn a_cast_finds_the_first_wall_and_which_way_it_faces() {
    let mut simulation = open_water(60.0);
    simulation.set_solids(&[Shape::block([4.0, -9.0, -1.0], [5.0, 0.0, 1.0]).solid()]).unwrap();
    simulation.set_obstacles(&[Obstacle::sphere([0.0, -4.0, 6.0], 1.0)]).unwrap();
    let from = DVec3::new(0.0, -4.0, 0.0);
    for radius in [0.0, 0.5] {
        for (way, metres) in [(Vec3::X, 4.0), (Vec3::Z, 5.0), (Vec3::NEG_Y, 8.0)] {
            let hit = simulation.cast_sphere(from, from + 10.0 * way.as_dvec3(), radius).unwrap().unwrap();
            assert!((hit.share - (metres - radius) / 10.0).abs() < 1e-5 && hit.normal.distance(-way) < 1e-4, "{hit:?}");
            assert!(hit.centre.distance(from + (way * (metres - radius)).as_dvec3()) < 1e-4, "{hit:?}");
        }
    }
    assert_eq!(simulation.cast_sphere(from, [-9.0, -4.0, 0.0], 0.5), Ok(None));
    assert_eq!(refused_field(simulation.cast_sphere(from, from, -1.0)), "radius");
}

#[test]
fn a_cast_misses_no_ridge_however_thin_and_stops_at_dry_land() {
    let random = &mut Random(1);
    let heights = (0..200 * 200)
        .map(|_| [Heightfield::NO_DATA, 0.0, -6.0, -7.0, -8.0][random.below(300).min(2 + random.below(3))]);
    let simulation = over(Heightfield::new([200; 2], 0.5, Vec::from_iter(heights)).unwrap(), 60.0);
    let is_open = |point: DVec3, slack: f64| {
        simulation.floor_height(on_map(point)).is_some_and(|floor| point.y - 0.2 + slack > floor.into())
    };
    let mut hits = 0;
    for _ in 0..300 {
        let [from, to] = [0; 2].map(|_| DVec3::new(50.0, -4.0, 50.0) + random.in_box([52.0, 3.0, 52.0]));
        let hit = simulation.cast_sphere(from, to, 0.2).unwrap();
        let end = hit.map_or(to, |hit| hit.centre);
        assert!(
            end == from || (0..2000).all(|step| is_open(from.lerp(end, f64::from(step) / 2000.0), 1e-4)),
            "{hit:?}"
        );
        assert!(hit.is_none() || !is_open(end + (to - from).normalize() * 1e-6, -1e-4), "{hit:?}");
        hits += usize::from(hit.is_some());
    }
    assert!((30..280).contains(&hits), "{hits}");
}

#[test]
fn a_small_mesh_is_met_from_however_far_away() {
    let simulation = among(&[Shape::block([-0.1, -5.1, -0.1], [0.1, -4.9, 0.1]).solid()], -12.0, 60.0);
    for metres in [0.5, 0.9, 1.7, 30.0, 9000.0] {
        let hit = simulation.cast_sphere([-metres, -5.0, 0.0], [1.0, -5.0, 0.0], 0.2).unwrap();
        assert!(hit.is_some_and(|hit| (hit.centre.x + 0.3).abs() < 1e-3), "{metres}: {hit:?}");
    }
}
