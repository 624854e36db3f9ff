//! Adds the forces that need no search.

use super::Resources;
use crate::gpu::shader::shader;
use crate::wgpu::ComputePass;

shader! {
    pub struct Steer { steer }
    files: [
        "shared/frame", "shared/grid", "shared/intent", "grid/blocks", "grid/slots", "shared/gait", "sense/reactions",
        "water/maps", "water/swimmer", "water/tree", "water/flows", "steer/will", "steer/prospect", "steer/threats",
        "steer/alarm", "steer/homing", "steer/forces", "steer/pace", "steer/depth", "steer/path", "steer/course",
        "steer/steer",
    ],
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, sorted_positions: Read, sorted_motions: Read, positions: Write,
        motions: Write, trees: Read, progress: Write, flows: Texture, levels: Texture, heights_sampler: Sampler,
    },
}

impl Steer {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        self.bind(pass, step);
        self.steer.dispatch(pass, step.slots);
    }
}
