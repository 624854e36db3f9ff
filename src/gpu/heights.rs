//! The heightfield's texture. A texture leaves the eight storage buffers to the fish, and holds 8,192² samples.

use glam::{DVec3, UVec2};

use super::layout::{self, DRY};
use super::uploads::{PIECE_BYTES, Upload};
use super::{fixed, memory};
use crate::world::heightfield::{Floor, Heightfield, Rect};
use crate::{Result, compat, wgpu};

pub struct Heights {
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
    pub sampler: wgpu::Sampler,
}

fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

impl Heights {
    pub fn new(device: &wgpu::Device, size: UVec2) -> Result<Self> {
        let descriptor = compat::texture_descriptor("shoaling heights", extent(size), wgpu::TextureFormat::R32Float);
        let texture =
            memory::allocate(device, 4 * u64::from(size.element_product()), || device.create_texture(&descriptor))?;
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("shoaling heights"),
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            ..Default::default()
        });
        Ok(Self { view: texture.create_view(&Default::default()), texture, sampler })
    }

    pub fn bytes(&self) -> u64 {
        4 * u64::from(self.texture.width() * self.texture.height())
    }

    /// Uploads a stored rectangle, in bands of rows.
    pub fn write(&self, upload: &mut Upload<'_>, field: &Heightfield, rect: Rect) -> Result<()> {
        let row_bytes = (4 * rect.size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let band_rows = PIECE_BYTES as u32 / row_bytes;
        let end = rect.start.y + rect.size.y;
        for first_row in (rect.start.y..end).step_by(band_rows as usize) {
            let rows = band_rows.min(end - first_row);
            let mut band = vec![0.0; (rows * row_bytes / 4) as usize];
            for (row, texels) in (first_row..).zip(band.chunks_mut(row_bytes as usize / 4)) {
                for (texel, height) in texels.iter_mut().zip(field.stored_row(rect, row)) {
                    // Shaders cannot test for NaN.
                    *texel = if height.is_nan() { DRY } else { *height };
                }
            }
            let (buffer, offset) = upload.stage(bytemuck::cast_slice(&band))?;
            let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(row_bytes), rows_per_image: None };
            let origin = wgpu::Origin3d { x: rect.start.x, y: first_row, z: 0 };
            upload.encoder.copy_buffer_to_texture(
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() },
                extent(UVec2::new(rect.size.x, rows)),
            );
        }
        Ok(())
    }
}

pub fn describe(floor: &Floor) -> layout::Terrain {
    match floor {
        Floor::Flat(height) => layout::Terrain { flat_floor: *height, ..Default::default() },
        Floor::Field(field) => {
            let (metres, fraction) = fixed::split(DVec3::from((field.origin(), 0.0)));
            layout::Terrain {
                origin_metres: [metres[0], metres[1]],
                origin_fraction: [fraction[0], fraction[1]],
                samples: field.size().map(|samples| samples as f32),
                wrap: field.wrap().as_vec2().to_array(),
                cells_per_metre: field.cell_size().recip() as f32,
                cell_metres: field.cell_size() as i32,
                cell_fraction: field.cell_size().fract() as f32,
                flat_floor: 0.0,
            }
        }
    }
}
