//! Schools of fish as Bevy components, stepped and drawn on Bevy's own device.
//!
//! Add [`ShoalingPlugin`] after Bevy's default plugins. [`School`], [`Threat`], [`Refuge`], [`Obstacle`], [`Solid`] and
//! [`Flow`] are components, placed by their entities' transforms. [`SwimPath`], [`Inside`], [`Groups`] and [`FishData`]
//! go beside a school. [`Floor`], [`Surface`], [`Force`] and [`Daylight`] are resources, [`Sea`] answers questions
//! about the fish, and a [`FishEvent`] tells what has happened to one. Every `Camera3d` draws them, unless it has
//! [`HideFish`]. In a large world, [`Viewpoints`] and [`FishRange`] spend less on those that are far from the cameras.
//! What the simulation refuses is logged.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_shoaling::{Floor, School, ShoalingPlugin, Species, Threat};
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, ShoalingPlugin::default()))
//!     .insert_resource(Floor::Flat(-8.0))
//!     .add_systems(Startup, |mut commands: Commands| {
//!         commands.spawn(School::new(Species::shoal(), 2000, 10.0));
//!         commands.spawn((Threat::sphere(2.0), Transform::from_xyz(3.0, -4.0, 0.0)));
//!         commands.spawn((Camera3d::default(), Transform::from_xyz(0.0, -4.0, 12.0)));
//!     })
//!     .run();
//! ```
//!
//! With a [`FishModel`], a school's fish are meshes of Bevy's, which play your clip. Without one the plugin draws its
//! own, which share only colour and depth with Bevy's: they are lit and fogged by [`Daylight`] alone, cast no shadows,
//! are in no prepass, and are tone mapped only by `Hdr` cameras.

// The unit tests share a harness with the others, which names the crate.
#[cfg(test)]
extern crate self as bevy_shoaling;

mod cameras;
mod capsules;
mod complaint;
mod daylight;
mod direction;
mod draw;
mod events;
mod floor;
mod models;
mod schools;
mod sea;
mod solids;
mod water;

use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::renderer::RenderDevice;
pub use shoaling::{self, Heightfield, Species};

pub use crate::cameras::{FishRange, HideFish, Viewpoints};
pub use crate::capsules::{Obstacle, Refuge, Threat};
pub use crate::daylight::Daylight;
pub use crate::direction::{Affects, FishData, Force, Groups, SwimPath};
pub use crate::events::FishEvent;
pub use crate::floor::Floor;
pub use crate::models::{FishModel, FishPart, ModelFile};
pub use crate::schools::School;
pub use crate::sea::Sea;
pub use crate::solids::{Inside, Solid};
pub use crate::water::{Flow, Surface};

/// Steps the fish in virtual time, and draws them between the opaque and the transparent pass of each 3D camera.
#[derive(Clone, Debug)]
pub struct ShoalingPlugin {
    /// Steps a second, from 5 to 1,000; 60 by default. Frames are drawn between steps.
    pub step_rate: f64,
}

/// The systems in `PostUpdate` that carry components and resources to the simulation, and then step it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShoalingSystems;

impl Default for ShoalingPlugin {
    fn default() -> Self {
        Self { step_rate: 60.0 }
    }
}

impl Plugin for ShoalingPlugin {
    fn build(&self, app: &mut App) {
        let has_materials = app.is_plugin_added::<bevy::pbr::PbrPlugin>();
        // A school is placed above the floor and outside the obstacles and solids, so those come first.
        let systems = (
            floor::sync.run_if(resource_exists_and_changed::<Floor>),
            water::sync_surface,
            water::sync_flows,
            direction::sync_force,
            capsules::sync::<Obstacle>,
            solids::sync.run_if(resource_exists::<Assets<Mesh>>),
            capsules::sync::<Threat>,
            capsules::sync::<Refuge>,
            models::assign_looks.run_if(move || has_materials),
            schools::sync,
            cameras::check_ranges,
            cameras::sync_viewpoints,
            sea::step,
            events::relay,
        );
        app.add_message::<FishEvent>()
            .init_resource::<Floor>()
            .init_resource::<Daylight>()
            .init_resource::<solids::Placed>()
            .init_resource::<models::Models>()
            .configure_sets(
                PostUpdate,
                ShoalingSystems.after(TransformSystems::Propagate).run_if(resource_exists::<Sea>),
            )
            .add_systems(PostUpdate, systems.chain().in_set(ShoalingSystems));
        if has_materials {
            models::install(app);
            app.add_systems(Update, models::build.run_if(resource_exists::<Sea>));
        } else {
            app.add_observer(|_: On<Add, FishModel>| {
                warn_once!("a `FishModel` is drawn as the plugin's own fish: add `ShoalingPlugin` after `PbrPlugin`");
            });
        }
    }

    // Bevy has no device until its plugins finish.
    fn finish(&self, app: &mut App) {
        let Some(device) = app.world().get_resource::<RenderDevice>() else {
            return warn!("there will be no fish without a device: add `ShoalingPlugin` after `RenderPlugin`");
        };
        match Sea::new(device.wgpu_device(), self.step_rate) {
            Ok(sea) => {
                draw::install(app.insert_resource(sea).sub_app_mut(RenderApp));
                models::install_drawing(app);
            }
            Err(error) => error!("there will be no fish: {error}"),
        }
    }
}
