//! The host side of `baseline.wgsl`.

use shoaling::wgpu::util::{BufferInitDescriptor, DeviceExt};
use shoaling::{Headless, Result, wgpu};

use crate::workloads::{RADIUS, Random, cube_side};

/// Its fish fill one default binding.
pub const MAX_FISH: u32 = 4_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variant {
    /// 27 cells.
    Textbook,
    /// Nine runs of three cells.
    Strips,
    /// Four cells in a radius along x, with each run cut to the sphere.
    Clipped,
}

pub struct Baseline {
    fish: wgpu::Buffer,
    counts: wgpu::Buffer,
    group: wgpu::BindGroup,
    /// Each with its workgroups.
    passes: [(wgpu::ComputePipeline, u32); 6],
}

impl Baseline {
    pub fn new(device: &wgpu::Device, variant: Variant, fish: u32, neighbours: f64) -> Self {
        let side = cube_side(fish, neighbours);
        let (across, fine) = ((side / RADIUS).ceil() as u32, if variant == Variant::Clipped { 4 } else { 1 });
        let cells = across.pow(3) * fine;
        let buffers = buffers(device, [fish, across, (side as f32).to_bits(), (RADIUS as f32).to_bits()], side, cells);
        let (layout, group) = bind(device, &buffers);

        // Compiled as the library is: without wgpu's counter in each loop.
        let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
        // SAFETY: each of its loops steps a counter toward a fixed bound.
        #[allow(unsafe_code)]
        let module = &unsafe { device.create_shader_module_trusted(wgpu::include_wgsl!("baseline.wgsl"), checks) };
        let constants = &[("STRIPS", f64::from(variant == Variant::Strips)), ("FINE", f64::from(fine))];
        let (per_fish, per_chunk) = (fish.div_ceil(256), (cells / 256 + 1).div_ceil(64));
        let passes = [
            ("bin", per_fish),
            ("reduce", per_chunk),
            ("spine", 1),
            ("spread", per_chunk),
            ("reorder", per_fish),
            ("steer", per_fish),
        ];
        let passes = passes.map(|(name, groups)| {
            let descriptor = wgpu::ComputePipelineDescriptor {
                label: Some(name),
                layout: Some(&layout),
                module,
                entry_point: Some(name),
                compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
                cache: None,
            };
            (device.create_compute_pipeline(&descriptor), groups)
        });
        Self { fish: buffers[1].clone(), counts: buffers[4].clone(), group, passes }
    }

    pub fn step(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.clear_buffer(&self.counts, 0, None);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, &self.group, &[]);
        for (pipeline, groups) in &self.passes {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(*groups, 1, 1);
        }
    }

    pub fn mean_neighbours(&self, gpu: &Headless) -> Result<f64> {
        let bytes = gpu.read_buffer(&self.fish)?;
        let counts = bytes.chunks_exact(32).map(|fish| f64::from(bytemuck::pod_read_unaligned::<f32>(&fish[12..16])));
        Ok(counts.sum::<f64>() / (bytes.len() / 32) as f64)
    }
}

/// In the order of the shader's bindings.
fn buffers(device: &wgpu::Device, params: [u32; 4], side: f64, cells: u32) -> [wgpu::Buffer; 8] {
    let (fish, mut random) = (params[0], Random(1));
    let mut draw = |scale: f64, offset: f64| {
        [0, 1, 2, 3].map(|axis| if axis < 3 { (random.unit() * scale + offset) as f32 } else { 0.0 })
    };
    let state = Vec::from_iter((0..fish).map(|_| [draw(side, 0.0), draw(4.0, -2.0)]));

    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
    let filled = |contents, usage| device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
    let words = |count: u32| {
        device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 4 * u64::from(count),
            usage,
            mapped_at_creation: false,
        })
    };
    [
        filled(bytemuck::cast_slice(&params), wgpu::BufferUsages::UNIFORM),
        filled(bytemuck::cast_slice(&state), usage),
        words(4 * fish),
        words(4 * fish),
        words(cells + 1),
        words(cells + 1),
        words(fish),
        words(cells / 256 + 2),
    ]
}

fn bind(device: &wgpu::Device, buffers: &[wgpu::Buffer]) -> (wgpu::PipelineLayout, wgpu::BindGroup) {
    let slots = (0..buffers.len() as u32).map(|binding| {
        let ty = if binding == 0 {
            wgpu::BufferBindingType::Uniform
        } else {
            wgpu::BufferBindingType::Storage { read_only: false }
        };
        let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
    });
    let layout = &device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &Vec::from_iter(slots) });
    let entries = (0..)
        .zip(buffers)
        .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
    (
        device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(layout)],
            immediate_size: 0,
        }),
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &Vec::from_iter(entries) }),
    )
}
