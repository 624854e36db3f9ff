//! What the cameras decide: which fish are drawn, and how often each school is stepped.

use bevy::prelude::*;
use shoaling::Viewpoint;

use crate::Sea;
use crate::complaint::Complaint;

/// Keeps a camera from drawing any fish, or their shadows from a directional light. It is then no viewpoint either.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct HideFish;

/// Keeps a camera from drawing the fish that are more than this many metres from it. Set it to where your fog has
/// hidden them. Without it they are drawn at any distance, as Bevy's meshes are.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct FishRange(pub f32);

/// Makes a [`Viewpoint`] of each active camera that draws fish: schools far from them all take fewer, longer steps.
///
/// While there is no such camera, the last viewpoints stand. Without this resource every school is stepped at the full
/// rate, unless you give viewpoints of your own to [`Sea::simulation_mut`].
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewpoints {
    /// Schools within this many metres of a camera take every step.
    pub full_rate_within: f32,
    /// Schools beyond this many metres of every camera sleep.
    pub sleep_beyond: Option<f32>,
}

/// The cameras that draw fish, while they are active.
pub type Watching = (With<Camera3d>, Without<HideFish>);

impl FishRange {
    pub(crate) fn metres(self) -> Result<f32, String> {
        if self.0 >= 0.0 { Ok(self.0) } else { Err(format!("`FishRange` is {}: use zero metres or more", self.0)) }
    }
}

impl Viewpoints {
    /// With no school asleep.
    pub fn new(full_rate_within: f32) -> Self {
        Self { full_rate_within, sleep_beyond: None }
    }

    /// Sets [`sleep_beyond`](Self::sleep_beyond).
    #[must_use]
    pub fn with_sleep_beyond(self, metres: f32) -> Self {
        Self { sleep_beyond: Some(metres), ..self }
    }

    fn at(self, position: Vec3) -> Viewpoint {
        let mut viewpoint = Viewpoint::new(position.as_dvec3().to_array(), self.full_rate_within);
        viewpoint.sleep_beyond = self.sleep_beyond;
        viewpoint
    }
}

pub fn check_ranges(ranges: Query<&FishRange>, mut complaint: Local<Complaint>) {
    complaint.check("a camera's range", ranges.iter().try_for_each(|range| range.metres().map(drop)));
}

pub fn sync_viewpoints(
    distances: Option<Res<Viewpoints>>,
    cameras: Query<(&Camera, &GlobalTransform), Watching>,
    mut sea: ResMut<Sea>,
    mut memory: Local<(bool, Complaint)>,
) {
    let (were_given, complaint) = &mut *memory;
    let active = cameras.iter().filter(|(camera, _)| camera.is_active);
    let viewpoints = Vec::from_iter(active.filter_map(|(_, place)| Some(distances.as_ref()?.at(place.translation()))));
    let are_withdrawn = std::mem::replace(were_given, distances.is_some()) && distances.is_none();
    if are_withdrawn || !viewpoints.is_empty() {
        let attempt = sea.simulation.set_viewpoints(&viewpoints);
        if complaint.check("`Viewpoints`", attempt).is_none() {
            // Those that the cameras have left behind would slow the wrong schools. An empty list is never refused.
            sea.simulation.set_viewpoints(&[]).ok();
        }
    }
}
