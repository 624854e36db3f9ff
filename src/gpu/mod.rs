//! Buffers, shaders and transfers. Nothing here knows what fish do.

pub mod buffers;
pub mod epoch;
pub mod fixed;
pub mod heights;
mod journal;
pub mod layout;
pub mod memory;
pub mod mirror;
pub mod readback;
mod receipt;
pub mod shader;
pub mod stretches;
mod tables;
mod texture;
mod tiles;
pub mod uploads;

use glam::UVec2;

use self::buffers::{Buffers, Capacity};
use self::epoch::{Confirm, Epochs};
use self::heights::Heights;
pub use self::journal::Region;
use self::journal::{Edit, Journal};
use self::layout::{BLOCK_SLOTS, FLOW_ROW};
use self::tables::Tables;
use self::texture::Texture;
use self::uploads::{Upload, Uploads};
use crate::world::heightfield::{Heightfield, Rect, Sheet};
use crate::world::surroundings::Surroundings;
use crate::{Result, limits, wgpu};

/// A simulation's state on the GPU, and the changes on their way to it.
pub struct Gpu {
    pub device: wgpu::Device,
    pub buffers: Buffers,
    pub tables: Tables,
    pub uploads: Uploads,
    pub max_fish: u32,
    /// By [`Sheet`].
    pub heights: [Heights; 2],
    pub sampler: wgpu::Sampler,
    pub flows: Texture,
    pub epochs: Epochs,
    pub journal: Journal,
}

impl Gpu {
    pub fn new(device: &wgpu::Device, confirm: Confirm) -> Result<Self> {
        Ok(Self {
            device: device.clone(),
            buffers: Buffers::new(device, Capacity::LEAST, None)?,
            tables: Tables::default(),
            uploads: Uploads::new(device),
            max_fish: limits::max_fish(&device.limits()),
            heights: [Heights::new(device, UVec2::ONE)?, Heights::new(device, UVec2::ONE)?],
            sampler: heights::sampler(device),
            flows: flow_texture(device, UVec2::ONE)?,
            epochs: Epochs::new(device, confirm)?,
            journal: Journal::default(),
        })
    }

