//! Moves each fish, within the limits of its body and of the water.

use super::Resources;
use crate::gpu::shader::shader;
use crate::wgpu::ComputePass;

shader! {
    pub struct Integrate { integrate }
    files: [
        "shared/frame", "shared/grid", "grid/blocks", "grid/slots", "shared/intent", "water/terrain", "water/shore",
        "water/capsules", "water/backstop", "steer/swimmer", "steer/integrate",
    ],
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, sorted_positions: Read, sorted_motions: Read, positions: Write,
        motions: Write, grid: Write, capsules: Uniform, heights: Texture, heights_sampler: Sampler,
    },
}

impl Integrate {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        self.bind(pass, step);
        self.integrate.dispatch(pass, step.slots);
    }
}
