//! Adds how each fish answers walls and far schoolmates.

use super::Resources;
use crate::gpu::shader::shader;
use crate::wgpu::ComputePass;

shader! {
    pub struct Scout { scout, scout_small }
    module: SCOUT,
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, sorted_positions: Read, sorted_motions: Read, contacts: Write,
        intents: Read, grid: Write, bvh: Read, floor_tiles: Texture, surface_tiles: Texture, levels: Texture,
        heights_sampler: Sampler,
    },
}

impl Scout {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        self.bind(pass, step);
        step.dispatch_by_size(pass, &self.scout, &self.scout_small);
    }
}

shader! {
    pub struct Avoid { avoid, avoid_small }
    module: AVOID,
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, grid: Read, sorted_positions: Read, sorted_motions: Read,
        contacts: Write, intents: Write, bvh: Read, heights: Texture, heights_sampler: Sampler,
        levels: Texture,
    },
}

impl Avoid {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        self.bind(pass, step);
        step.dispatch_by_size(pass, &self.avoid, &self.avoid_small);
    }
}
