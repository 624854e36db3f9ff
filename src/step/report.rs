//! Lists what has happened to the fish, for the host.

use super::Resources;
use crate::gpu::shader::shader;
use crate::wgpu::ComputePass;

shader! {
    pub struct Report { report_fish, report_schools }
    module: REPORT,
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, sorted_motions: Read, positions: Write, slots_by_id: Write,
        news: Write,
    },
}

impl Report {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        self.bind(pass, step);
        self.report_fish.dispatch(pass, step.slots);
        if step.any_danger {
            self.report_schools.dispatch(pass, step.awake_schools);
        }
    }
}
