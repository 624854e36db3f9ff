//! An app that is updated by hand, and waits for the GPU's answers.

use std::sync::mpsc;
use std::time::Duration;

use bevy::app::{PluginGroupBuilder, Plugins};
use bevy::camera::RenderTarget;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::winit::WinitPlugin;
use bevy_shoaling::shoaling::{Fish, Simulation};
use bevy_shoaling::{Sea, ShoalingPlugin};

/// Six steps.
pub const FRAME_TIME: Duration = Duration::from_millis(100);

pub fn plugins() -> PluginGroupBuilder {
    DefaultPlugins
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .set(WindowPlugin { primary_window: None, exit_condition: bevy::window::ExitCondition::DontExit, ..default() })
        .disable::<WinitPlugin>()
}

/// A process has one logger, so an app has none unless its test asks.
pub fn app() -> App {
    app_with(plugins().disable::<LogPlugin>())
}

pub fn app_with<M>(plugins: impl Plugins<M>) -> App {
    let mut app = App::new();
    app.add_plugins(plugins).add_plugins(ShoalingPlugin::default());
    app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME_TIME));
    app.finish();
    app.cleanup();
    app.update();
    app
}

pub fn sea(app: &App) -> &Sea {
    app.world().resource()
}

pub fn simulation(app: &App) -> &Simulation {
    sea(app).simulation()
}

/// Updates the app until `answer` gives one.
pub fn wait_for<T>(app: &mut App, mut answer: impl FnMut() -> Option<T>) -> T {
    let mut frames = (0..1000).map(|_| app.update());
    frames.find_map(|()| answer()).expect("no answer came")
}

pub fn read_fish(app: &mut App) -> Vec<Fish> {
    let asked = app.world_mut().resource_mut::<Sea>().record(Simulation::read_fish);
    let mut pending = asked.unwrap();
    wait_for(app, || pending.try_take()).unwrap()
}

/// A camera's next picture.
pub fn picture(app: &mut App, camera: Entity) -> Image {
    // Bevy takes a few frames to load a new camera's shaders.
    (0..5).for_each(|_| app.update());
    let (sender, receiver) = mpsc::channel();
    let target = app.world().get::<RenderTarget>(camera).unwrap().clone();
    let send = move |shot: On<ScreenshotCaptured>| sender.send(shot.image.clone()).unwrap();
    app.world_mut().spawn(Screenshot(target)).observe(send);
    wait_for(app, || receiver.try_recv().ok())
}
