//! The simulation's storage buffers, and where things lie in them. `docs/architecture.md` has the picture.

use super::layout::{self, BLOCK_SLOTS, CROWDED_CELL, FISH_PER_BUCKET, SCAN_SLOTS, WORKGROUP_SIZE};
use super::memory;
use crate::{Error, Result, wgpu};

const WORD: u64 = 4;
pub const RECORD_BYTES: u64 = 16;
pub const COUNTER_BYTES: u64 = size_of::<layout::Counters>() as u64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capacity {
    /// A multiple of `BLOCK_SLOTS`.
    pub slots: u32,
    pub schools: u32,
    pub list_words: u32,
    pub tree_vectors: u32,
    /// Whether there is a word of data for each slot.
    pub has_data: bool,
}

impl Capacity {
    pub const LEAST: Self =
        Self { slots: BLOCK_SLOTS, schools: 16, list_words: 256, tree_vectors: 256, has_data: false };

    // After its counters the grid holds two cells a slot, the sample counters, the predator buckets, the bounds, the
    // tile sums, and a scratch word a slot. These are their offsets in words.
    pub fn samples_at(self) -> u32 {
        2 * self.slots
    }

    pub fn predators_at(self) -> u32 {
        self.samples_at() + 2 * (self.slots / CROWDED_CELL)
    }

    pub fn bounds_at(self) -> u32 {
        self.predators_at() + 2 * (self.slots / FISH_PER_BUCKET)
    }

    pub fn tiles_at(self) -> u32 {
        (self.bounds_at() + 6 * self.schools).next_multiple_of(4)
    }

    pub fn scratch_at(self) -> u32 {
        self.tiles_at() + 4 * self.slots.div_ceil(SCAN_SLOTS * WORKGROUP_SIZE)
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
    pub coarse_points: wgpu::Buffer,
    /// These two are in id order.
    pub progress: wgpu::Buffer,
    pub data: wgpu::Buffer,
    pub lists: wgpu::Buffer,
    pub trees: wgpu::Buffer,
}

impl Buffers {
    /// Buffers of this capacity. Those of `old` that are already the right size are shared.
    pub fn new(device: &wgpu::Device, capacity: Capacity, old: Option<&Self>) -> Result<Self> {
        let buffer = |label, size: u64, pick: fn(&Self) -> &wgpu::Buffer| match old.map(pick) {
            Some(buffer) if buffer.size() == size => Ok(buffer.clone()),
            _ if size > device.limits().max_storage_buffer_binding_size => Err(Error::OutOfMemory { bytes: size }),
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
            grid: buffer("shoaling grid", COUNTER_BYTES + (u64::from(capacity.scratch_at()) + slots) * WORD, |old| {
                &old.grid
            })?,
            coarse_points: buffer("shoaling coarse points", slots * WORD, |old| &old.coarse_points)?,
            progress: buffer("shoaling progress", slots * WORD, |old| &old.progress)?,
            data: buffer("shoaling data", if capacity.has_data { slots * WORD } else { WORD }, |old| &old.data)?,
            lists: buffer("shoaling lists", u64::from(capacity.list_words) * WORD, |old| &old.lists)?,
            trees: buffer("shoaling trees", u64::from(capacity.tree_vectors) * RECORD_BYTES, |old| &old.trees)?,
        })
    }

    fn fish(&self) -> [&wgpu::Buffer; 6] {
        [&self.positions, &self.motions, &self.sorted_positions, &self.sorted_motions, &self.progress, &self.data]
    }

    pub fn bytes(&self) -> u64 {
        self.fish()
            .into_iter()
            .chain([&self.schools, &self.grid, &self.coarse_points, &self.lists, &self.trees])
            .map(wgpu::Buffer::size)
            .sum()
    }

    /// The offset in `grid` of a slot's scratch word.
    pub fn scratch_offset(&self, slot: u32) -> u64 {
        COUNTER_BYTES + u64::from(self.capacity.scratch_at() + slot) * WORD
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
        copy(
            &old.grid,
            old.scratch_offset(0),
            &self.grid,
            self.scratch_offset(0),
            u64::from(old.capacity.slots) * WORD,
        );
        copy(&old.trees, 0, &self.trees, 0, old.trees.size());
        copy(&old.grid, 0, &self.grid, 0, COUNTER_BYTES);
    }
}
