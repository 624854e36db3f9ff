//! Moves each fish, within the limits of its body and of the water.

use super::Resources;
use crate::gpu::shader::shader;
use crate::wgpu::ComputePass;

shader! {
    pub struct Integrate { integrate }
    files: [
        "shared/frame", "shared/grid", "shared/intent", "grid/blocks", "grid/slots", "water/tree", "water/terrain",
        "water/walls", "water/shores", "water/solids", "water/backstop", "water/maps",
        "water/swimmer", "move/startle", "move/integrate",
    ],
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, sorted_positions: Read, sorted_motions: Read, positions: Write,
        motions: Write, grid: Write, trees: Read, heights: Texture, heights_sampler: Sampler, levels: Texture,
    },
}

impl Integrate {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        self.bind(pass, step);
        self.integrate.dispatch(pass, step.slots);
    }
}
