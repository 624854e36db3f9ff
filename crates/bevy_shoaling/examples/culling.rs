//! Times frames of 200,000 fish with all of them in view, and with a hundredth. The clock is stopped, so a frame is
//! only drawing: posing, culling and Bevy's passes, until the device is idle.
//!
//! `cargo run --release --example culling -- [--shadows]`

use std::time::{Duration, Instant};

use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_shoaling::shoaling::Simulation;
use bevy_shoaling::{FishModel, School, Sea, ShoalingPlugin, Species};

const FISH: u32 = 200_000;
const SIZE: UVec2 = UVec2::new(1280, 720);
const HOME_RADIUS: f32 = 30.0;
/// From here the whole school is in view.
const EYE: Vec3 = Vec3::new(0.0, -10.0, 75.0);
/// The views take turns, so that a busy machine slows them alike.
const ROUNDS: usize = 5;

fn main() -> Result {
    let shadow_maps_enabled = match std::env::args().nth(1).as_deref() {
        None => false,
        Some("--shadows") => true,
        Some(_) => return Err("usage: culling [--shadows]".into()),
    };
    let mut app = App::new();
    let plugins = DefaultPlugins
        .build()
        .disable::<WinitPlugin>()
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
    app.add_plugins((plugins, ShoalingPlugin::default())).finish();
    app.cleanup();
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    let (camera, fish) = populate(&mut app, shadow_maps_enabled)?;

    let turned = |share: f32| Transform::from_translation(EYE).with_rotation(Quat::from_rotation_y(2.0 * share));
    let advanced = |share: f32| Transform::from_translation(EYE - share * (EYE.z + HOME_RADIUS) * Vec3::Z);
    let views = [
        ("the whole school", turned(0.0)),
        ("turned away", seeing_a_hundredth(&fish, turned)),
        ("among them", seeing_a_hundredth(&fish, advanced)),
    ];
    let mut times = views.map(|_| Vec::new());
    for _ in 0..ROUNDS {
        for ((_, view), times) in views.iter().zip(&mut times) {
            app.world_mut().entity_mut(camera).insert(*view);
            times.push(frame(&mut app)?);
        }
    }
    let medians = times.map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1);
    let adapter = app.world().resource::<RenderAdapterInfo>();
    println!("{}, {}", adapter.name, adapter.driver_info);
    for ((name, view), median) in views.iter().zip(medians) {
        let (seen, ms, share) = (in_view(&fish, view), 1e3 * median.as_secs_f64(), median.div_duration_f64(medians[0]));
        println!("{name:16} {seen:7} fish in view {ms:9.2} ms a frame {share:7.3}");
    }
    Ok(())
}

/// The camera, and where the fish are.
fn populate(app: &mut App, shadow_maps_enabled: bool) -> Result<(Entity, Vec<Vec3>)> {
    let assets = app.world().resource::<AssetServer>().clone();
    let model = FishModel::new(assets.load("fish.glb#Mesh0/Primitive0"), assets.load("fish.glb#Material0/std"));
    while !assets.is_loaded_with_dependencies(&model.material) {
        if assets.load_state(&model.material).is_failed() {
            return Err("fish.glb did not load".into());
        }
        app.update();
    }
    let world = app.world_mut();
    world.spawn((School::new(Species::shoal(), FISH, HOME_RADIUS), model.with_nose(Dir3::X)));
    let sun = DirectionalLight { shadow_maps_enabled, ..default() };
    world.spawn((sun, Transform::from_xyz(1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)));
    let image = world.add_asset(Image::new_target_texture(SIZE.x, SIZE.y, TextureFormat::Rgba8UnormSrgb, None));
    let aloft = Transform::from_xyz(0.0, 500.0, 0.0);
    let camera = world.spawn((Camera3d::default(), RenderTarget::from(image), Tonemapping::None, aloft)).id();
    // These frames compile the shaders.
    (0..5).try_for_each(|_| frame(app).map(drop))?;

    let mut asked = app.world_mut().resource_mut::<Sea>().record(Simulation::read_fish)?;
    loop {
        frame(app)?;
        if let Some(fish) = asked.try_take() {
            return Ok((camera, Vec::from_iter(fish?.iter().map(|fish| fish.position.as_vec3().to_array().into()))));
        }
    }
}

fn frame(app: &mut App) -> Result<Duration> {
    let start = Instant::now();
    app.update();
    app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
    Ok(start.elapsed())
}

fn in_view(fish: &[Vec3], camera: &Transform) -> usize {
    let slopes = (0.5 * PerspectiveProjection::default().fov).tan() * SIZE.as_vec2() / SIZE.y as f32;
    let from_world = camera.compute_affine().inverse();
    fish.iter()
        .map(|at| from_world.transform_point3(*at))
        .filter(|at| at.xy().abs().cmple(-at.z * slopes).all())
        .count()
}

/// `view` sees fewer fish as its argument goes from 0 to 1.
fn seeing_a_hundredth(fish: &[Vec3], view: impl Fn(f32) -> Transform) -> Transform {
    let halves = (1..20).map(|halvings| 0.5f32.powi(halvings));
    view(halves.fold(0.0, |at, half| if 100 * in_view(fish, &view(at + half)) >= fish.len() { at + half } else { at }))
}
