//! An app that is updated by hand, and waits for the GPU's answers.

use std::time::Duration;

use bevy::app::PluginGroupBuilder;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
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

pub fn app_with(plugins: PluginGroupBuilder) -> App {
    let mut app = App::new();
    app.add_plugins((plugins, ShoalingPlugin::default()));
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
