//! Keeps each school with the solid that it lives in, when the list of solids is set anew.
//!
//! A host may set the list several times between two steps, and leave a tank out of some of them. So each school's tank
//! is remembered from the list in which it was last named, until the next step.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::collision::identity::{Likeness, predecessors};
use crate::roster::Roster;
use crate::{SchoolId, Solid};

#[derive(Default)]
pub struct Tanks {
    /// Each school's tank, as a list and a place in it. The list keeps its meshes alive, and so their addresses apart.
    known: BTreeMap<SchoolId, (Arc<[Solid]>, usize)>,
    /// Schools that were given an `inside` by an edit. That may be a place in a list that is yet to come.
    directed: BTreeSet<SchoolId>,
}

impl Tanks {
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    pub fn leave_to_the_host(&mut self, school: SchoolId) {
        self.known.remove(&school);
        self.directed.insert(school);
    }

    /// Gives each school its tank's place in the new list, or none.
    pub fn follow(&mut self, roster: &mut Roster, old: impl Iterator<Item = Solid>, new: &[Solid]) {
        if roster.totals.enclosed.is_empty() && self.known.is_empty() {
            return;
        }
        let old = Arc::<[Solid]>::from_iter(old);
        for &school in roster.totals.enclosed.difference(&self.directed) {
            let inside = roster.get(school).ok().and_then(|member| member.school.inside);
            inside
                .into_iter()
                .for_each(|inside| _ = self.known.entry(school).or_insert((old.clone(), inside as usize)));
        }
        let likenesses = |solids: &[Solid]| Vec::from_iter(solids.iter().map(Likeness::from));
        let mut places = BTreeMap::new();
        for (&school, (list, inside)) in &self.known {
            let places = places.entry(list.as_ptr()).or_insert_with(|| {
                let earlier = predecessors(&likenesses(list), &likenesses(new));
                BTreeMap::from_iter(earlier.into_iter().zip(0..))
            });
            roster.renumber_inside(school, places.get(&Some(*inside)).copied());
        }
    }
}
