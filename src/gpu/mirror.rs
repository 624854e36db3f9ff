//! The host's copy of a GPU array, which knows what has changed.

use std::ops::Range;

/// Changes this close are uploaded as one.
const MERGE_BYTES: usize = 1024;

#[derive(Default)]
pub struct Mirror<T> {
    values: Vec<T>,
    changed: Vec<Range<usize>>,
}

impl<T: bytemuck::Pod> Mirror<T> {
    pub fn len(&self) -> u32 {
        self.values.len() as u32
    }

    /// The values from an index on, of which there may be none.
    pub fn from(&self, first: u32) -> &[T] {
        self.values.get(first as usize..).unwrap_or_default()
    }

    pub fn write(&mut self, first: u32, values: &[T]) {
        let range = first as usize..first as usize + values.len();
        if range.end > self.values.len() {
            self.values.resize(range.end, T::zeroed());
        }
        self.values[range.clone()].copy_from_slice(values);
        match self.changed.last_mut() {
            Some(last) if (last.start..=last.end).contains(&range.start) => last.end = last.end.max(range.end),
            _ => self.changed.push(range),
        }
    }

    /// As `write`, unless the values are there already.
    pub fn update(&mut self, first: u32, values: &[T])
    where
        T: PartialEq,
    {
        if !self.from(first).starts_with(values) {
            self.write(first, values);
        }
    }

    pub fn mark_all_changed(&mut self) {
        self.changed.push(0..self.values.len());
    }

    /// Hands over each changed stretch with its first index. They stay changed if `upload` fails.
    pub fn flush(&mut self, mut upload: impl FnMut(u32, &[T]) -> crate::Result<()>) -> crate::Result<()> {
        self.changed.sort_by_key(|range| range.start);
        self.changed.dedup_by(|next, range| {
            let close = next.start <= range.end + MERGE_BYTES / size_of::<T>();
            if close {
                range.end = range.end.max(next.end);
            }
            close
        });
        self.changed.iter().try_for_each(|range| upload(range.start as u32, &self.values[range.clone()]))?;
        self.changed.clear();
        Ok(())
    }

    pub fn has_changed(&self) -> bool {
        !self.changed.is_empty()
    }
}
