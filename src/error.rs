//! The one error type, and the range check behind most of its values.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use glam::{DVec2, DVec3};

use crate::SchoolId;

/// The result of a call that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A value is out of range, or does not fit with another.
    #[non_exhaustive]
    Invalid {
        /// The field or argument.
        field: String,
        /// What was given.
        value: String,
        /// What would be accepted.
        fix: String,
    },
    /// A home has no water, or too little for its fish.
    #[non_exhaustive]
    TooLittleWater {
        /// The home's x and z, in metres.
        home: DVec2,
        /// The fish that were asked for.
        count: u32,
        /// The most that it could hold: zero for a dry home.
        room: u32,
        /// The height of the ground there, if it is known.
        floor: Option<f32>,
        /// The height of the water there.
        surface: f32,
    },
    /// No way was found through the water.
    #[non_exhaustive]
    NoRoute {
        /// Where it was to start, in metres.
        from: DVec3,
        /// And to end.
        to: DVec3,
        /// What is in the way, and the fix.
        cause: &'static str,
    },
    /// The device's limits leave no room for so many fish.
    #[non_exhaustive]
    TooManyFish {
        /// The fish that were asked for.
        count: u64,
        /// The most that would fit.
        room: u32,
    },
    /// The school has been despawned.
    StaleSchool(SchoolId),
    /// The GPU could not allocate a buffer or a texture, or the host the room to place a school.
    #[non_exhaustive]
    OutOfMemory {
        /// The size that was asked for.
        bytes: u64,
    },
    /// No adapter was found.
    #[non_exhaustive]
    NoAdapter {
        /// What wgpu said.
        cause: String,
    },
    /// The device failed, or was lost.
    #[non_exhaustive]
    Device {
        /// What went wrong.
        cause: String,
    },
    /// The device's compiler rejected one of the library's shaders.
    #[non_exhaustive]
    Shader {
        /// The kernel or the module.
        name: String,
        /// What the compiler said.
        cause: String,
    },
    /// The encoder that held a question, or an earlier one that it relied on, was dropped or rejected. The call did
    /// nothing.
    NotSubmitted,
    /// Bytes are not a snapshot that this release can open.
    #[non_exhaustive]
    Snapshot {
        /// What is wrong with them.
        cause: String,
    },
    /// The WGSL of a force has a mistake.
    #[non_exhaustive]
    Force {
        /// The line of your text, counted from 1, where one is at fault.
        line: Option<usize>,
        /// What is wrong.
        message: String,
    },
    /// A scene, a terrain file, a mesh file or a snapshot's file cannot be read.
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1, where the file has lines and one is at fault.
        line: Option<usize>,
        /// The cause and the fix.
        message: String,
    },
}

impl Error {
    pub(crate) fn device(cause: impl Display) -> Self {
        Self::Device { cause: cause.to_string() }
    }

    pub(crate) fn shader(name: &str, cause: impl Display) -> Self {
        Self::Shader { name: name.into(), cause: cause.to_string() }
    }

    pub(crate) fn snapshot(cause: impl Display) -> Self {
        Self::Snapshot { cause: cause.to_string() }
    }

    pub(crate) fn invalid(field: impl Display, value: impl Display, fix: impl Display) -> Self {
        Self::Invalid { field: field.to_string(), value: value.to_string(), fix: fix.to_string() }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid { field, value, fix } => write!(f, "`{field}` is {value}: {fix}"),
            Self::TooLittleWater { home, room: 0, floor: None, .. } => write!(
                f,
                "`home` {home} has no water: it is off the terrain, or where that has no data; \
                 move it, or check the terrain's `origin` and `cell_size`"
            ),
            Self::TooLittleWater { home, room: 0, floor: Some(floor), surface, .. } if floor >= surface => write!(
                f,
                "`home` {home} has no water: the ground there is at {} m, and the surface at {} m; set `surface` \
                 above the ground, move the home or, if a heightfield raises the water, make it cover the home",
                to_the_millimetre(*floor),
                to_the_millimetre(*surface)
            ),
            Self::TooLittleWater { home, room: 0, floor: Some(floor), surface, .. } => write!(
                f,
                "`home` {home} has no water that is deep enough between the ground at {} m and the surface at {} m, \
                 clear of obstacles and neither within a solid nor under one that is a seabed: move it, widen \
                 `home_radius`, raise `surface` or, to live within a solid, give `inside`",
                to_the_millimetre(*floor),
                to_the_millimetre(*surface)
            ),
            Self::TooLittleWater { home, count, room, .. } => write!(
                f,
                "`home` {home} has too little water for {count} fish (at most {room} fit): \
                 lower `count` or `body_length`, widen `home_radius` or raise `surface`"
            ),
            Self::NoRoute { from, to, cause } => write!(f, "there is no way from {from:.2} to {to:.2}: {cause}"),
            Self::TooManyFish { count, room } => write!(
                f,
                "`count` is {count}, and {room} fish would fit within this device's limits: \
                 use fewer, or create the device with `limits::required`"
            ),
            Self::StaleSchool(school) => {
                write!(f, "{school:?} has been despawned: use the id that `spawn` returned last")
            }
            Self::OutOfMemory { bytes } => {
                write!(
                    f,
                    "the GPU or the host ran out of memory for {bytes} bytes: use fewer fish or a smaller heightfield"
                )
            }
            Self::NoAdapter { cause } => write!(
                f,
                "no graphics adapter was found: install your GPU's driver or, for a software adapter on Debian or \
                 Ubuntu, run `sudo apt-get install mesa-vulkan-drivers libvulkan1` ({cause})"
            ),
            Self::Device { cause } => write!(f, "the device failed: {cause}"),
            Self::Shader { name, cause } => write!(
                f,
                "this device cannot compile the shader `{name}`: update its driver, or try another back end ({cause})"
            ),
            Self::NotSubmitted => {
                f.write_str("an encoder was dropped or rejected, so this was not done: ask again in another")
            }
            Self::Snapshot { cause } => write!(f, "the snapshot cannot be opened: {cause}"),
            Self::Force { line: Some(line), message } => write!(f, "line {line} of the force: {message}"),
            Self::Force { line: None, message } => write!(f, "the force: {message}"),
            Self::File { path, line: Some(line), message } => write!(f, "{}:{line}: {message}", path.display()),
            Self::File { path, line: None, message } => write!(f, "{}: {message}", path.display()),
        }
    }
}

fn to_the_millimetre(metres: f32) -> f64 {
    (f64::from(metres) * 1000.0).round() / 1000.0
}

impl std::error::Error for Error {}

/// Refuses a value outside `range`, and so NaN.
pub(crate) fn check<T: PartialOrd + Display + fmt::Debug>(
    field: impl Display,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let fix = format!("use a number from {} to {}", range.start(), range.end());
    Err(Error::invalid(field, format_args!("{value:?}"), fix))
}
