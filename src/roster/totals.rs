//! What is counted over all the live schools.

use std::collections::{BTreeMap, BTreeSet};

use super::member::Member;
use crate::gpu::layout::{LONGEST_LEAP, SINGLE_CELL_FISH};
use crate::{School, SchoolId};

#[derive(Default)]
pub struct Totals {
    /// The schools that are large enough, and frightening, to need a predator grid.
    pub predator_grids: u32,
    pub predators: u32,
    pub hunters: u32,
    pub path_pieces: u32,
    pub sleeping_fish: u32,
    pub fish_by_look: BTreeMap<u32, u32>,
    fish_by_turn: [u32; LONGEST_LEAP as usize],
    /// The schools that have an `inside`, and those of them that the host has put to sleep.
    pub enclosed: BTreeSet<SchoolId>,
    pub enclosed_sleepers: BTreeSet<SchoolId>,
    /// How many schools have each seed and home.
    twins: BTreeMap<[u64; 3], u32>,
}

impl Totals {
    /// Counts a member in, or out.
    pub fn count(&mut self, member: &Member, entering: bool) {
        let school = &member.school;
        let (is_predator, key) = (school.feared_within() > 0.0, likeness(school));
        for (total, share) in [
            (&mut self.predator_grids, u32::from(is_predator && school.count > SINGLE_CELL_FISH)),
            (&mut self.predators, is_predator.into()),
            (&mut self.hunters, school.hunts().into()),
            (&mut self.path_pieces, school.path_pieces()),
            (&mut self.sleeping_fish, u32::from(member.sleeps()) * school.count),
            (self.fish_by_look.entry(school.species.look).or_default(), school.count),
            (&mut self.fish_by_turn[member.history.turn.unwrap_or(0) as usize], school.count),
            (self.twins.entry(key).or_default(), 1),
        ] {
            *total = if entering { *total + share } else { *total - share };
        }
        if self.twins.get(&key) == Some(&0) {
            self.twins.remove(&key);
        }
        let is_enclosed = entering && school.inside.is_some();
        for (set, holds) in [(&mut self.enclosed, true), (&mut self.enclosed_sleepers, school.asleep)] {
            set.remove(&member.id);
            set.extend((is_enclosed && holds).then_some(member.id));
        }
    }

    /// The turn that has the fewest fish.
    pub fn idlest_turn(&self) -> Option<u32> {
        (0..LONGEST_LEAP).min_by_key(|turn| self.fish_by_turn[*turn as usize])
    }

    /// How many live schools have the seed and the home of this one.
    pub fn twins_of(&self, school: &School) -> u32 {
        self.twins.get(&likeness(school)).copied().unwrap_or(0)
    }
}

fn likeness(school: &School) -> [u64; 3] {
    [school.seed, school.home.x.to_bits(), school.home.y.to_bits()]
}
