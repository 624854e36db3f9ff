//! The heightfields of the floor and the surface, as textures.

use glam::{DVec3, UVec2};

use super::fixed;
use super::layout::{self, DRY};
use super::texture::Texture;
use super::uploads::{PIECE_BYTES, Upload};
use crate::world::heightfield::{Heightfield, Rect};
use crate::{Result, wgpu};

pub fn texture(device: &wgpu::Device, size: UVec2) -> Result<Texture> {
    Texture::new(device, "shoaling heights", size, wgpu::TextureFormat::R32Float)
}

pub fn sampler(device: &wgpu::Device) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("shoaling heights"),
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        ..Default::default()
    })
}

/// Uploads a stored rectangle, in bands of rows.
pub fn write(texture: &Texture, upload: &mut Upload<'_>, field: &Heightfield, rect: Rect) -> Result<()> {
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
        texture.write(upload, rect.start.with_y(first_row), rect.size.with_y(rows), bytemuck::cast_slice(&band))?;
    }
    Ok(())
}

pub fn describe(field: &Heightfield) -> layout::Terrain {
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
