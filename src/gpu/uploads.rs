//! Uploads that happen in encoder order.
//!
//! `Queue::write_buffer` runs before everything in the next submit, so two steps in one encoder would both see the
//! later threats. Here bytes go through mapped staging buffers and copy commands, and small buffers are reused.

use super::memory;
use super::receipt::{Receipt, Status};
use crate::{Result, compat, wgpu};

/// Buffers up to this size are reused. They are powers of two, so that a step that uploads little takes little.
const POOLED_BYTES: u64 = 64 << 10;
const MAX_POOLED: usize = 64;
/// A long upload is cut into pieces of this size.
pub const PIECE_BYTES: usize = 16 << 20;
/// Enough for a texture copy on any back end.
const ALIGNMENT: u64 = 512;

pub struct Uploads {
    device: wgpu::Device,
    pool: Vec<(wgpu::Buffer, Receipt)>,
}

/// Uploads into one encoder. Dropping it unmaps its staging buffers, so the encoder is valid even after an error.
pub struct Upload<'a> {
    uploads: &'a mut Uploads,
    pub encoder: &'a mut wgpu::CommandEncoder,
    /// The mapped buffer being filled, and how much of it is used.
    open: Option<(wgpu::Buffer, u64)>,
}

impl Uploads {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { device: device.clone(), pool: Vec::new() }
    }

    pub fn begin<'a>(&'a mut self, encoder: &'a mut wgpu::CommandEncoder) -> Upload<'a> {
        Upload { uploads: self, encoder, open: None }
    }

    pub fn bytes(&self) -> u64 {
        self.pool.iter().map(|(buffer, _)| buffer.size()).sum()
    }

    fn take(&mut self, bytes: u64) -> Result<wgpu::Buffer> {
        self.pool.retain(|(_, receipt)| matches!(receipt.status(), Status::Waiting | Status::Done));
        let size = if bytes <= POOLED_BYTES { bytes.max(ALIGNMENT).next_power_of_two() } else { bytes };
        let is_ready = |(_, receipt): &(_, Receipt)| receipt.status() == Status::Done;
        match self.pool.iter().position(|pooled| pooled.0.size() == size && is_ready(pooled)) {
            Some(index) => Ok(self.pool.swap_remove(index).0),
            None => {
                // One of a size that is no longer asked for gives way.
                if let Some(index) = self.pool.iter().position(is_ready).filter(|_| self.pool.len() == MAX_POOLED) {
                    self.pool.swap_remove(index);
                }
                let usage = wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC;
                memory::buffer(&self.device, "shoaling upload", size, usage)
            }
        }
    }
}

impl Upload<'_> {
    /// Puts bytes in a staging buffer, and returns it with their offset. Their length is a multiple of four.
    pub fn stage(&mut self, bytes: &[u8]) -> Result<(wgpu::Buffer, u64)> {
        let size = bytes.len() as u64;
        let (buffer, offset) = match self.open.take_if(|(buffer, used)| *used + size <= buffer.size()) {
            Some(open) => open,
            None => {
                let more = self.open.as_ref().map_or(0, |(buffer, _)| (4 * buffer.size()).min(POOLED_BYTES));
                self.close();
                (self.uploads.take(size.max(more))?, 0)
            }
        };
        self.open = Some((buffer.clone(), (offset + size).next_multiple_of(ALIGNMENT)));
        compat::mapped(buffer.get_mapped_range_mut(offset..offset + size))?.copy_from_slice(bytes);
        Ok((buffer, offset))
    }

    /// Copies values into each of `targets`, as though they were arrays of such values, from index `first`.
    pub fn write<T: bytemuck::Pod>(&mut self, targets: &[&wgpu::Buffer], first: u32, values: &[T]) -> Result<()> {
        let mut at = u64::from(first) * size_of::<T>() as u64;
        for piece in bytemuck::cast_slice::<T, u8>(values).chunks(PIECE_BYTES) {
            let (source, offset) = self.stage(piece)?;
            for target in targets {
                self.encoder.copy_buffer_to_buffer(&source, offset, target, at, piece.len() as u64);
            }
            at += piece.len() as u64;
        }
        Ok(())
    }

    fn close(&mut self) {
        let Some((buffer, _)) = self.open.take() else { return };
        buffer.unmap();
        if buffer.size() <= POOLED_BYTES && self.uploads.pool.len() < MAX_POOLED {
            let receipt = Receipt::for_mapping(self.encoder, &buffer, wgpu::MapMode::Write);
            self.uploads.pool.push((buffer, receipt));
        }
    }
}

impl Drop for Upload<'_> {
    fn drop(&mut self) {
        self.close();
    }
}
