//! Copies the list of events, and empties it.

use crate::gpu::buffers::EVENT_BYTES;
use crate::gpu::readback::{Readback, ReadbackPlan};
use crate::gpu::shader::{begin_pass, shader};
use crate::gpu::{Gpu, memory};
use crate::{Result, wgpu};

shader! {
    pub struct Forget { forget }
    module: FORGET,
    bindings: Resources { epochs: Uniform, news: Write },
}

struct Resources<'a> {
    epochs: &'a wgpu::Buffer,
    news: &'a wgpu::Buffer,
}

pub struct Newsreader {
    kernel: Forget,
    epochs: wgpu::Buffer,
}

impl Newsreader {
    pub fn new(device: &wgpu::Device, kernel: Forget) -> Result<Self> {
        Ok(Self { kernel, epochs: memory::uniform(device, "shoaling epochs", 16)? })
    }

    /// Both are in one encoder, so neither happens without the other.
    pub fn take(&mut self, gpu: &mut Gpu, encoder: &mut wgpu::CommandEncoder) -> Result<Readback> {
        let plan = ReadbackPlan::new(&gpu.device, &[(&gpu.buffers.news, 0..EVENT_BYTES)])?;
        gpu.write_uniform(encoder, &self.epochs, &[0u32; 2])?;
        let readback = plan.record(gpu, encoder)?;
        let pass = &mut begin_pass(encoder, None);
        self.kernel.bind(pass, &Resources { epochs: &self.epochs, news: &gpu.buffers.news });
        self.kernel.forget.dispatch(pass, 1);
        Ok(readback)
    }
}
