//! Turns the cells' counts into where each cell starts.

use super::Resources;
use crate::gpu::layout::SCAN_SLOTS;
use crate::gpu::shader::shader;
use crate::wgpu::ComputePass;

shader! {
    pub struct Scan { sum_tiles, scan_tiles, scan_cells }
    module: SCAN,
    bindings: Resources { frame: Uniform, lists: Read, grid: Write },
}

impl Scan {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        let threads = step.slots.div_ceil(SCAN_SLOTS);
        self.bind(pass, step);
        self.sum_tiles.dispatch(pass, threads);
        self.scan_tiles.dispatch(pass, 1);
        self.scan_cells.dispatch(pass, threads);
    }
}
