//! Copies of GPU buffers on their way to the host.

use std::ops::Range;
use std::task::Waker;

use super::receipt::{Receipt, Status};
use super::{Gpu, memory};
use crate::{Error, Result, compat, wgpu};

/// Room for a read-back. It is made before anything is recorded, so that a lack of memory changes nothing.
pub struct ReadbackPlan {
    copies: Vec<(wgpu::Buffer, Range<u64>, wgpu::Buffer)>,
}

pub struct Readback {
    parts: Vec<(wgpu::Buffer, Receipt)>,
    /// Earlier encoders whose uploads this one relies on, and which may yet be dropped.
    earlier: Vec<Receipt>,
    stamp: u64,
}

const STAMP_BYTES: u64 = 8;

impl ReadbackPlan {
    pub fn new(device: &wgpu::Device, sources: &[(&wgpu::Buffer, Range<u64>)]) -> Result<Self> {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let copies = sources.iter().map(|(source, range)| {
            let target = memory::buffer(device, "shoaling read-back", range.end - range.start + STAMP_BYTES, usage)?;
            Ok(((*source).clone(), range.clone(), target))
        });
        Ok(Self { copies: copies.collect::<Result<_>>()? })
    }

    /// Records the copies. Each ends with a stamp made from the step, since on Metal a time-out can look like success.
    pub fn record(self, gpu: &mut Gpu, encoder: &mut wgpu::CommandEncoder, step: u64) -> Result<Readback> {
        let (earlier, mut upload) = (gpu.journal.receipts(), gpu.uploads.begin(encoder));
        let stamp = !step;
        let (stamp_source, stamp_offset) = upload.stage(&stamp.to_le_bytes())?;
        let parts = self.copies.into_iter().map(|(source, range, target)| {
            let size = range.end - range.start;
            upload.encoder.copy_buffer_to_buffer(&source, range.start, &target, 0, size);
            upload.encoder.copy_buffer_to_buffer(&stamp_source, stamp_offset, &target, size, STAMP_BYTES);
            let receipt = Receipt::for_mapping(upload.encoder, &target, wgpu::MapMode::Read);
            (target, receipt)
        });
        Ok(Readback { parts: parts.collect(), earlier, stamp })
    }
}

impl Readback {
    pub fn is_settled(&self, waker: Option<&Waker>) -> bool {
        self.parts
            .iter()
            .all(|(_, receipt)| waker.map_or_else(|| receipt.status(), |waker| receipt.watch(waker)) != Status::Waiting)
    }

    pub fn read<T>(self, decode: impl FnOnce(&[&[u8]]) -> T) -> Result<T> {
        if self.earlier.iter().any(|receipt| receipt.status() == Status::Dropped) {
            return Err(Error::NotSubmitted);
        }
        let unfinished = || Error::device(format!("it did not finish the work after step {}", !self.stamp));
        let views = self.parts.iter().map(|(buffer, receipt)| match receipt.status() {
            Status::Done => compat::mapped(buffer.get_mapped_range(..)),
            Status::Dropped => Err(Error::NotSubmitted),
            Status::Waiting | Status::Failed => Err(unfinished()),
        });
        let views = views.collect::<Result<Vec<_>>>()?;
        let parts = views.iter().map(|view| view.strip_suffix(&self.stamp.to_le_bytes()).ok_or_else(unfinished));
        Ok(decode(&parts.collect::<Result<Vec<_>>>()?))
    }
}
