//! Says how many steps each school takes in this one, if the world is scheduled: one, several as one, or none.

use super::Resources;
use crate::gpu::shader::shader;
use crate::wgpu::ComputePass;

shader! {
    pub struct Wish { wish }
    module: WISH,
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, bvh: Read, grid: Write, strides: Write, companies: Write,
    },
}

impl Wish {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        self.bind(pass, step);
        self.wish.dispatch(pass, step.awake_schools);
    }
}

shader! {
    pub struct Gather { join_companies, pool_wishes }
    module: GATHER,
    bindings: Resources { frame: Uniform, schools: Read, lists: Read, grid: Read, companies: Write },
}

impl Gather {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        if step.awake_schools > 1 {
            self.bind(pass, step);
            self.join_companies.dispatch(pass, step.awake_schools);
            self.pool_wishes.dispatch(pass, step.awake_schools);
        }
    }
}

shader! {
    pub struct Decide { decide, remember_bounds }
    module: DECIDE,
    bindings: Resources { frame: Uniform, schools: Write, lists: Read, grid: Write, strides: Write, companies: Write },
}

impl Decide {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        self.bind(pass, step);
        self.decide.dispatch(pass, step.awake_schools);
    }

    pub fn record_bounds(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        if step.is_scheduled {
            self.bind(pass, step);
            self.remember_bounds.dispatch(pass, step.awake_schools);
        }
    }
}

shader! {
    pub struct Settle { settle }
    module: SETTLE,
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, strides: Read, sorted_positions: Read, sorted_motions: Read,
        positions: Write, motions: Write, heights: Texture, heights_sampler: Sampler, levels: Texture,
    },
}

impl Settle {
    pub fn record(&mut self, pass: &mut ComputePass<'_>, step: &Resources<'_>) {
        self.bind(pass, step);
        self.settle.dispatch(pass, step.slots);
    }
}
