//! Adds every force but the three rules.

use super::Resources;
use crate::gpu::shader::shader;
use crate::wgpu::ComputePass;

shader! {
    pub struct Steer { steer }
    files: [
        "shared/frame", "shared/grid", "grid/blocks", "grid/slots", "shared/sums", "shared/intent", "grid/search",
        "water/terrain", "water/shore", "water/capsules", "water/homing", "steer/swimmer", "steer/glance",
        "steer/threats", "steer/alarm", "steer/forces", "steer/steer",
    ],
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, grid: Read, sorted_positions: Read, sorted_motions: Read,
        positions: Read, motions: Write, capsules: Uniform, heights: Texture, heights_sampler: Sampler,
    },
}

impl Steer {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        self.bind(pass, step);
        self.steer.dispatch(pass, step.slots);
    }
}
