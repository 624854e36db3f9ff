//! Draws users' models.
//!
//! Each part is an indirect draw with arguments of its own, into which the batch's count of visible fish is copied.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use super::Model;
use super::mesh::{Mesh, filled};
use super::model::{Part, Picture, Vertex};
use super::target::{Layer, Stages, Target};
use crate::gpu::layout::twins;
use crate::gpu::shader::shader_module;
use crate::shaders::MODEL;
use crate::{Batch, Detail, Error, FishInstance, Result, wgpu};

twins! {
    pub(super) struct Paint {
        first_tint: [f32; 3],
        cutoff: f32,
        second_tint: [f32; 3],
        padding: f32,
    }
}

pub struct Painter {
    pub pipeline: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
}

/// A model on the GPU: its parts for each level of detail.
pub struct Painted([Vec<PaintedPart>; 2]);

struct PaintedPart {
    mesh: Mesh,
    paint: wgpu::BindGroup,
    arguments: wgpu::Buffer,
}

impl Painter {
    /// `uniform` is the layout of the scenery's and the look's groups.
    pub fn new(device: &wgpu::Device, target: &Target, uniform: &wgpu::BindGroupLayout) -> Result<Self> {
        let label = Some("shoaling model");
        let module = &shader_module(device, MODEL.name, &MODEL.text())?;
        let types = [
            wgpu::BindingType::Buffer { ty: Default::default(), has_dynamic_offset: false, min_binding_size: None },
            wgpu::BindingType::Texture {
                sample_type: Default::default(),
                view_dimension: Default::default(),
                multisampled: false,
            },
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        ];
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries = &Vec::from_iter((0..).zip(types).map(entry));
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });
        let vertices = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4],
        };
        let (groups, buffers) = (&[uniform, uniform, &layout].map(Some), &[vertices, FishInstance::PACKED_LAYOUT]);
        let pipeline =
            target.pipeline(device, &Stages { module, name: "model", groups, buffers, layer: Layer::Solid })?;
        Ok(Self { pipeline, layout })
    }

    pub fn paint(&self, device: &wgpu::Device, queue: &wgpu::Queue, model: &Model) -> Result<Painted> {
        let white = Arc::new(Picture { size: [1, 1], pixels: vec![[255; 4]] });
        let mut textures = HashMap::new();
        let mut upload = |part: &Part| {
            let bytes = size_of_val(&*part.vertices).max(size_of_val(&*part.triangles)) as u64;
            if bytes > device.limits().max_buffer_size {
                let fix = "use fewer vertices, or raise the device's `max_buffer_size`";
                return Err(Error::invalid("model", format!("of a part that takes {bytes} bytes"), fix));
            }
            let picture = part.picture.as_ref().unwrap_or(&white);
            let texture = match textures.entry(Arc::as_ptr(picture)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(picture.upload(device, queue)?),
            };
            let mesh = Mesh::new(device, &part.vertices, part.triangles.as_flattened());
            let usage = wgpu::BufferUsages::INDIRECT | wgpu::BufferUsages::COPY_DST;
            let arguments = filled(device, &[mesh.index_count, 0, 0, 0, 0], usage);
            Ok(PaintedPart { mesh, paint: self.group(device, model, part, texture), arguments })
        };
        let [near, far] = [model, model.distant.as_deref().unwrap_or(model)]
            .map(|shown| model.fit(&shown.parts)?.iter().map(&mut upload).collect::<Result<_>>());
        Ok(Painted([near?, far?]))
    }

    fn group(&self, device: &wgpu::Device, model: &Model, part: &Part, texture: &wgpu::TextureView) -> wgpu::BindGroup {
        let [first_tint, second_tint] = model.tints.map(|tint| tint.to_array());
        let paint = [Paint { first_tint, cutoff: part.cutoff, second_tint, padding: 0.0 }];
        let paint = filled(device, &paint, wgpu::BufferUsages::UNIFORM);
        let edges = if part.repeats { wgpu::AddressMode::Repeat } else { wgpu::AddressMode::ClampToEdge };
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: edges,
            address_mode_v: edges,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        let resources = [
            paint.as_entire_binding(),
            wgpu::BindingResource::TextureView(texture),
            wgpu::BindingResource::Sampler(&sampler),
        ];
        let entries =
            &Vec::from_iter((0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }));
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("shoaling model"),
            layout: &self.layout,
            entries,
        })
    }
}

impl Painted {
    fn parts(&self, batch: &Batch) -> &[PaintedPart] {
        &self.0[usize::from(batch.detail != Detail::Near)]
    }

    pub fn copy_count(&self, encoder: &mut wgpu::CommandEncoder, arguments: &wgpu::Buffer, batch: &Batch) {
        for part in self.parts(batch) {
            encoder.copy_buffer_to_buffer(arguments, batch.arguments + 4, &part.arguments, 4, 4);
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, batch: &Batch) {
        for part in self.parts(batch) {
            part.mesh.bind(pass);
            pass.set_bind_group(2, &part.paint, &[]);
            pass.draw_indexed_indirect(&part.arguments, 0);
        }
    }
}
