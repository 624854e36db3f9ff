//! Cuts each move that is not surely open to what the walls allow.

use super::Resources;
use crate::gpu::shader::shader;
use crate::wgpu::ComputePass;

shader! {
    pub struct Collide { collide }
    files: [
        "shared/frame", "shared/grid", "shared/intent", "grid/blocks", "grid/slots", "water/tree", "water/terrain",
        "water/walls", "water/shores", "water/solids", "water/backstop", "water/maps", "water/swimmer", "move/collide",
    ],
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, sorted_positions: Read, sorted_motions: Read, positions: Write,
        motions: Write, grid: Write, trees: Read, heights: Texture, heights_sampler: Sampler, levels: Texture,
    },
}

impl Collide {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        self.bind(pass, step);
        self.collide.dispatch(pass, step.slots);
    }
}
