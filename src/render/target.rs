//! The caller's attachments, and pipelines that match them.

use crate::compat::vertex_slot;
use crate::gpu::memory::first_fault;
use crate::{Error, Result, wgpu};

/// The attachments of the render pass that will be drawn into.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    color: wgpu::TextureFormat,
    depth: Option<(wgpu::TextureFormat, wgpu::CompareFunction)>,
    samples: u32,
}

/// How a pipeline meets what is already drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    Background,
    Solid,
    Blended,
}

pub(super) struct Stages<'a> {
    pub module: &'a wgpu::ShaderModule,
    /// The entry points are this, with `_vertex` and `_fragment`.
    pub name: &'a str,
    pub groups: &'a [Option<&'a wgpu::BindGroupLayout>],
    pub buffers: &'a [wgpu::VertexBufferLayout<'a>],
    pub layer: Layer,
}

impl Target {
    /// One colour attachment, one sample, and no depth. Output is linear for sRGB and float formats, and sRGB-encoded
    /// for the others.
    pub fn new(color: wgpu::TextureFormat) -> Self {
        Self { color, depth: None, samples: 1 }
    }

    /// Adds a depth attachment, which fish need to hide each other. For reversed Z, compare with `Greater`.
    #[must_use]
    pub fn with_depth(self, format: wgpu::TextureFormat, compare: wgpu::CompareFunction) -> Self {
        Self { depth: Some((format, compare)), ..self }
    }

    /// Sets the attachments' sample count.
    #[must_use]
    pub fn with_samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    pub(super) fn needs_encoding(&self) -> bool {
        use wgpu::TextureFormat::{Bgra8Unorm, Rgb10a2Unorm, Rgba8Unorm};
        matches!(self.color, Rgba8Unorm | Bgra8Unorm | Rgb10a2Unorm)
    }

    pub(super) fn pipeline(&self, device: &wgpu::Device, stages: &Stages<'_>) -> Result<wgpu::RenderPipeline> {
        let label = Some(stages.name);
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: stages.groups,
            immediate_size: 0,
        });
        let [vertex, fragment] = ["vertex", "fragment"].map(|stage| format!("{}_{stage}", stages.name));
        let blend = (stages.layer == Layer::Blended).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let targets = &[Some(wgpu::ColorTargetState { format: self.color, blend, write_mask: wgpu::ColorWrites::ALL })];
        let descriptor = wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: stages.module,
                entry_point: Some(&vertex),
                compilation_options: Default::default(),
                buffers: &Vec::from_iter(stages.buffers.iter().cloned().map(vertex_slot)),
            },
            primitive: Default::default(),
            depth_stencil: self.depth.map(|(format, compare)| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(stages.layer == Layer::Solid),
                depth_compare: Some(if stages.layer == Layer::Background {
                    wgpu::CompareFunction::Always
                } else {
                    compare
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: stages.module,
                entry_point: Some(&fragment),
                compilation_options: Default::default(),
                targets,
            }),
            multiview_mask: None,
            cache: None,
        };
        first_fault(device, || device.create_render_pipeline(&descriptor)).map_err(|fault| match fault {
            wgpu::Error::Validation { .. } => {
                let fix = format!("use attachments that this device can draw to ({fault})");
                Error::invalid("target", format!("{self:?}"), fix)
            }
            _ => Error::shader(stages.name, fault),
        })
    }
}

/// A uniform buffer in a bind group of its own.
pub(super) struct Uniform {
    pub buffer: wgpu::Buffer,
    pub group: wgpu::BindGroup,
}

impl Uniform {
    pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
        let ty = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let entry =
            wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::VERTEX_FRAGMENT, ty, count: None };
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("shoaling uniform"),
            entries: &[entry],
        })
    }

    pub fn new(device: &wgpu::Device, layout: &wgpu::BindGroupLayout, value: &impl bytemuck::Pod) -> Self {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let buffer = super::mesh::filled(device, std::slice::from_ref(value), usage);
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }];
        let group =
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("shoaling uniform"), layout, entries });
        Self { buffer, group }
    }
}
