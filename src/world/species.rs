//! The numbers that make a kind of fish, and the one table that names, bounds, describes and presets them.

use std::ops::RangeInclusive;

use crate::error::check;
use crate::{Error, Result};

/// One number of a [`Species`], for editors and files.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    name: &'static str,
    subject: &'static str,
    unit: &'static str,
    description: &'static str,
    range: (f32, f32),
    field: fn(&mut Species) -> &mut f32,
    storage: Storage,
}

/// How a number reaches the GPU.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Storage {
    /// In the shaders' `Species`, which is part of a school's record and has room for few more.
    Record,
    /// In their `Steering`, which is for those that few kernels read.
    Listed,
    /// As something that the host works out from it.
    Derived,
}

impl Parameter {
    /// The name of its field, which is also its key in a scene.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it is about, such as "Schooling", as a heading. Those of one subject stand together in
    /// [`Species::PARAMETERS`].
    pub fn subject(&self) -> &'static str {
        self.subject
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

    /// Its value in metres, seconds and radians.
    fn in_si_units(&self, species: &Species) -> f32 {
        match self.get(species) {
            value if self.unit.starts_with("BL") => value * species.body_length,
            value if self.unit.starts_with('°') => value.to_radians(),
            value => value,
        }
    }

    /// The parameter with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Species::PARAMETERS.iter().find(|parameter| parameter.name == name)
    }
}

macro_rules! species {
    ($($subject:literal {$(
        #[doc = $description:literal]
        $name:ident: $unit:literal, $low:literal ..= $high:literal, $presets:expr, $storage:ident;
    )*})*) => {
        /// The numbers that make a kind of fish. Start from a preset and change what you like.
        ///
        /// Lengths are in body lengths (BL), so changing [`body_length`](Self::body_length) rescales every distance and
        /// speed, and the fish behave as before. `docs/model.md` gives the formulas.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct Species {
            $($(
                #[doc = concat!("*", $subject, ".*", $description)]
                #[doc = concat!(" From ", $low, " to ", $high, " ", $unit)]
                pub $name: f32,
            )*)*
            /// Which batch of [`Instances`](crate::Instances) draws it: below [`Species::LOOKS`]. The koi preset has
            /// look 1, the cruiser and the shark 2, and the others 0.
            pub look: u32,
        }

        impl Species {
            /// Every number of a species but its look, by subject.
            pub const PARAMETERS: &[Parameter] = &[$($(Parameter {
                name: stringify!($name),
                subject: $subject,
                unit: $unit,
                description: $description.trim_ascii_start(),
                range: ($low, $high),
                field: |species| &mut species.$name,
                storage: Storage::$storage,
            },)*)*];

            pub(crate) const fn count_in(storage: Storage) -> usize {
                0 $($(+ (Storage::$storage as u8 == storage as u8) as usize)*)*
            }

            fn from_column(preset: usize) -> Self {
                Self { $($($name: $presets[preset],)*)* look: PRESET_LOOKS[preset] }
            }
        }
    };
}

const PRESET_LOOKS: [u32; Species::PRESETS.len()] = [0, 0, 1, 2, 0, 2];

