//! The numbers that make a kind of fish, and the one table that names, bounds and describes them.

use std::ops::RangeInclusive;

use crate::error::check;
use crate::{Error, Result};

/// One number of a [`Species`], for editors and files.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    name: &'static str,
    unit: &'static str,
    description: &'static str,
    range: (f32, f32),
    field: fn(&mut Species) -> &mut f32,
}

impl Parameter {
    /// The name of its field, which is also its key in a scene.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its unit, where BL is body lengths. Empty for a ratio.
    pub fn unit(&self) -> &'static str {
        self.unit
    }

    /// What it does, in a sentence.
    pub fn description(&self) -> &'static str {
        self.description
    }

    /// The values that are accepted.
    pub fn range(&self) -> RangeInclusive<f32> {
        self.range.0..=self.range.1
    }

    /// Its value in a species.
    pub fn get(&self, species: &Species) -> f32 {
        *(self.field)(&mut species.clone())
    }

    /// Sets it in a species. The value is checked when the species is given to a simulation.
    pub fn set(&self, species: &mut Species, value: f32) {
        *(self.field)(species) = value;
    }

    /// The parameter with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Species::PARAMETERS.iter().find(|parameter| parameter.name == name)
    }
}

macro_rules! species {
    ($($name:ident $unit:literal $low:literal ..= $high:literal $description:literal,)*) => {
        /// The numbers that make a kind of fish. Start from a preset and change what you like.
        ///
        /// Lengths are in body lengths (BL), so changing [`body_length`](Self::body_length) rescales every distance and
        /// speed, and the fish behave as before. `docs/model.md` gives the formulas.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct Species {
            $(
                #[doc = $description]
                #[doc = concat!("From ", $low, " to ", $high, " ", $unit)]
                pub $name: f32,
            )*
            /// Which batch of [`Instances`](crate::Instances) draws it: below [`Species::LOOKS`]. The shoal and bait
            /// ball presets have look 0, koi 1 and the cruiser 2.
            pub look: u32,
        }

        impl Species {
            /// Every number of a species but its look.
            pub const PARAMETERS: &[Parameter] = &[$(Parameter {
                name: stringify!($name),
                unit: $unit,
                description: $description,
                range: ($low, $high),
                field: |species| &mut species.$name,
            }),*];
        }
    };
}

species! {
    body_length "m" 0.01..=30.0 "The length of an average fish.",
    size_variation "" 0.0..=0.5 "How far a fish's drawn size may differ from the average.",
    speed_variation "" 0.0..=0.5 "How far a fish's preferred speed may differ from the cruising speed.",
    min_speed "BL/s" 0.0..=50.0 "The slowest that it swims.",
    cruise_speed "BL/s" 0.01..=50.0 "The speed that it prefers.",
    max_speed "BL/s" 0.01..=50.0 "The fastest that it swims.",
    max_acceleration "BL/s²" 0.01..=1000.0 "The limit on the sum of all forces.",
    turn_rate "°/s" 1.0..=2000.0 "The fastest that it turns to the side. It pitches half as fast.",
    max_pitch "°" 1.0..=85.0 "The steepest that it climbs or dives.",
    perception_radius "BL" 1.0..=50.0 "How far it senses its schoolmates.",
    separation_radius "BL" 0.1..=50.0 "How near another fish may come before it is pushed away.",
    field_of_view "°" 10.0..=360.0 "The full angle within which it aligns and coheres.",
    separation "BL/s²" 0.0..=1000.0 "The push from one fish at half the separation radius.",
    alignment "1/s" 0.0..=50.0 "How quickly it matches its neighbours' velocity.",
    cohesion "1/s²" 0.0..=100.0 "The pull toward its neighbours' mean position.",
    pace "1/s" 0.0..=50.0 "How quickly it returns to its preferred speed.",
    containment "rad/s" 0.0..=50.0 "How sharply it turns back from beyond the home radius.",
    tether "rad/s" 0.0..=50.0 "How sharply it turns toward home from anywhere, which winds a school into a mill.",
    depth_min "BL" 0.0..=100000.0 "The top of its depth band, below the surface.",
    depth_max "BL" 0.0..=100000.0 "The bottom of its depth band, below the surface.",
    depth_pull "1/s" 0.0..=50.0 "How quickly it levels out and returns to its band.",
    shallows "BL" 0.0..=1000.0 "The least depth of water that it likes, and the height that it keeps above the floor.",
    look_ahead "s" 0.05..=30.0 "How far ahead it looks for shores and obstacles.",
    avoidance "1/s" 0.0..=100.0 "How sharply it turns from shores, obstacles, the floor and the surface.",
    fear "BL/s²" 0.0..=1000.0 "The push at the centre of a threat of strength 1.",
    wariness "s" 0.0..=600.0 "How long it seeks its school after a fright. After a dodge it is a third of this.",
    appetite "BL/s²" 0.0..=1000.0 "The pull near a lure of strength −1.",
    wander "BL/s²" 0.0..=100.0 "The strongest random sideways drift.",
    wander_period "s" 0.1..=60.0 "How long one drift lasts.",
    glow "" 0.0..=100.0 "The strength of its glow at full night.",
}

impl Species {
    /// The number of looks.
    pub const LOOKS: u32 = 16;

    /// The same fish at another size, in metres.
    #[must_use]
    pub fn with_body_length(self, body_length: f32) -> Self {
        Self { body_length, ..self }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        for parameter in Self::PARAMETERS {
            check(parameter.name, parameter.get(self), parameter.range())?;
        }
        check("look", self.look, 0..=Self::LOOKS - 1)?;
        for (field, value, upper, bound) in [
            ("min_speed", self.min_speed, "cruise_speed", self.cruise_speed),
            ("cruise_speed", self.cruise_speed, "max_speed", self.max_speed),
            ("separation_radius", self.separation_radius, "perception_radius", self.perception_radius),
            ("depth_min", self.depth_min, "depth_max", self.depth_max),
        ] {
            if value > bound {
                return Err(Error::invalid(field, value, format!("keep it at or below `{upper}`, which is {bound}")));
            }
        }
        Ok(())
    }
}
