//! Cuts each move that is not surely open to what the walls allow, and frees the fish that a solid has trapped.

use super::Resources;
use crate::gpu::shader::shader;
use crate::wgpu::ComputePass;

shader! {
    pub struct Collide { collide }
    module: COLLIDE,
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, sorted_positions: Read, sorted_motions: Read, positions: Write,
        motions: Write, grid: Write, bvh: Read, heights: Texture, heights_sampler: Sampler, levels: Texture,
    },
}

impl Collide {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        self.bind(pass, step);
        self.collide.dispatch(pass, step.slots);
    }
}

shader! {
    pub struct Rescue { rescue }
    module: RESCUE,
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, sorted_positions: Read, sorted_motions: Read, positions: Write,
        bvh: Read, heights: Texture, heights_sampler: Sampler, levels: Texture,
    },
}

impl Rescue {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        if step.any_bodies {
            self.bind(pass, step);
            self.rescue.dispatch(pass, step.slots);
        }
    }
}
