//! Buffers, shaders and transfers. Nothing here knows what fish do.

pub mod buffers;
pub mod fixed;
pub mod heights;
mod journal;
pub mod layout;
pub mod memory;
pub mod mirror;
pub mod readback;
mod receipt;
pub mod shader;
pub mod uploads;

use glam::UVec2;

use self::buffers::{Buffers, Capacity};
use self::heights::Heights;
use self::journal::{Edit, Journal};
use self::layout::BLOCK_SLOTS;
use self::mirror::Mirror;
use self::uploads::Uploads;
use crate::world::heightfield::{Floor, Rect};
use crate::world::tree::Vector;
use crate::{Result, limits, wgpu};

/// The tables that the host keeps and the GPU reads.
#[derive(Default)]
pub struct Tables {
    pub schools: Mirror<layout::School>,
    pub lists: Mirror<u32>,
    pub trees: Mirror<Vector>,
}

impl Tables {
    fn has_changed(&self) -> bool {
        self.schools.has_changed() || self.lists.has_changed() || self.trees.has_changed()
    }
}

/// A simulation's state on the GPU, and the changes on their way to it.
pub struct Gpu {
    pub device: wgpu::Device,
    pub buffers: Buffers,
    pub uploads: Uploads,
    pub max_fish: u32,
    pub heights: Heights,
    journal: Journal,
}

impl Gpu {
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        Ok(Self {
            device: device.clone(),
            buffers: Buffers::new(device, Capacity::LEAST, None)?,
            uploads: Uploads::new(device),
            max_fish: limits::max_fish(&device.limits()),
            heights: Heights::new(device, UVec2::ONE)?,
            journal: Journal::default(),
        })
    }

    pub fn bytes(&self) -> u64 {
        self.buffers.bytes() + self.heights.bytes() + self.uploads.bytes()
    }

    /// Makes room for so many slots and schools, with headroom. Large buffers get little: it is memory for each fish.
    pub fn make_room(&mut self, slots: u32, schools: u32) -> Result<()> {
        let now = self.buffers.capacity;
        let ample = (now.slots + now.slots.min(1 << 18).max(now.slots / 8)).min(self.max_fish);
        let slots = if slots > now.slots { slots.max(ample) } else { slots };
        self.resize(Capacity { slots, schools, ..Capacity::LEAST })
    }

    /// Grows to hold at least this much.
    pub fn resize(&mut self, least: Capacity) -> Result<()> {
        let now = self.buffers.capacity;
        let capacity = Capacity {
            slots: now.slots.max(least.slots.next_multiple_of(BLOCK_SLOTS)),
            schools: now.schools.max(least.schools.next_power_of_two()),
            list_words: now.list_words.max(least.list_words.next_power_of_two()),
            tree_vectors: now.tree_vectors.max(least.tree_vectors.next_power_of_two()),
        };
        if capacity != now {
            let grown = Buffers::new(&self.device, capacity, Some(&self.buffers))?;
            self.journal.carry(std::mem::replace(&mut self.buffers, grown.clone()), grown);
        }
        Ok(())
    }

    pub fn write_fish(&mut self, first: u32, fish: impl Iterator<Item = (layout::Position, layout::Motion)>) {
        self.journal.write_fish(first, fish);
    }

    pub fn replace_floor(&mut self, floor: &Floor) -> Result<()> {
        let whole = if let Floor::Field(field) = floor { Some(field.whole()) } else { None };
        self.heights = Heights::new(&self.device, whole.map_or(UVec2::ONE, |rect| rect.size))?;
        self.journal.forget_heights();
        self.write_heights(whole);
        Ok(())
    }

    pub fn write_heights(&mut self, rects: impl IntoIterator<Item = Rect>) {
        self.journal.waiting.extend(rects.into_iter().map(Edit::Heights));
    }

    /// Records every change since the last call. With none, it does next to nothing.
    pub fn sync(&mut self, encoder: &mut wgpu::CommandEncoder, tables: &mut Tables, floor: &Floor) -> Result<()> {
        self.resize(Capacity { list_words: tables.lists.len(), tree_vectors: tables.trees.len(), ..Capacity::LEAST })?;
        let recovered = self.journal.recover();
        if recovered {
            tables.trees.mark_all_changed();
        }
        if recovered || matches!(self.journal.waiting.first(), Some(Edit::Carry(_))) {
            tables.schools.mark_all_changed();
            tables.lists.mark_all_changed();
        }
        if self.journal.waiting.is_empty() && !tables.has_changed() {
            return Ok(());
        }

        let buffers = &self.buffers;
        let mut upload = self.uploads.begin(encoder);
        for edit in &self.journal.waiting {
            match (edit, floor) {
                (Edit::Carry(pair), _) => pair[1].carry_from(&pair[0], upload.encoder),
                (Edit::Fish { first, positions, motions }, _) => {
                    // The sorted copy is the previous state, which a new fish is drawn from.
                    upload.write(&[&buffers.positions, &buffers.sorted_positions], *first, positions)?;
                    upload.write(&[&buffers.motions, &buffers.sorted_motions], *first, motions)?;
                    upload.encoder.clear_buffer(
                        &buffers.grid,
                        buffers.scratch_offset(*first),
                        Some(4 * motions.len() as u64),
                    );
                }
                (Edit::Heights(rect), Floor::Field(field)) => self.heights.write(&mut upload, field, *rect)?,
                (Edit::Heights(_), Floor::Flat(_)) => {}
            }
        }
        self.journal.mark_recorded(upload.encoder);
        tables.schools.flush(|first, records| upload.write(&[&buffers.schools], first, records))?;
        tables.trees.flush(|first, vectors| upload.write(&[&buffers.trees], first, vectors))?;
        tables.lists.flush(|first, words| upload.write(&[&buffers.lists], first, words))
    }
}
