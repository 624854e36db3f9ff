//! Components and resources reach the simulation.

use std::sync::atomic::{AtomicU32, Ordering};

use bevy::log::tracing::{Event, Subscriber};
use bevy::log::tracing_subscriber::{Layer, layer::Context};
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy_shoaling::shoaling::limits;
use bevy_shoaling::{
    FishModel, FishRange, Floor, Heightfield, Inside, Obstacle, School, Solid, Species, Threat, Viewpoints,
};

use crate::harness::{FRAME_TIME, app, app_with, plugins, read_fish, sea, simulation};

#[test]
fn a_school_follows_its_component() {
    let mut app = app();
    let entity = app.world_mut().spawn(School::new(Species::shoal(), 20, 5.0)).id();
    app.update();
    let id = sea(&app).school(entity).unwrap();
    let seed = simulation(&app).school(id).unwrap().seed;
    assert_eq!(sea(&app).entity(id), Some(entity));

    app.world_mut().entity_mut(entity).insert(Transform::from_xyz(3.0, -1.0, 4.0));
    app.update();
    let moved = simulation(&app).school(id).unwrap();
    assert_eq!((moved.home.to_array(), moved.surface, moved.seed), ([3.0, 4.0], -1.0, seed));

    app.world_mut().get_mut::<School>(entity).unwrap().count = 30;
    app.update();
    assert_eq!(read_fish(&mut app).len(), 30);

    app.world_mut().entity_mut(entity).remove::<School>();
    let other = app.world_mut().spawn(School::new(Species::koi(), 3, 5.0)).id();
    app.update();
    assert_eq!(read_fish(&mut app).len(), 3);

    app.world_mut().despawn(other);
    app.update();
    assert_eq!(simulation(&app).schools().count(), 0);
}

#[test]
fn steps_follow_virtual_time() {
    let mut app = app();
    for (speed, steps) in [(1.0, 6), (0.0, 0), (4.0, 24)] {
        let before = simulation(&app).steps();
        app.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(speed);
        app.update();
        assert_eq!(simulation(&app).steps() - before, steps);
    }
}

#[test]
fn a_threat_moves_with_its_entity_unless_it_is_teleported_and_an_obstacle_is_where_it_is() {
    let mut app = app();
    let entity = app.world_mut().spawn((Obstacle::sphere(1.0), Threat::sphere(1.0))).id();
    app.update();
    for (x, speed) in [(0.5, 0.5 / FRAME_TIME.as_secs_f32()), (900.0, 0.0)] {
        app.world_mut().entity_mut(entity).insert(Transform::from_xyz(x, 0.0, 0.0).with_scale(Vec3::splat(2.0)));
        app.update();
        let threat = simulation(&app).threats().next().unwrap();
        let found = Vec3::new(threat.a.x as f32, threat.velocity.x, threat.fear_radius);
        assert!(found.abs_diff_eq(Vec3::new(x, speed, 2.0), 1e-4), "{threat:?}");
        assert!(simulation(&app).obstacles().eq([shoaling::Obstacle::sphere([x, 0.0, 0.0], 2.0)]));
    }
    app.world_mut().despawn(entity);
    app.update();
    assert_eq!(simulation(&app).obstacles().count(), 0);
}

#[test]
fn fish_keep_away_from_a_threat() {
    let mut app = app();
    let centre = Vec3::new(0.0, -4.5, 0.0);
    let fish_near_after_a_while = |app: &mut App| {
        (0..30).for_each(|_| app.update());
        let positions = read_fish(app).into_iter().map(|fish| Vec3::from(fish.position.as_vec3().to_array()));
        positions.filter(|position| position.distance(centre) < 2.5).count()
    };
    app.world_mut().spawn(School::new(Species::bait_ball(), 200, 4.0));
    let calm = fish_near_after_a_while(&mut app);
    app.world_mut().spawn((Threat::sphere(5.0), Transform::from_translation(centre)));
    let scared = fish_near_after_a_while(&mut app);
    assert!(4 * scared < calm, "{calm} fish were near, and then {scared}");
}

static ERRORS: AtomicU32 = AtomicU32::new(0);

struct CountErrors;

impl<S: Subscriber> Layer<S> for CountErrors {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        if *event.metadata().level() == Level::ERROR && event.metadata().target().starts_with("bevy_shoaling") {
            ERRORS.fetch_add(1, Ordering::Relaxed);
        }
    }
}

