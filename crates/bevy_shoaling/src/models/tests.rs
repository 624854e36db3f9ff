//! What each view is given to draw, which no picture can show: a fish that is not culled is clipped.

use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::CascadeShadowConfigBuilder;
use bevy::pbr::{LightEntity, ViewLightEntities};
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_resource::TextureFormat;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::sync_world::RenderEntity;
use shoaling::wgpu;

use super::cull::Culler;
use crate::{FishModel, FishRange, HideFish, School, Sea, Species};

#[expect(dead_code, reason = "the other tests use the rest")]
#[path = "../../tests/plugin/harness.rs"]
mod harness;

const DEPTH: Vec3 = Vec3::new(0.0, -4.0, 0.0);

fn app() -> App {
    let mut app = harness::app();
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    app
}

/// A model of its own, for fish 2 m long: so many at each place.
fn school(app: &mut App, groups: &[(usize, Vec3)]) -> Entity {
    let mesh = app.world_mut().add_asset(Mesh::from(Cuboid::new(1.0, 2.0, 9.0)));
    let model = FishModel::new(mesh, app.world_mut().add_asset(StandardMaterial::default()));
    let places = groups.iter().flat_map(|(count, at)| vec![((DEPTH + at).to_array(), [1.0, 0.0, 0.0]); *count]);
    let places = Vec::from_iter(places);
    let entity = app.world_mut().spawn((School::new(Species::cruiser(), places.len() as u32, 90.0), model)).id();
    app.update();
    let id = harness::sea(app).school(entity).unwrap();
    app.world_mut().resource_mut::<Sea>().simulation_mut().place_fish(id, &places).unwrap();
    entity
}

/// Its fish are 20 pixels long at about 30 m.
fn camera(app: &mut App, toward: Dir3) -> Entity {
    let image = app.world_mut().add_asset(Image::new_target_texture(256, 256, TextureFormat::Rgba8UnormSrgb, None));
    let place = Transform::from_translation(DEPTH).looking_to(toward, Vec3::Y);
    app.world_mut().spawn((Camera3d::default(), RenderTarget::from(image), Tonemapping::None, place)).id()
}

fn view_of(app: &mut App, camera: Entity) -> Entity {
    (0..3).for_each(|_| app.update());
    app.world().get::<RenderEntity>(camera).unwrap().id()
}

/// The fish of each of a view's draws: for each model, the near ones and then the far.
fn counts(app: &App, view: Entity) -> Vec<u32> {
    let world = app.sub_app(RenderApp).world();
    let Some(culled) = world.resource::<Culler>().views.get(&view) else { return Vec::new() };
    let (device, size) = (world.resource::<RenderDevice>(), size_of_val(culled.draws.values().as_slice()) as u64);
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let copy = device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let mut encoder = device.create_command_encoder(&default());
    encoder.copy_buffer_to_buffer(culled.draws.buffer().unwrap(), 0, &copy, 0, size);
    encoder.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., Result::unwrap);
    world.resource::<RenderQueue>().submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    let bytes = copy.get_mapped_range(..);
    Vec::from_iter(bytes.as_chunks().0.iter().skip(1).step_by(5).map(|word| u32::from_le_bytes(*word)))
}

fn seen_by(app: &mut App, camera: Entity) -> Vec<u32> {
    let view = view_of(app, camera);
    counts(app, view)
}

#[test]
fn each_camera_draws_the_fish_that_it_sees_at_the_detail_that_it_needs() {
    let mut app = app();
    let first = school(&mut app, &[(37, -10.0 * Vec3::Z), (50, -70.0 * Vec3::Z), (1100, 10.0 * Vec3::Z)]);
    school(&mut app, &[(3, -70.0 * Vec3::Z), (21, 50.0 * Vec3::X), (1, -2000.0 * Vec3::Z)]);
    let [ahead, behind] = [Dir3::NEG_Z, Dir3::Z].map(|toward| camera(&mut app, toward));
    assert_eq!(seen_by(&mut app, ahead), [37, 50, 0, 4]);
    assert_eq!(seen_by(&mut app, behind), [1100, 0, 0, 0]);

    app.world_mut().entity_mut(ahead).insert(Projection::from(PerspectiveProjection { fov: 0.1, ..default() }));
    assert_eq!(seen_by(&mut app, ahead), [87, 0, 3, 1], "a long lens needs the full mesh farther off");
    app.world_mut().entity_mut(ahead).insert(FishRange(100.0));
    app.world_mut().entity_mut(behind).insert(FishRange(5.0));
    assert_eq!([ahead, behind].map(|camera| seen_by(&mut app, camera)), [[87, 0, 3, 0], [0; 4]]);
    app.world_mut().despawn(first);
    assert_eq!(seen_by(&mut app, ahead), [3, 0]);
    app.world_mut().entity_mut(ahead).insert(FishRange(f32::NAN));
    assert_eq!(seen_by(&mut app, ahead), [3, 1], "a range that is refused is left out");
}

#[test]
fn each_shadow_map_draws_the_fish_that_can_shade_it() {
    let mut app = app();
    let above_the_view = Vec3::new(0.0, 25.0, -5.0);
    school(&mut app, &[(7, above_the_view), (20, -70.0 * Vec3::Z), (300, 400.0 * Vec3::X)]);
    let camera = camera(&mut app, Dir3::NEG_Z);
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 2,
        first_cascade_far_bound: 10.0,
        maximum_distance: 80.0,
        ..default()
    };
    let sun = DirectionalLight { shadow_maps_enabled: true, ..default() };
    app.world_mut().spawn((sun, cascades.build(), Transform::default().looking_to(Vec3::NEG_Y, Vec3::X)));
    let lamp = PointLight { shadow_maps_enabled: true, ..default() };
    app.world_mut().spawn((lamp, Transform::from_translation(DEPTH + Vec3::new(0.0, 0.0, -60.0))));

    let view = view_of(&mut app, camera);
    let world = app.sub_app_mut(RenderApp).world_mut();
    let cascades = world.get::<ViewLightEntities>(view).unwrap().lights.clone();
    let mut lights = world.query::<(Entity, &LightEntity)>();
    let faces = lights.iter(world).filter(|(_, light)| matches!(light, LightEntity::Point { .. }));
    let faces = Vec::from_iter(faces.map(|(face, _)| face));
    let totals =
        |app: &App, views: &[Entity]| Vec::from_iter(views.iter().map(|view| counts(app, *view).iter().sum::<u32>()));
    assert_eq!(totals(&app, &[view]), [20]);
    assert_eq!(totals(&app, &cascades), [7, 27]);
    let mut round_the_lamp = totals(&app, &faces);
    round_the_lamp.sort();
    assert_eq!(round_the_lamp, [0, 0, 0, 0, 0, 20]);

    app.world_mut().entity_mut(camera).insert(HideFish);
    app.update();
    assert!(app.sub_app(RenderApp).world().resource::<Culler>().views.is_empty());
}
