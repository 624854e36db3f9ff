//! Copies the fish into cell order, and files predators by where they are.

use super::Resources;
use crate::gpu::shader::shader;
use crate::wgpu::ComputePass;

shader! {
    pub struct Sort { sort, sort_small }
    module: SORT,
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, positions: Read, motions: Read, grid: Write,
        sorted_positions: Write, sorted_motions: Write, coarse_points: Write,
    },
}

impl Sort {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        self.bind(pass, step);
        step.dispatch_by_size(pass, &self.sort, &self.sort_small);
    }
}

shader! {
    pub struct Link { count_predators, link_predators }
    module: LINK,
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, positions: Read, sorted_positions: Read, sorted_motions: Read,
        grid: Write,
    },
}

impl Link {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        if step.any_predator_grids {
            self.bind(pass, step);
            self.count_predators.dispatch(pass, step.slots);
            self.link_predators.dispatch(pass, step.slots);
        }
    }
}
