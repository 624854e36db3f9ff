//! What a model is made of.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::Picture;
use crate::wgpu;

/// A vertex of a [`BakedModel`](super::BakedModel).
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct ModelVertex {
    /// In body lengths, with the nose toward +Z and the back toward +Y.
    pub position: [f32; 3],
    /// A unit vector, or zero.
    pub normal: [f32; 3],
    /// Its place on its part's picture.
    pub uv: [f32; 2],
    /// Linear RGB and alpha, which the picture multiplies.
    pub color: [f32; 4],
}

impl ModelVertex {
    /// Its fields, in order, at locations 0 to 3.
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4],
    };
}

/// The triangles of a model that have one paint. Either list may be empty.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModelPart {
    /// For [`Detail::Near`](crate::Detail::Near), as indices of the model's vertices.
    pub near: Vec<[u32; 3]>,
    /// For [`Detail::Far`](crate::Detail::Far).
    pub far: Vec<[u32; 3]>,
    /// How they are painted.
    pub paint: Paint,
}

impl ModelPart {
    pub(crate) fn new(near: Vec<[u32; 3]>, paint: Paint) -> Self {
        Self { near, far: Vec::new(), paint }
    }
}

/// A part's texture, and what its alpha means.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Paint {
    /// Parts may share one.
    pub picture: Option<Arc<Picture>>,
    /// How the picture repeats and is filtered.
    pub sampler: wgpu::SamplerDescriptor<'static>,
    /// What the alpha of the picture, times that of the vertices, does.
    pub opacity: Opacity,
}

impl Paint {
    pub(crate) fn plain() -> Self {
        let sampler = wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        };
        Self { picture: None, sampler, opacity: Opacity::Opaque }
    }
}

/// What a part's alpha does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Opacity {
    /// Nothing.
    Opaque,
    /// Where it is below this, the part is not there.
    CutOut(f32),
    /// What is behind shows through.
    Blended,
}

/// For each vertex, the mean of the normals of the triangles that share it.
pub fn smooth_normals<'a>(positions: &[Vec3], triangles: impl IntoIterator<Item = &'a [u32; 3]>) -> Vec<Vec3> {
    let mut sums = vec![DVec3::ZERO; positions.len()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|corner| positions[corner as usize].as_dvec3());
        triangle.iter().for_each(|corner| sums[*corner as usize] += (b - a).cross(c - a));
    }
    sums.iter().map(|sum| sum.normalize_or_zero().as_vec3()).collect()
}
