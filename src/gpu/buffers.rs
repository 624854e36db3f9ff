//! The simulation's storage buffers, and where things lie in them. `docs/architecture.md` has the picture.

use super::layout::{self, BLOCK_SLOTS, CROWDED_CELL, FISH_PER_BUCKET, GridRegions, SCAN_SLOTS, WORKGROUP_SIZE};
use super::memory;
use crate::{Error, Result, wgpu};

const WORD: u64 = 4;
pub const RECORD_BYTES: u64 = 16;
pub const STRIDE_BYTES: u64 = size_of::<layout::Stride>() as u64;
pub const COUNTER_BYTES: u64 = size_of::<layout::Counters>() as u64;
/// The part of `news` that holds the events. Each school's unrest follows.
pub const EVENT_BYTES: u64 =
    (size_of::<layout::NewsHead>() + layout::EVENTS as usize * size_of::<layout::Event>()) as u64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capacity {
    /// A multiple of `BLOCK_SLOTS`.
    pub slots: u32,
    pub schools: u32,
    pub list_words: u32,
    pub bvh_vectors: u32,
    /// Whether there is a word of data for each slot.
    pub has_data: bool,
    /// And a word of drives.
    pub has_drives: bool,
    /// Whether there is a stride and a company for each school.
    pub has_strides: bool,
}

impl Capacity {
    pub const LEAST: Self = Self {
        slots: BLOCK_SLOTS,
        schools: 16,
        list_words: 256,
        bvh_vectors: 256,
        has_data: false,
        has_drives: false,
        has_strides: false,
    };

    /// Where `memories` has the drives, in words, or zero.
    pub fn drives_at(self) -> u32 {
        if self.has_drives { self.slots } else { 0 }
    }

    /// In words, after the grid's counters. Two cells for each slot come first.
    pub fn regions(self) -> GridRegions {
        let crowd_counters = 2 * self.slots;
        let predator_buckets = crowd_counters + 2 * (self.slots / CROWDED_CELL);
        let school_bounds = predator_buckets + 2 * (self.slots / FISH_PER_BUCKET);
        let school_boxes = (school_bounds + 6 * self.schools).next_multiple_of(4);
        let tile_sums = school_boxes + 2 * self.schools.next_power_of_two();
        let ranks = tile_sums + 4 * self.slots.div_ceil(SCAN_SLOTS * WORKGROUP_SIZE);
        let [predator_links, claims, neighbour_counts] = [ranks; 3];
        GridRegions {
            padding: [0; 3],
            crowd_counters,
            predator_buckets,
            school_bounds,
            school_boxes,
            tile_sums,
            ranks,
            predator_links,
            claims,
            neighbour_counts,
        }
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
    /// These two are in id order. The first has each fish's progress along its path, and then its drives.
    pub memories: wgpu::Buffer,
    pub data: wgpu::Buffer,
    pub news: wgpu::Buffer,
    pub strides: wgpu::Buffer,
    pub companies: wgpu::Buffer,
    pub lists: wgpu::Buffer,
    pub bvh: wgpu::Buffer,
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
        let scheduled = if capacity.has_strides { u64::from(capacity.schools) } else { 1 };
        Ok(Self {
            capacity,
            schools: buffer("shoaling schools", schools, |old| &old.schools)?,
            positions: buffer("shoaling positions", slots * RECORD_BYTES, |old| &old.positions)?,
            motions: buffer("shoaling motions", slots * RECORD_BYTES, |old| &old.motions)?,
            sorted_positions: buffer("shoaling sorted positions", slots * RECORD_BYTES, |old| &old.sorted_positions)?,
            sorted_motions: buffer("shoaling sorted motions", slots * RECORD_BYTES, |old| &old.sorted_motions)?,
            grid: buffer(
                "shoaling grid",
                COUNTER_BYTES + (u64::from(capacity.regions().ranks) + slots) * WORD,
                |old| &old.grid,
            )?,
            coarse_points: buffer("shoaling coarse points", slots * WORD, |old| &old.coarse_points)?,
            memories: buffer("shoaling memories", (slots + u64::from(capacity.drives_at())) * WORD, |old| {
                &old.memories
            })?,
            news: buffer("shoaling news", Self::unrest_offset(capacity.schools), |old| &old.news)?,
            strides: buffer("shoaling strides", scheduled * STRIDE_BYTES, |old| &old.strides)?,
            companies: buffer("shoaling companies", scheduled * size_of::<layout::Company>() as u64, |old| {
                &old.companies
            })?,
            data: buffer("shoaling data", if capacity.has_data { slots * WORD } else { WORD }, |old| &old.data)?,
            lists: buffer("shoaling lists", u64::from(capacity.list_words) * WORD, |old| &old.lists)?,
            bvh: buffer("shoaling bvh", u64::from(capacity.bvh_vectors) * RECORD_BYTES, |old| &old.bvh)?,
        })
    }

    /// Those that are kept whole when they grow.
    fn lasting(&self) -> [&wgpu::Buffer; 7] {
        [
            &self.positions,
            &self.motions,
            &self.sorted_positions,
            &self.sorted_motions,
            &self.data,
            &self.news,
            &self.strides,
        ]
    }

    pub fn bytes(&self) -> u64 {
        self.lasting()
            .into_iter()
            .chain([
                &self.memories,
                &self.schools,
                &self.grid,
                &self.coarse_points,
                &self.lists,
                &self.bvh,
                &self.companies,
            ])
            .map(wgpu::Buffer::size)
            .sum()
    }

    /// The offset in `grid` of a slot's count of neighbours.
    pub fn neighbour_count_offset(&self, slot: u32) -> u64 {
        COUNTER_BYTES + u64::from(self.capacity.regions().neighbour_counts + slot) * WORD
    }

    /// The offset in `news` of a school's unrest.
    pub fn unrest_offset(index: u32) -> u64 {
        EVENT_BYTES + u64::from(index) * size_of::<layout::Unrest>() as u64
    }

    /// The offset in `memories` of a slot's drives, if there are any.
    pub fn drives_offset(&self, slot: u32) -> Option<u64> {
        self.capacity.has_drives.then(|| u64::from(self.capacity.drives_at() + slot) * WORD)
    }

    /// Copies what outlives a step from smaller buffers that these replace.
    pub fn carry_from(&self, old: &Self, encoder: &mut wgpu::CommandEncoder) {
        let mut copy = |source: &wgpu::Buffer, from, target: &wgpu::Buffer, to, size: u64| {
            if source != target {
                encoder.copy_buffer_to_buffer(source, from, target, to, size);
            }
        };
        for (source, target) in old.lasting().into_iter().zip(self.lasting()) {
            copy(source, 0, target, 0, source.size());
        }
        copy(
            &old.grid,
            old.neighbour_count_offset(0),
            &self.grid,
            self.neighbour_count_offset(0),
            u64::from(old.capacity.slots) * WORD,
        );
        let words = u64::from(old.capacity.slots) * WORD;
        copy(&old.memories, 0, &self.memories, 0, words);
        if let Some((from, to)) = old.drives_offset(0).zip(self.drives_offset(0)) {
            copy(&old.memories, from, &self.memories, to, words);
        }
        copy(&old.bvh, 0, &self.bvh, 0, old.bvh.size());
        copy(&old.grid, 0, &self.grid, 0, COUNTER_BYTES);
    }
}
