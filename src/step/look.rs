//! Adds how each fish answers walls and far schoolmates.

use super::Resources;
use crate::gpu::shader::shader;
use crate::wgpu::ComputePass;

shader! {
    pub struct Scout { scout, scout_small }
    files: [
        "shared/frame", "shared/grid", "shared/intent", "grid/blocks", "grid/slots", "water/maps", "water/swimmer",
        "water/tree", "water/open", "steer/homing", "look/reach", "look/scout",
    ],
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, sorted_positions: Read, sorted_motions: Read, positions: Write,
        motions: Read, grid: Write, trees: Read, floor_tiles: Texture, surface_tiles: Texture, levels: Texture,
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
    pub struct Look { look }
    files: [
        "shared/frame", "shared/grid", "shared/intent", "grid/blocks", "grid/slots", "shared/sums", "grid/search",
        "sense/reactions", "water/maps", "water/swimmer", "water/tree", "water/terrain", "water/walls", "water/shores",
        "water/solids", "steer/prospect", "steer/homing", "look/reach", "look/glance", "look/ways", "look/avoid", "look/look",
    ],
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, grid: Read, sorted_positions: Read, sorted_motions: Read,
        positions: Write, motions: Write, trees: Read, heights: Texture, heights_sampler: Sampler,
        levels: Texture,
    },
}

impl Look {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        self.bind(pass, step);
        self.look.dispatch(pass, step.slots);
    }
}
