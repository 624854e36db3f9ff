//! Compute pipelines that share one bind group, which is rebuilt only when a resource is replaced.

use super::layout::WORKGROUP_SIZE;
use super::shaders::Shader;
use crate::wgpu;

/// One binding. Its number is its place in the list.
#[derive(Clone, PartialEq)]
pub enum Binding {
    Uniform(wgpu::Buffer),
    Read(wgpu::Buffer),
    Write(wgpu::Buffer),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl Binding {
    fn kind(&self) -> wgpu::BindingType {
        let buffer = |ty| wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        match self {
            Self::Uniform(_) => buffer(wgpu::BufferBindingType::Uniform),
            Self::Read(_) => buffer(wgpu::BufferBindingType::Storage { read_only: true }),
            Self::Write(_) => buffer(wgpu::BufferBindingType::Storage { read_only: false }),
            Self::Texture(_) => wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Float { filterable: false },
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            },
            Self::Sampler(_) => wgpu::BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering),
        }
    }

    fn resource(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Uniform(buffer) | Self::Read(buffer) | Self::Write(buffer) => buffer.as_entire_binding(),
            Self::Texture(view) => wgpu::BindingResource::TextureView(view),
            Self::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        }
    }
}

#[derive(Clone)]
pub struct Kernels {
    pipelines: Vec<(&'static str, wgpu::ComputePipeline)>,
    layout: wgpu::BindGroupLayout,
    bound: Vec<Binding>,
    group: wgpu::BindGroup,
}

impl Kernels {
    pub fn new(device: &wgpu::Device, shaders: &[Shader], bindings: &[Binding]) -> Self {
        let entries = (0..).zip(bindings).map(|(binding, resource)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: resource.kind(),
            count: None,
        });
        let label = Some("shoaling");
        let layout = device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &Vec::from_iter(entries) });
        let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&layout)],
            immediate_size: 0,
        });

        let mut pipelines = Vec::new();
        for shader in shaders {
            let module = compile(device, shader);
            pipelines.extend(shader.entry_points.iter().map(|&name| {
                let descriptor = wgpu::ComputePipelineDescriptor {
                    label: Some(name),
                    layout: Some(&pipeline_layout),
                    module: &module,
                    entry_point: Some(name),
                    compilation_options: Default::default(),
                    cache: None,
                };
                (name, device.create_compute_pipeline(&descriptor))
            }));
        }
        Self { pipelines, group: bind_group(device, &layout, bindings), layout, bound: bindings.to_vec() }
    }

    pub fn bind(&mut self, device: &wgpu::Device, bindings: &[Binding]) {
        if self.bound != bindings {
            self.group = bind_group(device, &self.layout, bindings);
            self.bound = bindings.to_vec();
        }
    }

    /// Records one pass that runs each entry point on at least so many threads.
    pub fn run(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        timestamp_writes: Option<wgpu::ComputePassTimestampWrites<'_>>,
        dispatches: &[(&str, u32)],
    ) {
        let mut pass =
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("shoaling"), timestamp_writes });
        pass.set_bind_group(0, &self.group, &[]);
        for (name, threads) in dispatches {
            let (_, pipeline) = self.pipelines.iter().find(|(known, _)| known == name).expect("a listed entry point");
            let groups = threads.div_ceil(WORKGROUP_SIZE).max(1);
            let rows = groups.div_ceil(u16::MAX.into());
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(groups.div_ceil(rows), rows, 1);
        }
    }
}

fn bind_group(device: &wgpu::Device, layout: &wgpu::BindGroupLayout, bindings: &[Binding]) -> wgpu::BindGroup {
    let entries =
        (0..).zip(bindings).map(|(binding, bound)| wgpu::BindGroupEntry { binding, resource: bound.resource() });
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("shoaling"),
        layout,
        entries: &Vec::from_iter(entries),
    })
}

/// Bounds checks stay on. Only wgpu's counter in every loop is left out, which costs a sixth of a step on lavapipe.
#[allow(unsafe_code)]
fn compile(device: &wgpu::Device, shader: &Shader) -> wgpu::ShaderModule {
    let descriptor = wgpu::ShaderModuleDescriptor {
        label: Some(shader.name),
        source: wgpu::ShaderSource::Wgsl(shader.source.into()),
    };
    let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
    // SAFETY: every loop in `wgsl/` ends whatever the buffers hold. Each steps a counter toward a bound that is fixed
    // when it starts, clears one bit of a mask a turn, or takes a row or some slots from a search, which has a
    // bounded number of each.
    unsafe { device.create_shader_module_trusted(descriptor, checks) }
}
