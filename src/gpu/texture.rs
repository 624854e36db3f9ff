//! A texture of floats, which leaves the eight storage buffers to the fish.

use glam::UVec2;

use super::memory;
use super::uploads::Upload;
use crate::{Result, compat, wgpu};

pub struct Texture {
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
}

fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

fn bytes(size: UVec2, format: wgpu::TextureFormat) -> u64 {
    u64::from(size.element_product()) * u64::from(format.block_copy_size(None).unwrap_or(0))
}

impl Texture {
    pub fn new(device: &wgpu::Device, label: &str, size: UVec2, format: wgpu::TextureFormat) -> Result<Self> {
        let descriptor = compat::texture_descriptor(label, extent(size), format);
        let texture = memory::allocate(device, bytes(size, format), || device.create_texture(&descriptor))?;
        Ok(Self { view: texture.create_view(&Default::default()), texture })
    }

    pub fn size(&self) -> UVec2 {
        UVec2::new(self.texture.width(), self.texture.height())
    }

    pub fn bytes(&self) -> u64 {
        bytes(self.size(), self.texture.format())
    }

    /// Uploads a rectangle. Unless there is only one, its rows are padded to wgpu's alignment.
    pub fn write(&self, upload: &mut Upload<'_>, start: UVec2, size: UVec2, rows: &[u8]) -> Result<()> {
        let (buffer, offset) = upload.stage(rows)?;
        let bytes_per_row = (size.y > 1).then(|| rows.len() as u32 / size.y);
        let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row, rows_per_image: None };
        let origin = wgpu::Origin3d { x: start.x, y: start.y, z: 0 };
        upload.encoder.copy_buffer_to_texture(
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() },
            extent(size),
        );
        Ok(())
    }
}
