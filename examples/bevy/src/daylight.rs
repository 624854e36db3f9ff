//! The light that fish are drawn in.

use bevy::prelude::*;
use shoaling::render::Lighting;

/// How fish are lit and fogged. Bevy's lights, fog and exposure do not reach them.
#[derive(Resource, Clone, Debug, PartialEq)]
pub struct Daylight {
    /// From 0 by day to 1 at night. It fades in each species' glow.
    pub night: f32,
    /// The sun, the ambient light and the water.
    pub lighting: Lighting,
}

impl Daylight {
    /// Clear sea water with its surface at zero, from noon (0) to a moonlit night (1).
    pub fn sea(night: f32) -> Self {
        Self { night, lighting: Lighting::sea(night) }
    }
}

impl Default for Daylight {
    fn default() -> Self {
        Self::sea(0.0)
    }
}
