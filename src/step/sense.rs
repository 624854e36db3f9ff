//! Sums each fish's neighbours: its schoolmates, the fish of other schools, and what it must flee.

use super::Resources;
use crate::gpu::shader::shader;
use crate::wgpu::ComputePass;

shader! {
    pub struct Sense { sense, sense_small }
    module: SENSE,
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, grid: Read, coarse_points: Read, sorted_positions: Read,
        sorted_motions: Read, contacts: Write, intents: Write,
    },
}

impl Sense {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        self.bind(pass, step);
        step.dispatch_by_size(pass, &self.sense, &self.sense_small);
    }
}

shader! {
    pub struct Strangers { sense_strangers, sense_strangers_small }
    module: STRANGERS,
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, grid: Read, sorted_positions: Read, sorted_motions: Read,
        contacts: Write, intents: Write,
    },
}

impl Strangers {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        if step.awake_schools > 1 {
            self.bind(pass, step);
            step.dispatch_by_size(pass, &self.sense_strangers, &self.sense_strangers_small);
        }
    }
}

shader! {
    pub struct Danger { sense_danger }
    module: DANGER,
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, grid: Read, sorted_positions: Read, sorted_motions: Read,
        contacts: Write, intents: Write, bvh: Read, heights: Texture, floor_tiles: Texture, levels: Texture,
        heights_sampler: Sampler,
    },
}

impl Danger {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        if step.any_danger {
            self.bind(pass, step);
            self.sense_danger.dispatch(pass, step.slots);
        }
    }
}
