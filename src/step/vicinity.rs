//! Finds which solids and threats are near each school's home.

use super::Resources;
use crate::gpu::layout;
use crate::gpu::shader::shader;
use crate::wgpu::ComputePass;

shader! {
    pub struct Vicinity { find_vicinities }
    module: VICINITY,
    bindings: Resources { frame: Uniform, schools: Write, bvh: Read },
}

impl Vicinity {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        if step.has_vicinities {
            self.bind(pass, step);
            self.find_vicinities.dispatch(pass, (step.schools.size() / size_of::<layout::School>() as u64) as u32);
        }
    }
}
