//! A model's texture, with its mipmaps.

use std::borrow::Cow;

use crate::gpu::memory::allocate;
use crate::{Result, compat, wgpu};

/// Near enough to sRGB's curve for averaging.
const GAMMA: f32 = 2.2;
/// Alpha within this of a cutoff stays between clear and opaque, which keeps a magnified edge smooth.
const EDGE: f32 = 1.0 / 16.0;

/// A model's texture.
#[derive(Clone)]
#[non_exhaustive]
pub struct Picture {
    /// Its width and height.
    pub size: [u32; 2],
    /// Four bytes a pixel, of sRGB and alpha, row by row from the top.
    pub rgba: Vec<u8>,
}

impl Picture {
    /// With a `cutoff`, alpha becomes the share of a texel that is not cut out, at every level. Zero makes it opaque.
    pub(super) fn upload(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        cutoff: Option<f32>,
    ) -> Result<wgpu::TextureView> {
        let extent = |[width, height]: [u32; 2]| wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let descriptor = wgpu::TextureDescriptor {
            mip_level_count: self.size[0].max(self.size[1]).ilog2() + 1,
            ..compat::texture_descriptor("shoaling model", extent(self.size), wgpu::TextureFormat::Rgba8UnormSrgb)
        };
        let texture = allocate(device, self.rgba.len() as u64, || device.create_texture(&descriptor))?;
        let cut = |edge| cutoff.map_or(Cow::Borrowed(self), |cutoff| Cow::Owned(self.cut_at(cutoff, edge)));
        let smaller = std::iter::successors(cut(0.0).halved(), Self::halved).map(Cow::Owned);
        for (mip_level, level) in (0..).zip(std::iter::once(cut(EDGE)).chain(smaller)) {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * level.size[0]), ..Default::default() };
            let target = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
            queue.write_texture(target, &level.rgba, layout, extent(level.size));
        }
        Ok(texture.create_view(&Default::default()))
    }

    fn cut_at(&self, cutoff: f32, edge: f32) -> Self {
        let shares: [u8; 256] = std::array::from_fn(|level| {
            let over = level as f32 / 255.0 - cutoff;
            let edge = edge.min(cutoff).min(1.0 - cutoff);
            let share = if edge > 0.0 { 0.5 + 0.5 * over / edge } else { f32::from(over >= 0.0) };
            (255.0 * share).round() as u8
        });
        let mut cut = self.clone();
        cut.rgba.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = shares[usize::from(*alpha)]);
        cut
    }

    /// Colours are weighted by their alpha, so that what is cut out does not darken a fin's edge.
    fn halved(&self) -> Option<Self> {
        let ([width, height], pixels) = (self.size, self.rgba.as_chunks::<4>().0);
        let size = Some(self.size.map(|side| (side / 2).max(1))).filter(|size| *size != self.size)?;
        let linear: [f32; 256] = std::array::from_fn(|level| (level as f32).powf(GAMMA));
        let rgba = (0..size[0] * size[1]).flat_map(|index| {
            let four = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[right, down]| {
                let (column, row) = (2 * (index % size[0]) + right, 2 * (index / size[0]) + down);
                pixels[(row.min(height - 1) * width + column.min(width - 1)) as usize].map(usize::from)
            });
            let weights = four.map(|pixel| pixel[3] as f32 + 1e-3);
            let total: f32 = weights.iter().sum();
            let sum = |channel: usize| {
                four.iter().zip(weights).map(|(pixel, weight)| linear[pixel[channel]] * weight).sum::<f32>()
            };
            let [red, green, blue] = [0, 1, 2].map(|channel| (sum(channel) / total).powf(GAMMA.recip()));
            [red, green, blue, total / 4.0].map(|level| level.round() as u8)
        });
        Some(Self { size, rgba: rgba.collect() })
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({} × {})", self.size[0], self.size[1])
    }
}
