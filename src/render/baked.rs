//! A model as the GPU draws it: fitted to a fish, with its clip as a texture and a simpler self for the distance.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::clip::Frame;
use super::model::bounds;
use super::{Model, ModelPart, ModelVertex, distant};
use crate::gpu::memory::allocate;
use crate::{Error, Result, compat, wgpu};

/// These two are those of `fish_play`: the vertices in a row of a frame, and the farthest that one moves, in lengths.
const CLIP_ROW: usize = 256;
pub(super) const CLIP_REACH: f32 = 4.0;
/// The farthest that the wave and the bend of a turn move a vertex, in lengths.
const BEND_REACH: f32 = 0.4;
/// The most distances that are measured to give a distant model of the user's own its movement.
const MOST_COMPARISONS: usize = 1 << 26;

/// What [`Model::bake`] gives, for a renderer of your own.
#[derive(Clone)]
#[non_exhaustive]
pub struct BakedModel {
    /// Those of all its parts, near and far. With a clip, they are its mean pose.
    pub vertices: Vec<ModelVertex>,
    /// A draw for each.
    pub parts: Vec<ModelPart>,
    /// Its movement.
    pub clip: BakedClip,
    /// The radius of a ball that holds it in every pose, in body lengths. A ray is wider than it is long.
    pub radius: f32,
    /// Each fish's colour is multiplied by one from between these two, by its `fish_variation`.
    pub tints: [[f32; 3]; 2],
}

/// A clip as a texture for `fish_play`, with a layer for each frame. The default is no clip, and one texel.
#[derive(Clone)]
#[non_exhaustive]
pub struct BakedClip {
    /// Its length, for [`Instances::set_motion`](crate::Instances::set_motion).
    pub seconds: Option<f32>,
    /// The texture's size.
    pub size: wgpu::Extent3d,
    /// Its texels, in [`FORMAT`](Self::FORMAT).
    pub bytes: Vec<u8>,
}

impl Model {
    /// Fits it to a fish, samples its clip, and makes its distant self. [`FishRenderer`](super::FishRenderer) does this
    /// itself.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a model with no length toward its nose, or a clip that is broken or too large.
    pub fn bake(&self) -> Result<BakedModel> {
        let clip = self.clip.map(|clip| &self.clips[clip]);
        let mut frames = clip.map(|clip| clip.frames(self.vertices.len())).transpose()?.unwrap_or_default();
        let (mut vertices, mut parts) = (self.vertices.clone(), self.parts.clone());
        for (index, vertex) in vertices.iter_mut().enumerate().filter(|_| !frames.is_empty()) {
            vertex.position =
                (frames.iter().map(|frame| frame.positions[index]).sum::<Vec3>() / frames.len() as f32).into();
            vertex.normal = frames.iter().map(|frame| frame.normals[index]).sum::<Vec3>().into();
        }
        self.fit(&mut vertices, &parts, &mut frames)?;

        let near = vertices.len();
        if let Some(distant) = &self.distant {
            vertices.extend(&distant.vertices);
            self.fit(&mut vertices[near..], &distant.parts, &mut [])?;
            parts.extend(distant.parts.iter().map(|part| ModelPart {
                near: Vec::new(),
                far: part.near.iter().map(|triangle| triangle.map(|corner| corner + near as u32)).collect(),
                paint: part.paint.clone(),
            }));
        } else {
            let offset = |index: usize, share: f32| {
                let rest = Vec3::from(vertices[index].position);
                let frame = frames.get((share * frames.len() as f32) as usize);
                frame.map_or_else(|| wave(rest, share), |frame| frame.positions[index] - rest)
            };
            parts.iter_mut().for_each(|part| part.far = distant::simplify(&vertices, &part.near, offset));
        }
        // One that has a single key is a pose, which swims with the wave.
        let seconds = clip.map(|clip| clip.seconds).filter(|seconds| *seconds >= 1e-3);
        let clip = seconds.map_or_else(BakedClip::default, |seconds| BakedClip::new(seconds, &vertices, &frames));
        let used = parts.iter().flat_map(|part| part.near.as_flattened().iter().chain(part.far.as_flattened()));
        let moved = frames.iter().flat_map(|frame| frame.positions.iter().copied());
        let points = used.map(|corner| Vec3::from(vertices[*corner as usize].position)).chain(moved);
        let radius = points.map(Vec3::length).fold(0.0, f32::max) + BEND_REACH;
        Ok(BakedModel { vertices, parts, clip, radius, tints: self.tints.map(Into::into) })
    }

