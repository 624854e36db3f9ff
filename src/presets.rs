//! The presets: four sets of numbers for one code path.

use crate::Species;

impl Species {
    /// The names that [`preset`](Self::preset) knows.
    pub const PRESETS: &[&str] = &["shoal", "bait_ball", "koi", "cruiser"];

    /// The preset with this name.
    pub fn preset(name: &str) -> Option<Self> {
        let presets = [Self::shoal, Self::bait_ball, Self::koi, Self::cruiser];
        Self::PRESETS.iter().position(|known| *known == name).map(|index| presets[index]())
    }

    /// Quick 30 cm fish that swim in tight, aligned schools and burst at a threat.
    pub fn shoal() -> Self {
        Self {
            body_length: 0.3,
            size_variation: 0.15,
            speed_variation: 0.12,
            min_speed: 1.5,
            cruise_speed: 4.0,
            max_speed: 13.0,
            max_acceleration: 60.0,
            turn_rate: 400.0,
            max_pitch: 35.0,
            perception_radius: 4.4,
            separation_radius: 2.2,
            field_of_view: 300.0,
            separation: 14.0,
            alignment: 5.5,
            cohesion: 3.0,
            pace: 1.5,
            containment: 1.5,
            tether: 0.0,
            depth_min: 6.0,
            depth_max: 17.0,
            depth_pull: 1.0,
            shallows: 4.0,
            look_ahead: 2.0,
            avoidance: 5.0,
            fear: 55.0,
            wariness: 70.0,
            appetite: 12.0,
            wander: 5.0,
            wander_period: 1.2,
            glow: 1.0,
            look: 0,
        }
    }

    /// Shoal fish that mill round their home in a ball.
    pub fn bait_ball() -> Self {
        Self {
            cruise_speed: 3.0,
            field_of_view: 360.0,
            alignment: 1.0,
            cohesion: 0.0,
            pace: 0.7,
            tether: 1.6,
            depth_min: 10.0,
            depth_max: 17.0,
            depth_pull: 3.0,
            wariness: 0.0,
            wander: 1.5,
            ..Self::shoal()
        }
    }

    /// Slow 50 cm fish that keep loose company near the surface of a pond.
    pub fn koi() -> Self {
        Self {
            body_length: 0.5,
            size_variation: 0.25,
            speed_variation: 0.25,
            min_speed: 0.25,
            cruise_speed: 0.6,
            max_speed: 3.5,
            max_acceleration: 8.0,
            turn_rate: 120.0,
            max_pitch: 25.0,
            perception_radius: 5.0,
            separation_radius: 2.2,
            field_of_view: 280.0,
            separation: 1.0,
            alignment: 0.2,
            cohesion: 0.03,
            pace: 1.0,
            containment: 0.8,
            tether: 0.0,
            depth_min: 0.7,
            depth_max: 3.0,
            depth_pull: 0.5,
            shallows: 1.2,
            look_ahead: 2.5,
            avoidance: 2.0,
            fear: 8.0,
            wariness: 0.0,
            appetite: 1.5,
            wander: 0.25,
            wander_period: 4.0,
            glow: 0.6,
            look: 1,
        }
    }

    /// A solitary 2 m fish that patrols in long curves and fears little.
    pub fn cruiser() -> Self {
        Self {
            body_length: 2.0,
            size_variation: 0.1,
            speed_variation: 0.1,
            min_speed: 0.25,
            cruise_speed: 0.55,
            max_speed: 2.5,
            max_acceleration: 2.5,
            turn_rate: 60.0,
            max_pitch: 20.0,
            perception_radius: 4.0,
            separation_radius: 2.0,
            field_of_view: 280.0,
            separation: 1.0,
            alignment: 0.0,
            cohesion: 0.0,
            pace: 0.8,
            containment: 0.6,
            tether: 0.0,
            depth_min: 1.2,
            depth_max: 3.0,
            depth_pull: 0.5,
            shallows: 1.2,
            look_ahead: 3.0,
            avoidance: 1.5,
            fear: 1.0,
            wariness: 0.0,
            appetite: 0.8,
            wander: 0.13,
            wander_period: 6.0,
            glow: 0.4,
            look: 2,
        }
    }
}
