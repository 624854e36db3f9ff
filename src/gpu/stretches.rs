//! The slots that a kernel visits, in the form of `wgsl/shared/stretches.wgsl`.

use std::ops::Range;

use super::layout::{Query, REMOVED, STRETCHES, UNCHANGED};

#[derive(Clone, Copy)]
pub struct Stretches {
    pub threads: u32,
    pub table: [[u32; 4]; STRETCHES],
}

impl Stretches {
    /// Stretches that cover these slots. If there are too many, the narrowest gaps are covered too.
    pub fn covering(slots: impl IntoIterator<Item = Range<u32>>) -> Self {
        let mut slots = Vec::from_iter(slots.into_iter().filter(|slots| !slots.is_empty()));
        slots.sort_unstable_by_key(|slots| slots.start);
        let mut gaps =
            Vec::from_iter(slots.windows(2).map(|pair| pair[0].end..pair[1].start).filter(|gap| !gap.is_empty()));
        gaps.sort_unstable_by_key(|gap| std::cmp::Reverse(gap.len()));
        gaps.truncate(STRETCHES - 1);
        gaps.sort_unstable_by_key(|gap| gap.start);

        let starts = slots.first().map(|slots| slots.start).into_iter().chain(gaps.iter().map(|gap| gap.end));
        let ends = gaps.iter().map(|gap| gap.start).chain(slots.last().map(|slots| slots.end));
        let mut stretches = Self { threads: 0, table: Default::default() };
        for (entry, (start, end)) in stretches.table.iter_mut().zip(starts.zip(ends)) {
            *entry = [stretches.threads + end - start, start - stretches.threads, 0, 0];
            stretches.threads = entry[0];
        }
        stretches
    }

    pub fn one(slots: Range<u32>) -> Self {
        Self::covering(std::iter::once(slots))
    }

    /// A query for all their fish.
    pub fn query(self) -> Query {
        let (skipped_states, new_state) = (1 << REMOVED, UNCHANGED);
        let Self { threads, table: stretches } = self;
        Query { skipped_states, new_state, threads, groups: u32::MAX, stretches, ..Default::default() }
    }
}
