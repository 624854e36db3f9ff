//! The light that fish are drawn in.

use bevy::prelude::*;
use shoaling::render::Lighting;

/// How the plugin's own fish are lit and fogged. Bevy's lights, fog and exposure do not reach them.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct Daylight {
    /// From 0 by day to 1 at night. It dims the light, and fades in each species' glow.
    pub night: f32,
    /// The sun, the ambient light and the water.
    pub lighting: Lighting,
}
