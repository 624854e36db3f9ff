//! Counts the fish in each cell.

use super::Resources;
use crate::gpu::shader::shader;
use crate::wgpu::ComputePass;

shader! {
    pub struct Bin { bin, bin_small }
    module: BIN,
    bindings: Resources { frame: Uniform, schools: Read, lists: Read, positions: Read, motions: Read, grid: Write },
}

impl Bin {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        self.bind(pass, step);
        step.dispatch_by_size(pass, &self.bin, &self.bin_small);
    }
}
