//! Refuges reach the simulation, and its events come back as messages.

use bevy::prelude::*;
use bevy_shoaling::shoaling::EventKind;
use bevy_shoaling::{FishEvent, Refuge, School, Species, Threat};

use crate::harness::*;

#[derive(Resource, Default)]
struct Meals(Vec<FishEvent>);

#[test]
fn threats_and_refuges_share_a_list() {
    let mut app = app();
    app.world_mut().spawn(Threat::sphere(3.0));
    app.world_mut().spawn((Refuge::sphere(1.0), Transform::from_xyz(5.0, -4.0, 0.0).with_scale(Vec3::splat(2.0))));
    (0..3).for_each(|_| app.update());
    let set = simulation(&app).threats().map(|threat| (threat.a.x, threat.strength, threat.shelter));
    assert_eq!(Vec::from_iter(set), [(0.0, 1.0, 0.0), (5.0, -1.0, 2.0)]);
}

#[test]
fn each_meal_is_one_message_that_names_both_entities() {
    let mut app = app();
    let herring = app.world_mut().spawn(School::new(Species::herring(), 1, 4.0)).id();
    let shark = app.world_mut().spawn(School::new(Species::shark(), 1, 9.0)).id();
    app.init_resource::<Meals>().add_systems(Last, |mut events: MessageReader<FishEvent>, mut meals: ResMut<Meals>| {
        meals.0.extend(events.read().filter(|event| matches!(event.kind, EventKind::Eaten { .. })));
    });
    (0..200).for_each(|_| app.update());
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    let (left, Meals(meals)) = (read_fish(&mut app).len(), app.world().resource());
    assert!(!meals.is_empty() && meals.len() + left == 2, "{meals:?}");
    assert!(meals.iter().all(|meal| (meal.school, meal.by) == (Some(herring), Some(shark))));
}
