//! Paths, flows, the surface, groups, a force and data, as components and resources.

use bevy::prelude::*;
use bevy_shoaling::{Affects, FishData, Flow, Force, Groups, Heightfield, School, Species, Surface, SwimPath, Threat};

use crate::harness::*;

#[test]
fn a_school_follows_its_path_past_a_threat_to_other_groups() {
    let mut app = app();
    let path = SwimPath::new([Vec3::new(0.0, -9.0, 0.0), Vec3::new(9.0, -9.0, 0.0)], 1.5);
    let school = app.world_mut().spawn((School::new(Species::shoal(), 20, 5.0), path, Groups(2))).id();
    let threat = app.world_mut().spawn((Threat::sphere(9.0), Transform::from_xyz(9.0, -9.0, 0.0), Affects(1))).id();
    (0..120).for_each(|_| app.update());
    assert!(
        read_fish(&mut app)
            .iter()
            .all(|fish| fish.startle == 0.0 && fish.position.distance([9.0, -9.0, 0.0].into()) < 3.0)
    );

    app.world_mut().entity_mut(threat).remove::<Affects>();
    app.world_mut().entity_mut(school).remove::<SwimPath>();
    (0..4).for_each(|_| app.update());
    assert!(read_fish(&mut app).iter().all(|fish| fish.startle > 0.0));
    assert_eq!(simulation(&app).schools().next().unwrap().1.path, None);
}

#[test]
fn flows_and_the_surface_come_move_and_go() {
    let mut app = app();
    let flow = Flow::new([2, 2, 1], 40.0, &[2.0 * Vec3::X; 4]).unwrap();
    // One that is refused takes no other with it.
    app.world_mut().spawn((flow.clone(), Transform::from_xyz(1e12, 0.0, 0.0)));
    let flow = app.world_mut().spawn((flow, Transform::from_xyz(-20.0, 0.0, -20.0))).id();
    app.insert_resource(Surface(Heightfield::new([2, 2], 40.0, [20.0; 4]).unwrap().with_origin([-20.0; 2]).unwrap()));
    app.world_mut().spawn(School::new(Species::shoal(), 20, 5.0));
    (0..40).for_each(|_| app.update());
    assert!(read_fish(&mut app).iter().all(|fish| fish.position.y > 10.0 && fish.velocity.x < -1.0));

    app.world_mut().despawn(flow);
    app.world_mut().remove_resource::<Surface>();
    app.update();
    assert!(simulation(&app).flows().count() == 0 && simulation(&app).surface().is_none());
}

#[test]
fn a_force_sees_its_uniforms_and_each_fish_s_data() {
    let mut app = app();
    let force = Force::new("fn force(fish: ForceInput) -> vec3f { return fish.uniforms[0].xyz * f32(fish.data); }");
    app.insert_resource(force.with_uniforms([[0.0, -9.0, 0.0, 0.0]]));
    let school = app.world_mut().spawn((School::new(Species::shoal(), 3, 5.0), FishData(vec![0, 5]))).id();
    (0..80).for_each(|_| app.update());
    let sunk = |app: &mut App| Vec::from_iter(read_fish(app).iter().map(|fish| (fish.data, fish.position.y < -9.0)));
    assert_eq!(sunk(&mut app), [(0, false), (5, true), (0, false)]);

    app.world_mut().entity_mut(school).remove::<FishData>();
    app.update();
    assert_eq!(sunk(&mut app)[1], (0, true));
}
