//! Hands out ranges of a buffer, and takes them back.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Ranges {
    /// Nothing from here on is in use.
    end: u32,
    /// The holes before `end`: their lengths by start, and (length, start) for the best fit.
    holes: BTreeMap<u32, u32>,
    by_length: BTreeSet<(u32, u32)>,
}

impl Ranges {
    pub fn end(&self) -> u32 {
        self.end
    }

    /// The longest range that can be had below `limit`.
    pub fn room(&self, limit: u32) -> u32 {
        self.by_length.last().map_or(0, |hole| hole.0).max(limit.saturating_sub(self.end))
    }

    /// Where `take` would put a range.
    pub fn peek(&self, length: u32) -> u32 {
        self.by_length.range((length, 0)..).next().map_or(self.end, |hole| hole.1)
    }

    pub fn take(&mut self, length: u32) -> u32 {
        let start = self.peek(length);
        match self.remove_hole(start) {
            Some(hole) => self.add_hole(start + length, hole - length),
            None => self.end += length,
        }
        start
    }

    pub fn give_back(&mut self, mut start: u32, length: u32) {
        if length == 0 {
            return;
        }
        let end = start + length + self.remove_hole(start + length).unwrap_or(0);
        if let Some((&before, _)) = self.holes.range(..start).next_back().filter(|(at, length)| *at + *length == start)
        {
            self.remove_hole(before);
            start = before;
        }
        if end == self.end {
            self.end = start;
        } else {
            self.add_hole(start, end - start);
        }
    }

    fn add_hole(&mut self, start: u32, length: u32) {
        if length > 0 {
            self.holes.insert(start, length);
            self.by_length.insert((length, start));
        }
    }

    fn remove_hole(&mut self, start: u32) -> Option<u32> {
        let length = self.holes.remove(&start)?;
        self.by_length.remove(&(length, start));
        Some(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::mix;

    #[test]
    fn ranges_never_overlap_and_all_come_back() {
        let mut ranges = Ranges::default();
        let mut live: Vec<(u32, u32)> = Vec::new();
        for turn in 0..5000 {
            let random = mix(turn) as usize;
            if live.len() > random % 60 {
                let (start, length) = live.swap_remove((random >> 8) % live.len());
                ranges.give_back(start, length);
            } else {
                let length = (random >> 8) as u32 % 100;
                let start = ranges.take(length);
                assert!(live.iter().all(|&(at, other)| start.max(at) >= (start + length).min(at + other)));
                live.push((start, length));
            }
            assert!(ranges.end() < 6000);
        }
        live.into_iter().for_each(|(start, length)| ranges.give_back(start, length));
        assert_eq!((ranges.end(), ranges.holes.len(), ranges.by_length.len()), (0, 0, 0));
    }
}
