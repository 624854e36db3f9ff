//! The simulation's storage buffers, and where things lie in them. `docs/architecture.md` has the picture.

use super::layout::{self, BLOCK_SLOTS, CROWDED_CELL, SCAN_SLOTS, WORKGROUP_SIZE};
use super::memory;
use crate::{Result, wgpu};

const WORD: u64 = 4;
pub const RECORD_BYTES: u64 = 16;
pub const COUNTER_BYTES: u64 = size_of::<layout::Counters>() as u64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capacity {
    /// A multiple of `BLOCK_SLOTS`.
    pub slots: u32,
    pub schools: u32,
    pub list_words: u32,
}

impl Capacity {
    pub const LEAST: Self = Self { slots: BLOCK_SLOTS, schools: 16, list_words: 256 };

    // The grid holds, in words after its counters: two cells a slot, the sample counters, the bounds, the tile sums.
    pub fn samples_at(self) -> u32 {
        2 * self.slots
    }

    pub fn bounds_at(self) -> u32 {
        self.samples_at() + 2 * (self.slots / CROWDED_CELL)
    }

    pub fn tiles_at(self) -> u32 {
        (self.bounds_at() + 6 * self.schools).next_multiple_of(4)
    }

    fn grid_words(self) -> u32 {
        // A two-dimensional dispatch may round up by a few tiles.
        self.tiles_at() + 4 * (self.slots / (SCAN_SLOTS * WORKGROUP_SIZE) + 4)
    }
}

#[derive(Clone)]
pub struct Buffers {
    pub capacity: Capacity,
    pub schools: wgpu::Buffer,
    pub positions: wgpu::Buffer,
    pub motions: wgpu::Buffer,
    pub sorted_positions: wgpu::Buffer,
    pub sorted_motions: wgpu::Buffer,
    pub grid: wgpu::Buffer,
    pub scratch: wgpu::Buffer,
    pub lists: wgpu::Buffer,
}

impl Buffers {
    /// Buffers of this capacity. Those of `old` that are already the right size are shared.
    pub fn new(device: &wgpu::Device, capacity: Capacity, old: Option<&Self>) -> Result<Self> {
        let buffer = |label, size: u64, pick: fn(&Self) -> &wgpu::Buffer| match old.map(pick) {
            Some(buffer) if buffer.size() == size => Ok(buffer.clone()),
            _ => memory::storage(device, label, size),
        };
        let slots = u64::from(capacity.slots);
        let schools = u64::from(capacity.schools) * size_of::<layout::School>() as u64;
        Ok(Self {
            capacity,
            schools: buffer("shoaling schools", schools, |old| &old.schools)?,
            positions: buffer("shoaling positions", slots * RECORD_BYTES, |old| &old.positions)?,
            motions: buffer("shoaling motions", slots * RECORD_BYTES, |old| &old.motions)?,
            sorted_positions: buffer("shoaling sorted positions", slots * RECORD_BYTES, |old| &old.sorted_positions)?,
            sorted_motions: buffer("shoaling sorted motions", slots * RECORD_BYTES, |old| &old.sorted_motions)?,
            grid: buffer("shoaling grid", COUNTER_BYTES + u64::from(capacity.grid_words()) * WORD, |old| &old.grid)?,
            scratch: buffer("shoaling scratch", 2 * slots * WORD, |old| &old.scratch)?,
            lists: buffer("shoaling lists", u64::from(capacity.list_words) * WORD, |old| &old.lists)?,
        })
    }

    fn fish(&self) -> [&wgpu::Buffer; 4] {
        [&self.positions, &self.motions, &self.sorted_positions, &self.sorted_motions]
    }

    pub fn bytes(&self) -> u64 {
        self.fish()
            .into_iter()
            .chain([&self.schools, &self.grid, &self.scratch, &self.lists])
            .map(wgpu::Buffer::size)
            .sum()
    }

    /// The offset in `scratch` of a slot's note.
    pub fn note_offset(&self, slot: u32) -> u64 {
        u64::from(self.capacity.slots + slot) * WORD
    }

    /// Copies what outlives a step from smaller buffers that these replace.
    pub fn carry_from(&self, old: &Self, encoder: &mut wgpu::CommandEncoder) {
        let mut copy = |source: &wgpu::Buffer, from, target: &wgpu::Buffer, to, size: u64| {
            if source != target {
                encoder.copy_buffer_to_buffer(source, from, target, to, size);
            }
        };
        for (source, target) in old.fish().into_iter().zip(self.fish()) {
            copy(source, 0, target, 0, source.size());
        }
        copy(&old.scratch, old.note_offset(0), &self.scratch, self.note_offset(0), old.note_offset(0));
        copy(&old.grid, 0, &self.grid, 0, COUNTER_BYTES);
    }
}
