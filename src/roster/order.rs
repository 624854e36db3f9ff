//! The order of the awake schools that `wgsl/grid/partners.wgsl` hangs its BVH on.

use std::collections::BTreeSet;

use glam::DVec2;

use crate::SchoolId;

/// Homes are ordered by cells of so many metres, so that one that creeps seldom changes its place.
const CELL: f64 = 64.0;

#[derive(Default)]
pub struct Order {
    schools: BTreeSet<(u64, SchoolId)>,
    /// Those that have come or gone since it was last listed. An edit does both, which cancels.
    changes: BTreeSet<(u64, SchoolId)>,
}

impl Order {
    /// Counts a school in if it is out, and out if it is in.
    pub fn toggle(&mut self, school: SchoolId, home: DVec2) {
        let [x, z] = (home / CELL).floor().to_array().map(|cell| cell as i64 + (1 << 31));
        let morton = (0..32).fold(0, |code, bit| code | (x >> bit & 1) << (2 * bit) | (z >> bit & 1) << (2 * bit + 1));
        let key = (morton as u64, school);
        for set in [&mut self.schools, &mut self.changes] {
            if !set.remove(&key) {
                set.insert(key);
            }
        }
    }

    /// The schools' indices, if they have changed since the last call.
    pub fn take_changes(&mut self) -> Option<Vec<u32>> {
        let has_changed = !std::mem::take(&mut self.changes).is_empty();
        has_changed.then(|| self.schools.iter().map(|(_, school)| school.index).collect())
    }
}
