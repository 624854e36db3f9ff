//! Predators stalk, rush and eat. These kernels visit no other fish.

use super::Resources;
use crate::gpu::shader::shader;
use crate::wgpu::ComputePass;

shader! {
    pub struct Hunt { hunt }
    module: HUNT,
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, grid: Read, sorted_positions: Read, sorted_motions: Read,
        contacts: Write, intents: Write, memories: Write,
    },
}

impl Hunt {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        if step.hunters > 0 {
            self.bind(pass, step);
            self.hunt.dispatch(pass, step.hunters);
        }
    }
}

shader! {
    pub struct Bite { claim_victim, swallow }
    module: BITE,
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, grid: Write, sorted_positions: Read, sorted_motions: Read,
        contacts: Write, bvh: Read, news: Write, levels: Texture, heights_sampler: Sampler,
    },
}

impl Bite {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        if step.hunters > 0 {
            self.bind(pass, step);
            self.claim_victim.dispatch(pass, step.hunters);
            self.swallow.dispatch(pass, step.hunters);
        }
    }
}
