//! Which slots a step visits. It visits no others, so sleepers and holes cost next to nothing.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::gpu::layout::{BLOCK_SLOTS, SINGLE_CELL_FISH, WORKGROUP_SIZE};

/// The awake schools, in the three forms that `wgsl/grid/slots.wgsl` reads.
#[derive(Default)]
pub struct Work {
    awake: Blocks,
    small: Blocks,
    /// Each large school's count and index, by its first slot.
    large: BTreeMap<u32, (u32, u32)>,
    has_changed: bool,
}

/// How many schools have slots in each block.
#[derive(Default)]
struct Blocks(Vec<u16>);

impl Blocks {
    /// Counts a school's slots in, or out. True if that fills or empties a block.
    fn count(&mut self, slots: &Range<u32>, entering: bool) -> bool {
        let blocks = (slots.start / BLOCK_SLOTS) as usize..slots.end.div_ceil(BLOCK_SLOTS) as usize;
        self.0.resize(self.0.len().max(blocks.end), 0);
        self.0[blocks].iter_mut().fold(false, |changed, schools| {
            *schools = if entering { *schools + 1 } else { *schools - 1 };
            changed || *schools == u16::from(entering)
        })
    }

    fn in_use(&self) -> Vec<u32> {
        (0..).zip(&self.0).filter(|(_, schools)| **schools > 0).map(|(block, _)| block).collect()
    }
}

impl Work {
    /// Counts an awake school in, or out.
    pub fn count(&mut self, index: u32, slots: Range<u32>, entering: bool) {
        let count = slots.len() as u32;
        if count == 0 {
            return;
        }
        self.has_changed |= self.awake.count(&slots, entering) || count > SINGLE_CELL_FISH;
        if count <= SINGLE_CELL_FISH {
            self.has_changed |= self.small.count(&slots, entering);
        } else if entering {
            self.large.insert(slots.start, (count, index));
        } else {
            self.large.remove(&slots.start);
        }
    }

    /// If they have changed since the last call: the awake blocks, those with a small school, and a school and a first
    /// slot for each workgroup of the large ones.
    pub fn take_changes(&mut self) -> Option<[Vec<u32>; 3]> {
        let groups = self.large.iter().flat_map(|(&first, &(count, index))| {
            (first..first + count).step_by(WORKGROUP_SIZE as usize).flat_map(move |slot| [index, slot])
        });
        std::mem::take(&mut self.has_changed).then(|| [self.awake.in_use(), self.small.in_use(), groups.collect()])
    }
}
