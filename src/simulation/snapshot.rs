//! Saved state. `formats/snapshot/` turns it into bytes and back.

use super::leaps::Leap;
use crate::collision::tracks::WallTracks;
use crate::questions::answers::FishRecord;
use crate::roster::History;
use crate::world::surroundings::Surroundings;
use crate::{Events, School, SchoolId};

/// A whole simulation or one school, as saved. It does not depend on a device, and later releases will open its bytes.
#[derive(Clone)]
pub struct Snapshot {
    pub(crate) step_rate: f64,
    /// `None` for a single school.
    pub(crate) world: Option<World>,
    /// In spawn order.
    pub(crate) schools: Vec<SavedSchool>,
}

#[derive(Clone)]
pub(crate) struct World {
    pub steps: u64,
    pub next_serial: u32,
    pub around: Surroundings,
    pub tracks: WallTracks,
    /// Those that had not been taken.
    pub events: Events,
}

#[derive(Clone)]
pub(crate) struct SavedSchool {
    pub id: SchoolId,
    pub school: School,
    pub history: History,
    /// The steps since one of its fish was last frightened, while that still matters.
    pub calm_for: Option<u32>,
    pub leap: Option<Leap>,
    /// In id order.
    pub fish: Vec<FishRecord>,
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let step = self.world.as_ref().map(|world| world.steps);
        f.debug_struct("Snapshot").field("step", &step).field("schools", &self.schools.len()).finish_non_exhaustive()
    }
}