    pub fn bytes(&self) -> u64 {
        self.buffers.bytes()
            + self.heights.iter().map(Heights::bytes).sum::<u64>()
            + self.flows.bytes()
            + self.uploads.bytes()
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
            bvh_vectors: now.bvh_vectors.max(least.bvh_vectors.next_power_of_two()),
            has_data: now.has_data || least.has_data,
            has_strides: now.has_strides || least.has_strides,
            has_drives: now.has_drives || least.has_drives,
        };
        if capacity != now {
            let grown = Buffers::new(&self.device, capacity, Some(&self.buffers))?;
            self.journal.carry(std::mem::replace(&mut self.buffers, grown.clone()), grown);
        }
        Ok(())
    }

    /// Uploads a kernel's uniform, with the epochs that it compares.
    pub fn write_uniform(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Buffer,
        value: &impl bytemuck::Pod,
    ) -> Result<()> {
        self.epochs.write_guarded(&mut self.uploads.begin(encoder), target, value)
    }

    /// Fish have no drives until this is called, so that a world without predators or lures does not pay for them.
    pub fn make_room_for_drives(&mut self) -> Result<()> {
        self.resize(Capacity { has_drives: true, ..Capacity::LEAST })
    }

    /// Nor has a world without viewpoints any strides.
    pub fn make_room_for_strides(&mut self) -> Result<()> {
        self.resize(Capacity { has_strides: true, ..Capacity::LEAST })
    }

    pub fn write_words(&mut self, region: Region, first: u32, words: Vec<u32>) {
        self.journal.waiting.extend((!words.is_empty()).then_some(Edit::Words { region, first, words }));
    }

    /// A heightfield of the same size keeps its texture, so that one can be set in every frame.
    pub fn replace_heights(&mut self, sheet: Sheet, field: Option<&Heightfield>) -> Result<()> {
        let whole = field.map(Heightfield::whole);
        let size = whole.map_or(UVec2::ONE, |rect| rect.size);
        if size != self.heights[sheet as usize].samples.size() {
            self.heights[sheet as usize] = Heights::new(&self.device, size)?;
        }
        self.journal.forget_heights(sheet);
        self.write_heights(sheet, whole);
        Ok(())
    }

    pub fn write_heights(&mut self, sheet: Sheet, rects: impl IntoIterator<Item = Rect>) {
        self.journal.waiting.extend(rects.into_iter().map(|rect| Edit::Heights(sheet, rect)));
    }

    /// Records every change since the last call. With none, it does next to nothing.
    pub fn sync(&mut self, encoder: &mut wgpu::CommandEncoder, around: &Surroundings) -> Result<()> {
        let (list_words, bvh_vectors, has_data) =
            (self.tables.lists.len(), self.tables.bvh.len(), self.tables.data.len() > 0);
        self.resize(Capacity { list_words, bvh_vectors, has_data, ..Capacity::LEAST })?;
        if self.tables.flows.len() > self.flows.size().element_product() {
            let rows = self.tables.flows.len().div_ceil(FLOW_ROW).next_power_of_two();
            self.flows = flow_texture(&self.device, UVec2::new(FLOW_ROW, rows))?;
            self.tables.flows.mark_all_changed();
        }
        if self.journal.recover(&mut self.epochs) {
            self.tables.mark_all_changed();
        }
        if matches!(self.journal.waiting.first(), Some(Edit::Carry(_))) {
            self.tables.schools.mark_all_changed();
            self.tables.lists.mark_all_changed();
        }
        if self.journal.waiting.is_empty() && !self.tables.has_changed() {
            return Ok(());
        }

        // What was flushed before a failure is in an encoder that nothing vouches for.
        self.upload(encoder, around).inspect_err(|_| self.tables.mark_all_changed())
    }

    fn upload(&mut self, encoder: &mut wgpu::CommandEncoder, around: &Surroundings) -> Result<()> {
        let buffers = &self.buffers;
        let mut upload = self.uploads.begin(encoder);
        for edit in &self.journal.waiting {
            match edit {
                Edit::Carry(pair) => pair[1].carry_from(&pair[0], upload.encoder),
                Edit::Fish { first, positions, motions } => {
                    // The sorted copy is the previous state, which a new fish is drawn from.
                    upload.write(&[&buffers.positions, &buffers.sorted_positions], *first, positions)?;
                    upload.write(&[&buffers.motions, &buffers.sorted_motions], *first, motions)?;
                    let bytes = Some(4 * motions.len() as u64);
                    upload.encoder.clear_buffer(&buffers.grid, buffers.neighbour_count_offset(*first), bytes);
                    if let Some(drives) = buffers.drives_offset(*first) {
                        upload.encoder.clear_buffer(&buffers.memories, drives, bytes);
                    }
                }
                Edit::Words { region, first, words } => {
                    let (target, start) = match region {
                        Region::Progress => (&buffers.memories, 0),
                        Region::Drives => (&buffers.memories, buffers.capacity.drives_at()),
                        Region::News => (&buffers.news, 0),
                        Region::Strides => (&buffers.strides, 0),
                        Region::PreviousPositions => (&buffers.sorted_positions, 0),
                        Region::PreviousMotions => (&buffers.sorted_motions, 0),
                    };
                    upload.write(&[target], start + first, words)?;
                }
                Edit::Heights(sheet, rect) => {
                    let write = |field| self.heights[*sheet as usize].write(&mut upload, *sheet, field, *rect);
                    around.field(*sheet).map_or(Ok(()), write)?;
                }
            }
        }
        self.tables.schools.flush(|first, records| upload.write(&[&buffers.schools], first, records))?;
        self.tables.bvh.flush(|first, vectors| upload.write(&[&buffers.bvh], first, vectors))?;
        self.tables.flows.flush(|first, samples| write_flows(&self.flows, &mut upload, first, samples))?;
        self.tables.data.flush(|first, words| upload.write(&[&buffers.data], first, words))?;
        self.tables.lists.flush(|first, words| upload.write(&[&buffers.lists], first, words))?;
        self.journal.mark_recorded(self.epochs.advance(&mut upload)?);
        Ok(())
    }
}

fn flow_texture(device: &wgpu::Device, size: UVec2) -> Result<Texture> {
    Texture::new(device, "shoaling flows", size, 1, wgpu::TextureFormat::Rgba32Float)
}

/// The texture is one long array, folded into rows.
fn write_flows(texture: &Texture, upload: &mut Upload<'_>, mut first: u32, mut samples: &[[f32; 4]]) -> Result<()> {
    while let Some(row) = samples.split_off(..samples.len().min((FLOW_ROW - first % FLOW_ROW) as usize))
        && !row.is_empty()
    {
        let (start, size) = (UVec2::new(first % FLOW_ROW, first / FLOW_ROW), UVec2::new(row.len() as u32, 1));
        texture.write(upload, 0, Rect { start, size }, bytemuck::cast_slice(row))?;
        first += size.x;
    }
    Ok(())
}
