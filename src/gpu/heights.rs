//! The heightfields of the floor and the surface, as textures.

use glam::{DVec3, UVec2};

use super::fixed;
use super::layout::{self, DRY};
use super::texture::Texture;
use super::tiles::Tiles;
use super::uploads::Upload;
use crate::world::heightfield::{Heightfield, Rect, Sheet};
use crate::{Result, wgpu};

pub struct Heights {
    pub samples: Texture,
    /// Of the floor, how high it rises; of the surface, how low it sinks.
    pub tiles: Tiles,
}

impl Heights {
    pub fn new(device: &wgpu::Device, size: UVec2) -> Result<Self> {
        let samples = Texture::new(device, "shoaling heights", size, 1, wgpu::TextureFormat::R32Float)?;
        Ok(Self { samples, tiles: Tiles::new(device, size)? })
    }

    pub fn bytes(&self) -> u64 {
        self.samples.bytes() + self.tiles.texture.bytes()
    }

    /// Uploads a stored rectangle.
    pub fn write(&mut self, upload: &mut Upload<'_>, sheet: Sheet, field: &Heightfield, rect: Rect) -> Result<()> {
        // Shaders cannot test for NaN.
        let known = |column, row| Some(field.stored(column, row)).filter(|height| !height.is_nan());
        let or_dry = |column, row| known(column, row).unwrap_or(DRY);
        self.samples.write_floats(upload, 0, rect, or_dry)?;
        match sheet {
            Sheet::Floor => self.tiles.write(upload, rect, or_dry),
            Sheet::Surface => self.tiles.write(upload, rect, |column, row| -known(column, row).unwrap_or(0.0)),
        }
    }
}

pub fn sampler(device: &wgpu::Device) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("shoaling heights"),
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        ..Default::default()
    })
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
