//! A model's texture, with its mipmaps.

use super::model::Picture;
use crate::gpu::memory::allocate;
use crate::{Result, compat, wgpu};

/// Near enough to sRGB's curve for averaging.
const GAMMA: f32 = 2.2;

impl Picture {
    pub(super) fn upload(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<wgpu::TextureView> {
        let extent = |[width, height]: [u32; 2]| wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let descriptor = wgpu::TextureDescriptor {
            mip_level_count: self.size[0].max(self.size[1]).ilog2() + 1,
            ..compat::texture_descriptor("shoaling model", extent(self.size), wgpu::TextureFormat::Rgba8UnormSrgb)
        };
        let texture = allocate(device, 4 * self.pixels.len() as u64, || device.create_texture(&descriptor))?;
        let smaller = Vec::from_iter(std::iter::successors(self.halved(), Self::halved));
        for (mip_level, level) in (0..).zip(std::iter::once(self).chain(&smaller)) {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * level.size[0]), ..Default::default() };
            let target = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
            queue.write_texture(target, level.pixels.as_flattened(), layout, extent(level.size));
        }
        Ok(texture.create_view(&Default::default()))
    }

    /// Colours are weighted by their alpha, so that what is cut out does not darken a fin's edge.
    fn halved(&self) -> Option<Self> {
        let [width, height] = self.size;
        let size = Some(self.size.map(|side| (side / 2).max(1))).filter(|size| *size != self.size)?;
        let linear: [f32; 256] = std::array::from_fn(|level| (level as f32).powf(GAMMA));
        let pixels = (0..size[0] * size[1]).map(|index| {
            let four = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[right, down]| {
                let (column, row) = (2 * (index % size[0]) + right, 2 * (index / size[0]) + down);
                self.pixels[(row.min(height - 1) * width + column.min(width - 1)) as usize].map(usize::from)
            });
            let weights = four.map(|pixel| pixel[3] as f32 + 1e-3);
            let total: f32 = weights.iter().sum();
            let sum = |channel: usize| {
                four.iter().zip(weights).map(|(pixel, weight)| linear[pixel[channel]] * weight).sum::<f32>()
            };
            let [red, green, blue] = [0, 1, 2].map(|channel| (sum(channel) / total).powf(GAMMA.recip()));
            [red, green, blue, total / 4.0].map(|level| level.round() as u8)
        });
        Some(Self { size, pixels: pixels.collect() })
    }
}
