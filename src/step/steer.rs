//! Adds every force but the three rules.

use super::Resources;
use crate::gpu::shader::shader;
use crate::wgpu::ComputePass;

shader! {
    pub struct Steer { steer }
    files: [
        "shared/frame", "shared/grid", "shared/intent", "grid/blocks", "grid/slots", "shared/gait", "shared/sums",
        "grid/search", "water/tree", "water/terrain", "water/walls", "water/shores", "water/solids", "steer/swimmer",
        "steer/glance", "steer/threats", "steer/alarm", "steer/ways", "steer/homing", "steer/forces", "steer/pace",
        "steer/depth", "sense/reactions", "steer/steer",
    ],
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, grid: Read, sorted_positions: Read, sorted_motions: Read,
        positions: Read, motions: Write, trees: Read, heights: Texture, heights_sampler: Sampler,
    },
}

impl Steer {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        self.bind(pass, step);
        self.steer.dispatch(pass, step.slots);
    }
}
