//! Draws users' models.
//!
//! Each part is an indirect draw with arguments of its own, into which the batch's count of visible fish is copied.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use super::mesh::filled;
use super::target::{Layer, Stages, Target};
use super::{BakedModel, ModelPart, ModelVertex, Opacity, Picture};
use crate::gpu::layout::twins;
use crate::gpu::shader::shader_module;
use crate::shaders::MODEL;
use crate::{Batch, Detail, Error, FishInstance, Result, wgpu};

twins! {
    pub(super) struct Coat {
        first_tint: [f32; 3],
        cutoff: f32,
        second_tint: [f32; 3],
        is_blended: u32,
    }
}

pub struct Painter {
    solid: wgpu::RenderPipeline,
    veil: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
}

/// A model on the GPU.
pub struct Painted {
    vertices: wgpu::Buffer,
    /// For each level of detail.
    draws: [Vec<Draw>; 2],
}

struct Draw {
    indices: wgpu::Buffer,
    group: wgpu::BindGroup,
    arguments: wgpu::Buffer,
    is_blended: bool,
}

impl Painter {
    /// `uniform` is the layout of the scenery's and the look's groups.
    pub fn new(device: &wgpu::Device, target: &Target, uniform: &wgpu::BindGroupLayout) -> Result<Self> {
        let label = Some("shoaling model");
        let module = &shader_module(device, MODEL.name, &MODEL.text())?;
        let texture = |sample_type, view_dimension| wgpu::BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        let types = [
            wgpu::BindingType::Buffer { ty: Default::default(), has_dynamic_offset: false, min_binding_size: None },
            texture(Default::default(), wgpu::TextureViewDimension::D2),
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            texture(wgpu::TextureSampleType::Uint, wgpu::TextureViewDimension::D2Array),
        ];
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries = &Vec::from_iter((0..).zip(types).map(entry));
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });
        let groups = &[uniform, uniform, &layout].map(Some);
        let buffers = &[ModelVertex::LAYOUT, FishInstance::PACKED_LAYOUT];
        let pipeline = |name, layer| target.pipeline(device, &Stages { module, name, groups, buffers, layer });
        Ok(Self { solid: pipeline("model", Layer::Solid)?, veil: pipeline("veil", Layer::Blended)?, layout })
    }

    pub fn paint(&self, device: &wgpu::Device, queue: &wgpu::Queue, model: &BakedModel) -> Result<Painted> {
        let [first_tint, second_tint] = model.tints;
        let lists = model.parts.iter().flat_map(|part| [&part.near, &part.far]).map(|list| size_of_val(&list[..]));
        let bytes = lists.fold(size_of_val(&model.vertices[..]), usize::max) as u64;
        if bytes > device.limits().max_buffer_size {
            let fix = "use fewer vertices, or raise the device's `max_buffer_size`";
            return Err(Error::invalid("model", format!("in need of a buffer of {bytes} bytes"), fix));
        }
        let (clip, white) = (model.clip.upload(device, queue)?, Arc::new(Picture { size: [1, 1], rgba: vec![255; 4] }));
        let (mut textures, mut draws) = (HashMap::new(), [Vec::new(), Vec::new()]);
        for part in &model.parts {
            let (picture, is_blended) =
                (part.paint.picture.as_ref().unwrap_or(&white), part.paint.opacity == Opacity::Blended);
            let cutoff = if let Opacity::CutOut(cutoff) = part.paint.opacity { cutoff } else { 0.0 };
            let picture_cutoff = (!is_blended).then(|| cutoff / greatest_alpha(model, part));
            let texture = match textures.entry((Arc::as_ptr(picture), picture_cutoff.map(f32::to_bits))) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(picture.upload(device, queue, picture_cutoff)?),
            };
            let coat = Coat { first_tint, cutoff, second_tint, is_blended: is_blended.into() };
            let (coat, sampler) =
                (filled(device, &[coat], wgpu::BufferUsages::UNIFORM), device.create_sampler(&part.paint.sampler));
            let group = self.group(
                device,
                [
                    coat.as_entire_binding(),
                    wgpu::BindingResource::TextureView(texture),
                    wgpu::BindingResource::Sampler(&sampler),
                    wgpu::BindingResource::TextureView(&clip),
                ],
            );
            for (draws, triangles) in draws.iter_mut().zip([&part.near, &part.far]).filter(|(_, list)| !list.is_empty())
            {
                let usage = wgpu::BufferUsages::INDIRECT | wgpu::BufferUsages::COPY_DST;
                let arguments = filled(device, &[3 * triangles.len() as u32, 0, 0, 0, 0], usage);
                let indices = filled(device, triangles, wgpu::BufferUsages::INDEX);
                draws.push(Draw { indices, group: group.clone(), arguments, is_blended });
            }
        }
        Ok(Painted { vertices: filled(device, &model.vertices, wgpu::BufferUsages::VERTEX), draws })
    }

    fn group(&self, device: &wgpu::Device, resources: [wgpu::BindingResource<'_>; 4]) -> wgpu::BindGroup {
        let entries =
            &Vec::from_iter((0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }));
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("shoaling model"),
            layout: &self.layout,
            entries,
        })
    }

    /// A blended part is drawn in both layers: what is opaque of it with the solid things, and the rest over them. So a
    /// model whose one material is blended for the sake of its fins still hides its own far side.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, model: &Painted, batch: &Batch, layer: Layer) {
        for draw in model.draws(batch).iter().filter(|draw| layer == Layer::Solid || draw.is_blended) {
            pass.set_pipeline(if layer == Layer::Solid { &self.solid } else { &self.veil });
            pass.set_vertex_buffer(0, model.vertices.slice(..));
            pass.set_index_buffer(draw.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.set_bind_group(2, &draw.group, &[]);
            pass.draw_indexed_indirect(&draw.arguments, 0);
        }
    }
}

fn greatest_alpha(model: &BakedModel, part: &ModelPart) -> f32 {
    let corners = part.near.as_flattened().iter().chain(part.far.as_flattened());
    corners.map(|corner| model.vertices[*corner as usize].color[3]).fold(f32::MIN_POSITIVE, f32::max)
}

impl Painted {
    fn draws(&self, batch: &Batch) -> &[Draw] {
        &self.draws[usize::from(batch.detail != Detail::Near)]
    }

    pub fn copy_count(&self, encoder: &mut wgpu::CommandEncoder, arguments: &wgpu::Buffer, batch: &Batch) {
        for draw in self.draws(batch) {
            encoder.copy_buffer_to_buffer(arguments, batch.arguments + 4, &draw.arguments, 4, 4);
        }
    }
}
