//! Adds the forces that need no search, and moves each fish within the limits of its body.

use super::Resources;
use crate::gpu::shader::shader;
use crate::wgpu::ComputePass;

shader! {
    pub struct Retrace { retrace }
    module: RETRACE,
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, sorted_positions: Read, sorted_motions: Read, contacts: Read,
        bvh: Read, memories: Write, levels: Texture, heights_sampler: Sampler,
    },
}

impl Retrace {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        if step.any_paths {
            self.bind(pass, step);
            self.retrace.dispatch(pass, step.slots);
        }
    }
}

shader! {
    pub struct Steer { steer, steer_small }
    module: STEER,
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, sorted_positions: Read, sorted_motions: Read, contacts: Write,
        intents: Write, bvh: Read, memories: Write, flows: Texture, levels: Texture, heights_sampler: Sampler,
        heights: Texture,
    },
}

impl Steer {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        self.bind(pass, step);
        step.dispatch_by_size(pass, &self.steer, &self.steer_small);
    }
}
