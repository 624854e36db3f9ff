//! Which slots a step visits. It visits no others, so sleepers and holes cost next to nothing.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::gpu::layout::{BLOCK_SLOTS, HUNTERS_AN_ENTRY, SINGLE_CELL_FISH, WORKGROUP_SIZE};

/// The awake schools, in the forms that `wgsl/grid/slots.wgsl` and `wgsl/hunt/hunters.wgsl` read.
#[derive(Default)]
pub struct Work {
    awake: Blocks,
    small: Blocks,
    large: Schools,
    hunters: Schools,
    has_changed: bool,
}

/// Each one's count and index, by its first slot.
#[derive(Default)]
struct Schools(BTreeMap<u32, (u32, u32)>);

impl Schools {
    fn count(&mut self, index: u32, slots: &Range<u32>, entering: bool) {
        self.0.remove(&slots.start);
        self.0.extend(entering.then_some((slots.start, (slots.len() as u32, index))));
    }

    /// A school and a first slot for each so many fish.
    fn in_lots_of(&self, fish: u32) -> Vec<u32> {
        let lots = self.0.iter().flat_map(|(&first, &(count, index))| {
            (first..first + count).step_by(fish as usize).flat_map(move |slot| [index, slot])
        });
        lots.collect()
    }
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
    pub fn count(&mut self, index: u32, slots: Range<u32>, hunts: bool, entering: bool) {
        let count = slots.len() as u32;
        if count == 0 {
            return;
        }
        self.has_changed |= self.awake.count(&slots, entering) || count > SINGLE_CELL_FISH || hunts;
        if count <= SINGLE_CELL_FISH {
            self.has_changed |= self.small.count(&slots, entering);
        } else {
            self.large.count(index, &slots, entering);
        }
        if hunts {
            self.hunters.count(index, &slots, entering);
        }
    }

    /// If they have changed since the last call: the awake blocks, those with a small school, the workgroups of the
    /// large ones, and the hunters.
    pub fn take_changes(&mut self) -> Option<[Vec<u32>; 4]> {
        std::mem::take(&mut self.has_changed).then(|| {
            let (large, hunters) = (self.large.in_lots_of(WORKGROUP_SIZE), self.hunters.in_lots_of(HUNTERS_AN_ENTRY));
            [self.awake.in_use(), self.small.in_use(), large, hunters]
        })
    }
}