    /// Makes it one unit long and centred, with the nose toward +Z.
    fn fit(&self, vertices: &mut [ModelVertex], parts: &[ModelPart], frames: &mut [Frame]) -> Result<()> {
        let (turn, [low, high]) = (self.turn(), bounds(self.turn(), vertices, parts));
        let size = high - low;
        if !(size.is_finite() && size.z > 1e-3 * size.max_element()) {
            return Err(Error::invalid(
                "nose",
                self.nose(),
                "the model has no length that way: say where its nose points",
            ));
        }
        let place = |position: Vec3| (turn * position - low.midpoint(high)) / size.z;
        for vertex in vertices {
            vertex.position = place(vertex.position.into()).into();
            vertex.normal = (turn * Vec3::from(vertex.normal)).normalize_or_zero().into();
        }
        for frame in frames {
            frame.positions.iter_mut().for_each(|position| *position = place(*position));
            frame.normals.iter_mut().for_each(|normal| *normal = turn * *normal);
        }
        Ok(())
    }
}

/// Near enough to `fish_swim`'s for choosing the vertices that it needs.
fn wave(point: Vec3, share: f32) -> Vec3 {
    let behind = 0.5 - point.z;
    0.085 * behind * Vec3::X * (std::f32::consts::TAU * share - 5.5 * behind).sin()
}

impl BakedClip {
    /// A texel is a vertex's offset in three 16-bit numbers, and its normal in two of 8 bits.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rg32Uint;

    /// Vertices past those of the frames are a distant model's. Each moves as the nearest of the others does.
    fn new(seconds: f32, vertices: &[ModelVertex], frames: &[Frame]) -> Self {
        let (near, position) = (frames[0].positions.len(), |index: usize| Vec3::from(vertices[index].position));
        let sparseness = (near * (vertices.len() - near)).div_ceil(MOST_COMPARISONS).max(1);
        let nearest = |index: usize| {
            let gap = |other: &usize| position(*other).distance_squared(position(index)).to_bits();
            if index < near { index } else { (0..near).step_by(sparseness).min_by_key(gap).unwrap_or_default() }
        };
        let leaders = Vec::from_iter((0..vertices.len()).map(nearest));
        let (width, height) = (vertices.len().min(CLIP_ROW), vertices.len().div_ceil(CLIP_ROW));
        let mut bytes = vec![0; 8 * width * height * frames.len()];
        for (frame, layer) in frames.iter().zip(bytes.chunks_mut(8 * width * height)) {
            for ((texel, vertex), &leader) in layer.as_chunks_mut::<8>().0.iter_mut().zip(vertices).zip(&leaders) {
                let normal = Vec3::from(vertex.normal) - Vec3::from(vertices[leader].normal) + frame.normals[leader];
                let offset = (frame.positions[leader] - position(leader)) / CLIP_REACH;
                let [x, y, z] = offset.to_array().map(|share| ((share * 32_767.0).round() as i16).to_le_bytes());
                let folded = octahedral(normal).to_array().map(|share| ((share * 127.0).round() as i8).cast_unsigned());
                texel.copy_from_slice([x, y, z, folded].as_flattened());
            }
        }
        let size =
            wgpu::Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: frames.len() as u32 };
        Self { seconds: Some(seconds), size, bytes }
    }

    /// The texture, to bind as a `texture_2d_array<u32>`. It is filled at the queue's next submit.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`], and [`Error::Device`] if it is past the device's limits.
    pub fn upload(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<wgpu::TextureView> {
        let descriptor = compat::texture_descriptor("shoaling clip", self.size, Self::FORMAT);
        let texture = allocate(device, self.bytes.len() as u64, || device.create_texture(&descriptor))?;
        let (bytes_per_row, rows_per_image) = (Some(8 * self.size.width), Some(self.size.height));
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image };
        queue.write_texture(texture.as_image_copy(), &self.bytes, layout, self.size);
        let dimension = Some(wgpu::TextureViewDimension::D2Array);
        Ok(texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() }))
    }
}

impl Default for BakedClip {
    fn default() -> Self {
        Self { seconds: None, size: Default::default(), bytes: vec![0; 8] }
    }
}

/// A direction as a point of a square.
fn octahedral(direction: Vec3) -> Vec2 {
    let point = direction / direction.abs().element_sum().max(f32::MIN_POSITIVE);
    if point.z >= 0.0 { point.xy() } else { (1.0 - point.yx().abs()).copysign(point.xy()) }
}

impl std::fmt::Debug for BakedModel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "BakedModel({} vertices, {} parts, {:?})", self.vertices.len(), self.parts.len(), self.clip)
    }
}

impl std::fmt::Debug for BakedClip {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("BakedClip").field("seconds", &self.seconds).field("size", &self.size).finish_non_exhaustive()
    }
}
