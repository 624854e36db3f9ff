//! Which fish a search or a net is for.

use glam::DVec3;

use crate::{FishState, Point, SchoolId};

/// The fish whose centres are in a sphere or within a solid: all of them, or only those of one school, of some groups
/// or in one state.
///
/// ```
/// # use shoaling::{FishState, Headless, Query, School, Simulation, Species};
/// # let gpu = Headless::new()?;
/// # let mut simulation = Simulation::new(gpu.device(), 60.0)?;
/// let koi = simulation.spawn(School::new(Species::koi(), 7, [0.0, 0.0], 4.0))?;
/// let could_bite = Query::sphere([0.0, -1.0, 0.0], 8.0).with_school(koi).with_state(FishState::Swimming);
/// assert!(gpu.ask(|encoder| simulation.nearest_fish(encoder, &could_bite))?.is_some());
/// # Ok::<(), shoaling::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    pub(crate) region: Region,
    pub(crate) groups: u32,
    pub(crate) school: Option<SchoolId>,
    pub(crate) state: Option<FishState>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Region {
    Sphere(DVec3, f32),
    Solid(u32),
}

impl Query {
    /// Every fish within `radius` metres of a point. The radius may be infinite.
    pub fn sphere(centre: impl Into<Point>, radius: f32) -> Self {
        Self { region: Region::Sphere(centre.into().0, radius), groups: u32::MAX, school: None, state: None }
    }

    /// Every fish within the [solid](crate::Simulation::set_solids) of this index, as it stands when the query is
    /// asked. Its sides must lie round a fish, but it needs no top or bottom. The query's centre is that of its box.
    pub fn inside(solid: u32) -> Self {
        Self { region: Region::Solid(solid), ..Self::sphere(DVec3::ZERO, 0.0) }
    }

    /// Only the fish of schools that are in one of these [groups](crate::School::groups), a bit for each.
    #[must_use]
    pub fn with_groups(self, groups: u32) -> Self {
        Self { groups, ..self }
    }

    /// Only the fish of this school. No others are looked at, so it is quicker too.
    #[must_use]
    pub fn with_school(self, school: SchoolId) -> Self {
        Self { school: Some(school), ..self }
    }

    /// Only the fish in this state. With [`FishState::Swimming`], a net leaves a hooked fish on its hook.
    #[must_use]
    pub fn with_state(self, state: FishState) -> Self {
        Self { state: Some(state), ..self }
    }
}
