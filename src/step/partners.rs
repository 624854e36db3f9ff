//! Finds which schools may meet, from the bounds that `bin` found.

use super::Resources;
use crate::gpu::shader::shader;
use crate::wgpu::ComputePass;

shader! {
    pub struct Refit { refit }
    module: REFIT,
    bindings: Resources { frame: Uniform, schools: Read, lists: Read, grid: Write },
}

impl Refit {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        if step.awake_schools > 1 {
            self.bind(pass, step);
            self.refit.dispatch(pass, step.awake_schools);
        }
    }
}

shader! {
    pub struct Pair { find_partners }
    module: PAIR,
    bindings: Resources { frame: Uniform, schools: Write, lists: Read, grid: Read },
}

impl Pair {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        if step.awake_schools > 1 {
            self.bind(pass, step);
            self.find_partners.dispatch(pass, step.awake_schools);
        }
    }
}