// Each row has a name, a unit, a range, the value in each of `Species::PRESETS`, and a `Storage`.
species! {
    "Body" {
        /// The length of an average fish.
        body_length: "m", 0.01..=30.0, [0.3, 0.3, 0.5, 2.0, 0.25, 2.5], Record;
        /// How far a fish's drawn size may differ from the average.
        size_variation: "", 0.0..=0.5, [0.15, 0.15, 0.25, 0.1, 0.1, 0.08], Record;
        /// How much its body is a rod to its schoolmates, and not a ball. Rods pack closely.
        slenderness: "", 0.0..=1.0, [0.3, 0.8, 0.0, 0.0, 0.95, 0.0], Record;
        /// The strength of its glow at full night.
        glow: "", 0.0..=100.0, [1.0, 1.0, 0.6, 0.4, 1.0, 0.4], Record;
    }

    "Speed and turning" {
        /// The slowest that it swims.
        min_speed: "BL/s", 0.0..=50.0, [0.75, 1.5, 0.25, 0.25, 0.75, 0.25], Record;
        /// The speed that it prefers.
        cruise_speed: "BL/s", 0.01..=50.0, [4.0, 3.0, 0.6, 0.55, 3.0, 0.55], Record;
        /// The fastest that it swims.
        max_speed: "BL/s", 0.01..=50.0, [13.0, 13.0, 3.5, 2.5, 13.0, 2.8], Record;
        /// How far a fish's preferred speed may differ from the cruising speed.
        speed_variation: "", 0.0..=0.5, [0.12, 0.12, 0.25, 0.1, 0.12, 0.1], Listed;
        /// How quickly it returns to its preferred speed.
        pace: "1/s", 0.0..=50.0, [1.5, 0.7, 1.0, 0.8, 1.5, 2.0], Listed;
        /// The limit on the sum of all forces.
        max_acceleration: "BL/s²", 0.01..=1000.0, [60.0, 60.0, 8.0, 2.5, 60.0, 12.0], Record;
        /// The fastest that it turns to the side. It pitches half as fast.
        turn_rate: "°/s", 1.0..=2000.0, [400.0, 400.0, 120.0, 60.0, 400.0, 220.0], Derived;
        /// The steepest that it climbs or dives. At zero the school is flat.
        max_pitch: "°", 0.0..=85.0, [35.0, 35.0, 25.0, 20.0, 35.0, 35.0], Derived;
    }

    "Gait" {
        /// How much it swims by bursts and glides, and not at one pace.
        burst: "", 0.0..=1.0, [0.85, 0.5, 0.6, 0.6, 0.7, 0.3], Record;
        /// The mean time from one burst to the next.
        burst_period: "s", 0.0..=60.0, [0.7, 0.7, 3.0, 5.0, 0.7, 4.0], Derived;
        /// How far the speed that it bursts to drifts, over four bursts.
        mood: "", 0.0..=1.0, [0.33, 0.15, 0.2, 0.15, 0.2, 0.1], Listed;
        /// How far it turns at random in a burst.
        veer: "°", 0.0..=90.0, [27.0, 6.0, 10.0, 4.0, 12.0, 3.0], Listed;
    }

    "Wandering" {
        /// The strongest random sideways drift.
        wander: "BL/s²", 0.0..=100.0, [5.0, 1.5, 0.25, 0.13, 5.0, 0.1], Listed;
        /// How long one drift lasts.
        wander_period: "s", 0.1..=60.0, [1.2, 1.2, 4.0, 6.0, 1.2, 2.0], Derived;
        /// The strongest drift in eddies that neighbours share, which bend and stretch a school.
        meander: "BL/s²", 0.0..=100.0, [0.8, 0.0, 0.0, 0.0, 0.9, 0.0], Listed;
    }

    "Schooling" {
        /// How far it senses its schoolmates, unless the separation radius is larger.
        perception_radius: "BL", 1.0..=50.0, [4.4, 2.6, 5.0, 4.0, 2.6, 5.0], Record;
        /// How near another fish may come before it is pushed away.
        separation_radius: "BL", 0.1..=50.0, [2.2, 1.4, 2.2, 2.0, 1.4, 1.0], Record;
        /// The full angle within which it aligns and coheres.
        field_of_view: "°", 10.0..=360.0, [350.0, 360.0, 280.0, 280.0, 300.0, 280.0], Derived;
        /// The push from one fish at half the separation radius.
        separation: "BL/s²", 0.0..=1000.0, [9.0, 12.0, 1.0, 1.0, 8.0, 2.0], Record;
        /// How quickly it matches its neighbours' velocity.
        alignment: "1/s", 0.0..=50.0, [3.0, 1.0, 0.2, 0.0, 5.5, 0.0], Record;
        /// How much it aligns with its neighbours' headings alone, and not their speeds.
        heading_match: "", 0.0..=1.0, [0.95, 0.9, 0.0, 0.0, 0.9, 0.0], Record;
        /// The pull toward its neighbours' mean position.
        cohesion: "1/s²", 0.0..=100.0, [3.5, 0.0, 0.03, 0.0, 7.0, 0.0], Record;
        /// How much a calm fish makes for schoolmates farther off, as a share of what a wary one does.
        gathering: "", 0.0..=1.0, [0.35, 0.0, 0.0, 0.0, 0.15, 0.0], Record;
    }

    "Home" {
        /// How sharply it turns back from beyond the home radius.
        containment: "rad/s", 0.0..=50.0, [1.0, 1.5, 0.8, 0.6, 1.0, 0.6], Record;
        /// How sharply it turns toward home from anywhere, which winds a school into a mill.
        tether: "rad/s", 0.0..=50.0, [0.0, 1.6, 0.0, 0.0, 0.0, 0.0], Listed;
        /// How sharply it turns to circle its home. Above zero that is anticlockwise from above.
        spin: "rad/s", -50.0..=50.0, [0.0, 0.5, 0.0, 0.0, 0.0, 0.0], Listed;
        /// How much a crush widens its home, so that a school spreads out and not up and down.
        elbow_room: "", 0.0..=1.0, [0.6, 0.0, 0.0, 0.0, 0.6, 0.0], Listed;
    }

    "Depth" {
        /// The top of its depth band, below the surface.
        depth_min: "BL", 0.0..=100000.0, [6.0, 10.0, 0.7, 1.2, 6.0, 0.6], Listed;
        /// The bottom of its depth band, below the surface.
        depth_max: "BL", 0.0..=100000.0, [17.0, 17.0, 3.0, 3.0, 17.0, 2.4], Listed;
        /// How quickly it levels out and returns to its band.
        depth_pull: "1/s", 0.0..=50.0, [1.0, 5.0, 0.5, 0.5, 1.0, 0.4], Listed;
        /// How much it rises and sinks through its depth band.
        rise: "", 0.0..=1.0, [0.8, 0.0, 0.6, 0.6, 0.8, 0.3], Listed;
    }

    "Walls and currents" {
        /// The least depth of water that it likes, and the height that it keeps above the floor.
        shallows: "BL", 0.0..=1000.0, [4.0, 4.0, 1.2, 1.2, 4.0, 0.8], Record;
        /// How far ahead it looks for shores and obstacles.
        look_ahead: "s", 0.05..=30.0, [2.0, 2.0, 2.5, 3.0, 2.0, 1.5], Record;
        /// How sharply it turns from shores, obstacles, the floor and the surface.
        avoidance: "1/s", 0.0..=100.0, [5.0, 5.0, 2.0, 1.5, 5.0, 2.0], Record;
        /// How much it faces into a current, and swims harder to hold its place.
        rheotaxis: "", 0.0..=1.0, [1.0, 1.0, 1.0, 1.0, 1.0, 1.0], Listed;
    }

    "Fright" {
        /// The push at the centre of a threat of strength 1.
        fear: "BL/s²", 0.0..=1000.0, [55.0, 55.0, 8.0, 1.0, 55.0, 0.5], Record;
        /// How long it seeks its school after a fright. After a dodge it is a third of this.
        wariness: "s", 0.0..=600.0, [70.0, 0.0, 0.0, 0.0, 70.0, 0.0], Derived;
        /// How many cruising speeds faster it swims when it is wholly startled.
        dart: "", 0.0..=10.0, [2.0, 2.0, 2.5, 0.5, 2.0, 0.5], Record;
        /// The share of a neighbour's startle that it catches.
        contagion: "", 0.0..=0.95, [0.9, 0.9, 0.6, 0.0, 0.9, 0.0], Record;
        /// How far from straight away it flees a moving threat, toward its tail.
        fountain: "°", 0.0..=85.0, [60.0, 60.0, 40.0, 0.0, 65.0, 0.0], Record;
        /// How long it keeps to a refuge after a fright. At zero it takes none.
        hiding: "s", 0.0..=90.0, [8.0, 8.0, 12.0, 0.0, 8.0, 0.0], Listed;
    }

    "Food" {
        /// The pull near a lure of strength −1.
        appetite: "BL/s²", 0.0..=1000.0, [12.0, 12.0, 1.5, 0.8, 12.0, 0.8], Listed;
        /// How long it lingers at a lure before it makes way. At zero it mills past.
        feeding: "s", 0.0..=30.0, [1.0, 1.0, 2.5, 2.0, 1.0, 2.0], Listed;
    }

    "Hunting" {
        /// Its fear radius, unless its school gives one.
        menace: "BL", 0.0..=30.0, [0.0, 0.0, 0.0, 0.0, 0.0, 1.2], Derived;
        /// How hard it rushes smaller fish, if it has a fear radius.
        hunt: "BL/s²", 0.0..=1000.0, [0.0, 0.0, 0.0, 1.5, 0.0, 12.0], Listed;
        /// How far from its mouth it snaps up a fish of under half its length, in a rush.
        bite: "BL", 0.0..=0.5, [0.0, 0.0, 0.0, 0.0, 0.0, 0.2], Record;
        /// How long it rests after a bite.
        rest: "s", 0.0..=120.0, [0.0, 0.0, 0.0, 0.0, 0.0, 4.0], Listed;
    }
}

