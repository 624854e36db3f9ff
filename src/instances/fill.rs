//! The kernels that turn fish into instances.

use crate::gpu::shader::shader;
use crate::wgpu;

shader! {
    pub struct Leaps { show_leaps }
    module: LEAPS,
    bindings: Resources { task: Uniform, strides: Read, schools: Write },
}

impl Leaps {
    pub fn record(&mut self, pass: &mut wgpu::ComputePass<'_>, resources: &Resources<'_>, schools: u32) {
        self.bind(pass, resources);
        self.show_leaps.dispatch(pass, schools);
    }
}

shader! {
    pub struct Fill { fill }
    module: FILL,
    bindings: Resources {
        task: Uniform, schools: Read, positions: Read, motions: Read, previous_positions: Read,
        previous_motions: Read, poses: Write, instances: Write, draws: Write,
    },
}

pub struct Resources<'a> {
    pub task: &'a wgpu::Buffer,
    pub schools: &'a wgpu::Buffer,
    pub positions: &'a wgpu::Buffer,
    pub motions: &'a wgpu::Buffer,
    pub previous_positions: &'a wgpu::Buffer,
    pub previous_motions: &'a wgpu::Buffer,
    pub data: &'a wgpu::Buffer,
    pub strides: &'a wgpu::Buffer,
    pub poses: &'a wgpu::Buffer,
    pub instances: &'a wgpu::Buffer,
    pub draws: &'a wgpu::Buffer,
}

impl Fill {
    pub fn record(&mut self, pass: &mut wgpu::ComputePass<'_>, resources: &Resources<'_>, slots: u32) {
        self.bind(pass, resources);
        self.fill.dispatch(pass, slots);
    }
}

shader! {
    pub struct Label { label }
    module: LABEL,
    bindings: Resources { schools: Read, data: Read, instances: Write },
}

impl Label {
    pub fn record(&mut self, pass: &mut wgpu::ComputePass<'_>, resources: &Resources<'_>, instances: u32) {
        self.bind(pass, resources);
        self.label.dispatch(pass, instances);
    }
}
