//! The arrays that the host keeps and the GPU reads.

use super::layout;
use super::mirror::Mirror;
use crate::collision::bvh::Vector;

#[derive(Default)]
pub struct Tables {
    pub schools: Mirror<layout::School>,
    pub lists: Mirror<u32>,
    pub bvh: Mirror<Vector>,
    pub flows: Mirror<[f32; 4]>,
    /// A word for each slot, in id order, as far as any has been set.
    pub data: Mirror<u32>,
}

impl Tables {
    pub fn has_changed(&self) -> bool {
        self.schools.has_changed()
            || self.lists.has_changed()
            || self.bvh.has_changed()
            || self.flows.has_changed()
            || self.data.has_changed()
    }

    pub fn mark_all_changed(&mut self) {
        self.schools.mark_all_changed();
        self.lists.mark_all_changed();
        self.bvh.mark_all_changed();
        self.flows.mark_all_changed();
        self.data.mark_all_changed();
    }
}
