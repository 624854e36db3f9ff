//! A texture of floats, which leaves the eight storage buffers to the fish.

use glam::UVec2;

use super::memory;
use super::uploads::{PIECE_BYTES, Upload};
use crate::world::heightfield::Rect;
use crate::{Result, compat, wgpu};

pub struct Texture {
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
}

fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

fn bytes(size: UVec2, levels: u32, format: wgpu::TextureFormat) -> u64 {
    let texels = (0..levels).map(|level| u64::from((size >> level).max(UVec2::ONE).element_product()));
    texels.sum::<u64>() * u64::from(format.block_copy_size(None).unwrap_or(0))
}

impl Texture {
    pub fn new(
        device: &wgpu::Device,
        label: &str,
        size: UVec2,
        levels: u32,
        format: wgpu::TextureFormat,
    ) -> Result<Self> {
        let descriptor = wgpu::TextureDescriptor {
            mip_level_count: levels,
            ..compat::texture_descriptor(label, extent(size), format)
        };
        let texture = memory::allocate(device, bytes(size, levels, format), || device.create_texture(&descriptor))?;
        Ok(Self { view: texture.create_view(&Default::default()), texture })
    }

    pub fn size(&self) -> UVec2 {
        UVec2::new(self.texture.width(), self.texture.height())
    }

    pub fn bytes(&self) -> u64 {
        bytes(self.size(), self.texture.mip_level_count(), self.texture.format())
    }

    /// Uploads a rectangle. Unless there is only one, its rows are padded to wgpu's alignment.
    pub fn write(&self, upload: &mut Upload<'_>, mip_level: u32, rect: Rect, rows: &[u8]) -> Result<()> {
        let (buffer, offset) = upload.stage(rows)?;
        let bytes_per_row = (rect.size.y > 1).then(|| rows.len() as u32 / rect.size.y);
        let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row, rows_per_image: None };
        let origin = wgpu::Origin3d { x: rect.start.x, y: rect.start.y, z: 0 };
        upload.encoder.copy_buffer_to_texture(
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::TexelCopyTextureInfo { origin, mip_level, ..self.texture.as_image_copy() },
            extent(rect.size),
        );
        Ok(())
    }

    /// Uploads a rectangle of single floats, in bands of rows. `value` takes a column and a row.
    pub fn write_floats(
        &self,
        upload: &mut Upload<'_>,
        mip_level: u32,
        rect: Rect,
        value: impl Fn(u32, u32) -> f32,
    ) -> Result<()> {
        let row_bytes = (4 * rect.size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let band_rows = PIECE_BYTES as u32 / row_bytes;
        let end = rect.start + rect.size;
        for first_row in (rect.start.y..end.y).step_by(band_rows as usize) {
            let rows = band_rows.min(end.y - first_row);
            let mut band = vec![0.0; (rows * row_bytes / 4) as usize];
            for (row, texels) in (first_row..).zip(band.chunks_mut(row_bytes as usize / 4)) {
                (rect.start.x..end.x).zip(texels).for_each(|(column, texel)| *texel = value(column, row));
            }
            let part = Rect { start: rect.start.with_y(first_row), size: rect.size.with_y(rows) };
            self.write(upload, mip_level, part, bytemuck::cast_slice(&band))?;
        }
        Ok(())
    }
}
