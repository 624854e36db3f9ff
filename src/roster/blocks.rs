//! Which blocks of slots hold an awake school. A step visits no others, so sleepers and holes cost next to nothing.

use std::ops::Range;

use crate::gpu::layout::BLOCK_SLOTS;

#[derive(Default)]
pub struct AwakeBlocks {
    /// How many awake schools have slots in each block.
    schools: Vec<u16>,
    changed: bool,
}

impl AwakeBlocks {
    /// Counts a school's slots in, or out.
    pub fn count(&mut self, slots: Range<u32>, awake: bool) {
        if slots.is_empty() {
            return;
        }
        let blocks = (slots.start / BLOCK_SLOTS) as usize..slots.end.div_ceil(BLOCK_SLOTS) as usize;
        self.schools.resize(self.schools.len().max(blocks.end), 0);
        for schools in &mut self.schools[blocks] {
            *schools = if awake { *schools + 1 } else { *schools - 1 };
            self.changed |= *schools == u16::from(awake);
        }
    }

    /// The awake blocks in rising order, if they have changed since the last call.
    pub fn take_changes(&mut self) -> Option<Vec<u32>> {
        let awake = (0..).zip(&self.schools).filter(|(_, schools)| **schools > 0).map(|(block, _)| block);
        std::mem::take(&mut self.changed).then(|| awake.collect())
    }
}
