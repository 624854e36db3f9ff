//! An app with a window, which can take a picture of itself and quit.

use std::path::PathBuf;
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy::time::TimeUpdateStrategy;
use bevy_shoaling::{HideFish, ShoalingPlugin};

/// A screenshot is taken after so many frames of a fixed length, so that every run shows the same moment.
const SCREENSHOT_FRAME: u32 = 16;
const SCREENSHOT_FRAME_TIME: Duration = Duration::from_millis(250);

/// It follows `--hide-fish` and `--screenshot FILE.png`. `None` for any other argument.
pub fn app(mut arguments: impl Iterator<Item = String>) -> Option<App> {
    let (mut hide_fish, mut screenshot) = (false, None);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--hide-fish" => hide_fish = true,
            "--screenshot" => screenshot = Some(PathBuf::from(arguments.next()?)),
            _ => return None,
        }
    }
    // Bevy leaves out a mesh whose pipeline is still compiling.
    let render = RenderPlugin { synchronous_pipeline_compilation: screenshot.is_some(), ..default() };
    let primary_window = Some(Window { resolution: (960, 540).into(), ..default() });
    let mut app = App::new();
    app.add_plugins((
        DefaultPlugins.set(render).set(WindowPlugin { primary_window, ..default() }),
        ShoalingPlugin::default(),
    ));
    if hide_fish {
        app.add_observer(|new: On<Add, Camera3d>, mut commands: Commands| {
            _ = commands.entity(new.entity).insert(HideFish)
        });
    }
    if let Some(path) = screenshot {
        let take = move |mut commands: Commands, mut frame: Local<u32>| {
            *frame += 1;
            if *frame == SCREENSHOT_FRAME {
                commands.spawn(Screenshot::primary_window()).observe(save_to_disk(path.clone())).observe(quit);
            }
        };
        app.insert_resource(TimeUpdateStrategy::ManualDuration(SCREENSHOT_FRAME_TIME)).add_systems(Update, take);
    }
    Some(app)
}

fn quit(_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>) {
    exit.write(AppExit::Success);
}
