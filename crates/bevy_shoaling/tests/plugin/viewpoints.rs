//! The cameras are the simulation's viewpoints.

use bevy::prelude::*;
use bevy_shoaling::{HideFish, School, Species, Viewpoints};

use crate::harness::{app, read_fish, sea};

const HOMES: [f32; 3] = [0.0, 1000.0, 2000.0];

/// Which schools swim, once the simulation has had time to learn where they are.
fn swimming(app: &mut App, schools: [Entity; 3]) -> [bool; 3] {
    (0..10).for_each(|_| _ = read_fish(app));
    let before = read_fish(app);
    (0..3).for_each(|_| app.update());
    let after = read_fish(app);
    schools.map(|school| {
        let id = sea(app).school(school).unwrap();
        before.iter().zip(&after).any(|(then, now)| now.school == id && then.position != now.position)
    })
}

#[test]
fn the_active_cameras_that_draw_fish_are_viewpoints_once_a_distance_is_given() {
    let mut app = app();
    let at = |x: f32| Transform::from_xyz(x, 0.0, 0.0);
    let schools = HOMES.map(|x| app.world_mut().spawn((School::new(Species::shoal(), 10, 5.0), at(x))).id());
    let [first, second, map] = HOMES.map(|x| app.world_mut().spawn((Camera3d::default(), at(x))).id());
    app.world_mut().entity_mut(map).insert(HideFish);
    assert_eq!(swimming(&mut app, schools), [true; 3]);

    app.insert_resource(Viewpoints::new(40.0).with_sleep_beyond(200.0));
    assert_eq!(swimming(&mut app, schools), [true, true, false]);
    app.world_mut().get_mut::<Camera>(first).unwrap().is_active = false;
    app.world_mut().entity_mut(second).insert(at(HOMES[2]));
    assert_eq!(swimming(&mut app, schools), [false, false, true]);
    app.world_mut().despawn(second);
    assert_eq!(swimming(&mut app, schools), [false, false, true], "a menu with no camera does not wake the world");
    app.world_mut().remove_resource::<Viewpoints>();
    assert_eq!(swimming(&mut app, schools), [true; 3]);
}