impl Species {
    /// The number of looks.
    pub const LOOKS: u32 = 1024;

    /// The names that [`preset`](Self::preset) knows.
    pub const PRESETS: &[&str] = &["shoal", "bait_ball", "koi", "cruiser", "herring", "shark"];

    /// The preset with this name.
    pub fn preset(name: &str) -> Option<Self> {
        Self::PRESETS.iter().position(|known| *known == name).map(Self::from_column)
    }

    /// Quick 30 cm fish that swim in tight, aligned schools and burst at a threat.
    pub fn shoal() -> Self {
        Self::from_column(0)
    }

    /// Shoal fish that mill round their home in a dense ball.
    pub fn bait_ball() -> Self {
        Self::from_column(1)
    }

    /// Slow 50 cm fish that keep loose company near the surface of a pond.
    pub fn koi() -> Self {
        Self::from_column(2)
    }

    /// A solitary 2 m fish that patrols in long curves and fears little.
    pub fn cruiser() -> Self {
        Self::from_column(3)
    }

    /// Slim 25 cm fish that pack as densely as a real school.
    pub fn herring() -> Self {
        Self::from_column(4)
    }

    /// A 2.5 m predator that stalks smaller fish, rushes and eats them. It has a fear radius of its own.
    pub fn shark() -> Self {
        Self::from_column(5)
    }

