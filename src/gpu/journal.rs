//! Changes that wait for an encoder, and are kept until it has run.
//!
//! The host's books change at once. If the encoder that carried the change is dropped or rejected, the GPU would be
//! out of step with them for good, so the change is recorded again in the next one. No kernel has touched a fish since,
//! so that undoes nothing.

use std::collections::VecDeque;

use super::buffers::Buffers;
use super::epoch::{Epochs, Proof};
use super::layout::{Motion, Position};
use crate::world::heightfield::{Rect, Sheet};

pub enum Edit {
    /// The buffers grew: copy from the old ones to the new.
    Carry(Box<[Buffers; 2]>),
    /// Overwrite the slots from `first`.
    Fish { first: u32, positions: Vec<Position>, motions: Vec<Motion> },
    /// Overwrite the words of a region from `first`.
    Words { region: Region, first: u32, words: Vec<u32> },
    /// Upload this stored rectangle of a heightfield as it then is.
    Heights(Sheet, Rect),
}

#[derive(Clone, Copy)]
pub enum Region {
    Progress,
    Drives,
    News,
    Strides,
    PreviousPositions,
    PreviousMotions,
}

#[derive(Default)]
pub struct Journal {
    pub waiting: Vec<Edit>,
    recorded: VecDeque<(Vec<Edit>, Proof)>,
}

impl Journal {
    /// Notes a growth. It goes before the waiting writes, which are made to the newest buffers.
    pub fn carry(&mut self, old: Buffers, new: Buffers) {
        match self.waiting.iter_mut().take_while(|edit| matches!(edit, Edit::Carry(_))).last() {
            Some(Edit::Carry(buffers)) => buffers[1] = new,
            _ => self.waiting.insert(0, Edit::Carry(Box::new([old, new]))),
        }
    }

    /// Notes a write. One that overlaps or follows the last joins it, so that 100,000 new schools are one upload.
    pub fn write_fish(&mut self, first: u32, fish: impl Iterator<Item = (Position, Motion)>) {
        if let Some(Edit::Fish { first: start, positions, motions }) = self.waiting.last_mut()
            && let Some(offset) = first.checked_sub(*start).filter(|offset| *offset as usize <= positions.len())
        {
            for (index, (position, motion)) in (offset as usize..).zip(fish) {
                if index < positions.len() {
                    (positions[index], motions[index]) = (position, motion);
                } else {
                    positions.push(position);
                    motions.push(motion);
                }
            }
        } else {
            let (positions, motions) = fish.unzip();
            self.waiting.push(Edit::Fish { first, positions, motions });
        }
    }

    /// Forgets the rectangles of a heightfield that has been replaced.
    pub fn forget_heights(&mut self, sheet: Sheet) {
        for edits in self.recorded.iter_mut().map(|(edits, _)| edits).chain([&mut self.waiting]) {
            edits.retain(|edit| !matches!(edit, Edit::Heights(of, _) if *of == sheet));
        }
    }

    /// Lets go of what has run, and takes back everything from the first lost upload on. True if there was one.
    pub fn recover(&mut self, epochs: &mut Epochs) -> bool {
        while self.recorded.front().is_some_and(|(_, proof)| proof.holds() == Some(true)) {
            self.recorded.pop_front().into_iter().for_each(|(_, proof)| epochs.recycle(proof));
        }
        // One that is lost between the ends will come to the front. Until then, kernels do nothing.
        let is_lost = |(_, proof): &(_, Proof)| proof.holds() == Some(false);
        let any_lost = self.recorded.front().into_iter().chain(self.recorded.back()).any(is_lost);
        let Some(first) = any_lost.then(|| self.recorded.iter().position(is_lost)).flatten() else { return false };
        epochs.expected = self.recorded[first].1.previous;
        let lost = self.recorded.drain(first..).flat_map(|(edits, _)| edits);
        self.waiting = lost.chain(self.waiting.drain(..)).collect();
        // Growth first, in order, as `carry` has it.
        self.waiting.sort_by_key(|edit| !matches!(edit, Edit::Carry(_)));
        true
    }

    pub fn mark_recorded(&mut self, proof: Proof) {
        self.recorded.push_back((std::mem::take(&mut self.waiting), proof));
    }
}