#[test]
fn a_refusal_is_logged_once_and_spares_the_rest() {
    let mut app = app_with(plugins().set(LogPlugin { custom_layer: |_| Some(Box::new(CountErrors)), ..default() }));
    let errors_in_three_frames = |app: &mut App| {
        (0..3).for_each(|_| app.update());
        ERRORS.swap(0, Ordering::Relaxed)
    };
    app.insert_resource(Floor::Flat(5.0));
    let school = app.world_mut().spawn(School::new(Species::shoal(), 20, 5.0)).id();
    assert_eq!((errors_in_three_frames(&mut app), sea(&app).school(school)), (1, None));

    let pool = Heightfield::new([2, 2], 40.0, [-9.0; 4]).unwrap().with_origin([-20.0, -20.0]).unwrap();
    app.insert_resource(Floor::Heightfield(pool));
    assert_eq!((errors_in_three_frames(&mut app), read_fish(&mut app).len()), (0, 20));

    app.insert_resource(Floor::Flat(f32::NAN));
    app.world_mut().get_mut::<School>(school).unwrap().home_radius = -1.0;
    assert_eq!((errors_in_three_frames(&mut app), read_fish(&mut app).len()), (2, 20));

    let camera = app.world_mut().spawn((Camera3d::default(), FishRange(-1.0))).id();
    app.insert_resource(Viewpoints::new(50.0).with_sleep_beyond(10.0));
    assert_eq!(errors_in_three_frames(&mut app), 2);
    app.world_mut().despawn(camera);

    let [solid, lines] =
        [Mesh::from(Cuboid::default()), Segment3d::default().into()].map(|mesh| app.world_mut().add_asset(mesh));
    let wired = FishModel::new(solid, default()).with_part(lines, default());
    app.world_mut().spawn((School::new(Species::shoal(), 5, 5.0), wired));
    assert_eq!(errors_in_three_frames(&mut app), 1);

    app.world_mut().spawn_batch([Obstacle::sphere(-1.0), Obstacle::sphere(1.0)]);
    assert_eq!((errors_in_three_frames(&mut app), simulation(&app).obstacles().count()), (1, 1));

    app.world_mut().spawn_batch((0..limits::OBSTACLES).map(|_| Obstacle::sphere(0.1)));
    assert_eq!(errors_in_three_frames(&mut app), 1);
    assert_eq!(simulation(&app).obstacles().count(), limits::OBSTACLES as usize);
}

#[test]
fn a_school_lives_in_a_mesh_and_goes_where_it_is_carried() {
    let mut app = app();
    let cuboid = app.world_mut().resource_mut::<Assets<Mesh>>().add(Cuboid::new(2.0, 1.0, 2.0));
    let at = |x| Transform::from_xyz(x, -9.0, 0.0).with_scale(Vec3::splat(2.0));
    let rocks = [-9.0, -19.0].map(|x| app.world_mut().spawn((Solid::new(cuboid.clone()), at(x))).id());
    let tank = app.world_mut().spawn((Solid::new(cuboid), at(5.0))).id();
    let entity = app.world_mut().spawn((School::new(Species::shoal(), 20, 30.0), Inside(tank))).id();
    app.update();
    assert_eq!(simulation(&app).solids().count(), 3);

    rocks.into_iter().for_each(|rock| _ = app.world_mut().despawn(rock));
    for frame in 1..=30u8 {
        app.world_mut().entity_mut(tank).insert(at(5.0 + 0.2 * f32::from(frame)));
        app.update();
    }
    assert_eq!(simulation(&app).school(sea(&app).school(entity).unwrap()).unwrap().inside, Some(0));
    let fish = read_fish(&mut app);
    assert!(fish.len() == 20 && fish.iter().all(|fish| (fish.position.x - 11.0).abs() < 2.0 && fish.position.y < -8.0));
}

#[test]
fn a_tank_whose_transform_changes_takes_its_fish_along() {
    let mut app = app();
    let cuboid = app.world_mut().resource_mut::<Assets<Mesh>>().add(Cuboid::new(6.0, 2.0, 2.0));
    let tank = app.world_mut().spawn((Solid::new(cuboid), Transform::from_xyz(0.0, -3.0, 0.0))).id();
    app.world_mut().spawn((School::new(Species::shoal(), 30, 5.0), Inside(tank)));
    (0..3).for_each(|_| app.update());
    for frame in 1..=15u8 {
        let turn = Quat::from_rotation_y(0.3 * f32::from(frame));
        let pose = Transform::from_xyz(2.5 * f32::from(frame), -3.0, 0.0).with_rotation(turn);
        app.world_mut().entity_mut(tank).insert(pose);
        app.update();
        let within = read_fish(&mut app).into_iter().filter(|fish| {
            let offset = Vec3::from(fish.position.as_vec3().to_array()) - pose.translation;
            (turn.inverse() * offset).abs().cmplt(Vec3::new(3.0, 1.0, 1.0)).all()
        });
        assert_eq!(within.count(), 30, "in frame {frame}");
    }
}
