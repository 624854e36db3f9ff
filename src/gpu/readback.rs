//! Copies of GPU buffers on their way to the host.

use std::ops::Range;
use std::task::Waker;

use super::epoch::EPOCH_BYTES;
use super::receipt::{Receipt, Status};
use super::{Gpu, memory};
use crate::{Error, Result, compat, wgpu};

/// Room for a read-back. It is made before anything is recorded, so that a lack of memory changes nothing.
pub struct ReadbackPlan {
    copies: Vec<(wgpu::Buffer, Range<u64>, wgpu::Buffer)>,
}

pub struct Readback {
    parts: Vec<(wgpu::Buffer, Receipt)>,
    /// What each part ends with, if the work was done on what the host had uploaded.
    stamp: [u32; 2],
}

const STAMP_BYTES: u64 = 2 * EPOCH_BYTES;
/// No buffer starts out with this in it.
const WRITTEN: u32 = u32::MAX;

impl ReadbackPlan {
    pub fn new(device: &wgpu::Device, sources: &[(&wgpu::Buffer, Range<u64>)]) -> Result<Self> {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let copies = sources.iter().map(|(source, range)| {
            let target = memory::buffer(device, "shoaling read-back", range.end - range.start + STAMP_BYTES, usage)?;
            Ok(((*source).clone(), range.clone(), target))
        });
        Ok(Self { copies: copies.collect::<Result<_>>()? })
    }

    /// Records the copies. Each ends with a stamp, since a rejected submit, or on Metal a time-out, looks like success.
    pub fn record(self, gpu: &mut Gpu, encoder: &mut wgpu::CommandEncoder) -> Result<Readback> {
        let mut upload = gpu.uploads.begin(encoder);
        let (written, written_at) = upload.stage(&WRITTEN.to_le_bytes())?;
        let parts = self.copies.into_iter().map(|(source, range, target)| {
            let size = range.end - range.start;
            upload.encoder.copy_buffer_to_buffer(&source, range.start, &target, 0, size);
            upload.encoder.copy_buffer_to_buffer(&written, written_at, &target, size, EPOCH_BYTES);
            upload.encoder.copy_buffer_to_buffer(&gpu.epochs.on_gpu, 0, &target, size + EPOCH_BYTES, EPOCH_BYTES);
            let receipt = Receipt::for_mapping(upload.encoder, &target, wgpu::MapMode::Read);
            (target, receipt)
        });
        Ok(Readback { parts: parts.collect(), stamp: [WRITTEN, gpu.epochs.expected] })
    }
}

impl Readback {
    pub fn is_settled(&self, waker: Option<&Waker>) -> bool {
        self.parts
            .iter()
            .all(|(_, receipt)| waker.map_or_else(|| receipt.status(), |waker| receipt.watch(waker)) != Status::Waiting)
    }

    pub fn read<T>(self, decode: impl FnOnce(&[&[u8]]) -> T) -> Result<T> {
        let views = self.parts.iter().map(|(buffer, receipt)| match receipt.status() {
            Status::Done => compat::mapped(buffer.get_mapped_range(..)),
            Status::Dropped => Err(Error::NotSubmitted),
            Status::Waiting | Status::Failed => Err(Error::device("it did not finish the work")),
        });
        let views = views.collect::<Result<Vec<_>>>()?;
        let parts =
            views.iter().map(|view| view.strip_suffix(bytemuck::bytes_of(&self.stamp)).ok_or(Error::NotSubmitted));
        Ok(decode(&parts.collect::<Result<Vec<_>>>()?))
    }
}
