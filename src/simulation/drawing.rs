//! The one view of a simulation that drawing has.

use crate::gpu::buffers::Buffers;
use crate::gpu::uploads::Uploads;
use crate::{Result, Simulation, wgpu};

/// The fish as they are at a point in an encoder.
pub struct Drawable<'a> {
    pub device: &'a wgpu::Device,
    pub buffers: &'a Buffers,
    pub uploads: &'a mut Uploads,
    pub fish_by_look: &'a [u32],
    /// No fish lies in this slot or beyond.
    pub slots: u32,
}

impl Simulation {
    pub(crate) fn drawable(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<Drawable<'_>> {
        self.sync(encoder)?;
        Ok(Drawable {
            device: &self.gpu.device,
            buffers: &self.gpu.buffers,
            uploads: &mut self.gpu.uploads,
            fish_by_look: &self.roster.fish_by_look,
            slots: self.roster.slot_end(),
        })
    }
}
