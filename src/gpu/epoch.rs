//! Proof that uploads were made.
//!
//! wgpu calls an encoder's callbacks even if its submit is rejected, and a later encoder may run before the host learns
//! anything. So the GPU keeps the epoch of the last upload that it got with none missing before it. Every kernel that
//! touches fish is told the epoch that the host expects, and does nothing at any other. Every read-back carries it.

use super::memory;
use super::receipt::{Receipt, Status};
use super::shader::{begin_pass, shader};
use super::uploads::Upload;
use crate::{Result, compat, wgpu};

pub const EPOCH_BYTES: u64 = 4;
const MAX_SPARE: usize = 64;

shader! {
    pub struct Confirm { confirm }
    module: CONFIRM,
    bindings: Resources { turn: Uniform, epoch: Write },
}

struct Resources<'a> {
    turn: &'a wgpu::Buffer,
    epoch: &'a wgpu::Buffer,
}

pub struct Epochs {
    device: wgpu::Device,
    kernel: Confirm,
    turn: wgpu::Buffer,
    pub on_gpu: wgpu::Buffer,
    /// What the GPU will have, if all that has been recorded runs.
    pub expected: u32,
    /// No number is used twice, so that an old one cannot pass for a new one.
    issued: u32,
    spare: Vec<wgpu::Buffer>,
}

/// An upload's epoch, on its way back.
pub struct Proof {
    pub previous: u32,
    epoch: u32,
    buffer: wgpu::Buffer,
    receipt: Receipt,
}

impl Epochs {
    pub fn new(device: &wgpu::Device, kernel: Confirm) -> Result<Self> {
        let (turn, on_gpu) =
            (memory::uniform(device, "shoaling turn", 16)?, memory::storage(device, "shoaling epoch", EPOCH_BYTES)?);
        Ok(Self { device: device.clone(), kernel, turn, on_gpu, expected: 0, issued: 0, spare: Vec::new() })
    }

    /// Records the end of an upload.
    pub fn advance(&mut self, upload: &mut Upload<'_>) -> Result<Proof> {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer =
            self.spare.pop().map_or_else(|| memory::buffer(&self.device, "shoaling proof", EPOCH_BYTES, usage), Ok)?;
        let (previous, epoch) = (self.expected, self.issued.wrapping_add(1));
        upload.write(&[&self.turn], 0, &[previous, epoch])?;
        (self.expected, self.issued) = (epoch, epoch);

        let mut pass = begin_pass(upload.encoder, None);
        self.kernel.bind(&mut pass, &Resources { turn: &self.turn, epoch: &self.on_gpu });
        self.kernel.confirm.dispatch(&mut pass, 1);
        drop(pass);
        upload.encoder.copy_buffer_to_buffer(&self.on_gpu, 0, &buffer, 0, EPOCH_BYTES);
        let receipt = Receipt::for_mapping(upload.encoder, &buffer, wgpu::MapMode::Read);
        Ok(Proof { previous, epoch, buffer, receipt })
    }

    /// Uploads a uniform whose first two words are for the GPU's epoch and the expected one.
    pub fn write_guarded(
        &self,
        upload: &mut Upload<'_>,
        target: &wgpu::Buffer,
        value: &impl bytemuck::Pod,
    ) -> Result<()> {
        let mut words: Vec<u32> = bytemuck::cast_slice(std::slice::from_ref(value)).to_vec();
        words[1] = self.expected;
        upload.write(&[target], 0, &words)?;
        upload.encoder.copy_buffer_to_buffer(&self.on_gpu, 0, target, 0, EPOCH_BYTES);
        Ok(())
    }

    /// Keeps the buffer of a proof that has held.
    pub fn recycle(&mut self, proof: Proof) {
        proof.buffer.unmap();
        self.spare.extend((self.spare.len() < MAX_SPARE).then_some(proof.buffer));
    }
}

impl Proof {
    /// Whether the upload, and all before it, were made. `None` until that is known.
    pub fn holds(&self) -> Option<bool> {
        let is_there =
            || compat::mapped(self.buffer.get_mapped_range(..)).is_ok_and(|bytes| *bytes == self.epoch.to_le_bytes());
        match self.receipt.status() {
            Status::Waiting => None,
            status => Some(status == Status::Done && is_there()),
        }
    }
}