    /// The same fish at another size, in metres.
    #[must_use]
    pub fn with_body_length(self, body_length: f32) -> Self {
        Self { body_length, ..self }
    }

    pub(crate) fn stored_in(storage: Storage) -> impl Iterator<Item = &'static Parameter> {
        Self::PARAMETERS.iter().filter(move |parameter| parameter.storage == storage)
    }

    /// The values of those, in metres, seconds and radians.
    pub(crate) fn numbers_in(&self, storage: Storage) -> impl Iterator<Item = f32> + use<> {
        let species = self.in_effect();
        Self::stored_in(storage).map(move |parameter| parameter.in_si_units(&species))
    }

    /// The same, with a perception radius that takes in the separation radius.
    pub(crate) fn in_effect(&self) -> Self {
        Self { perception_radius: self.perception_radius.max(self.separation_radius), ..self.clone() }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        for parameter in Self::PARAMETERS {
            check(parameter.name, parameter.get(self), parameter.range())?;
        }
        check("look", self.look, 0..=Self::LOOKS - 1)?;
        for (field, value, upper, bound) in [
            ("min_speed", self.min_speed, "cruise_speed", self.cruise_speed),
            ("cruise_speed", self.cruise_speed, "max_speed", self.max_speed),
            ("depth_min", self.depth_min, "depth_max", self.depth_max),
        ] {
            if value > bound {
                return Err(Error::invalid(field, value, format!("keep it at or below `{upper}`, which is {bound}")));
            }
        }
        Ok(())
    }
}
