//! Textures to draw into, on every major of wgpu.

use shoaling::wgpu;

/// One with a single sample can be copied from.
pub fn attachment(device: &wgpu::Device, size: [u32; 2], format: wgpu::TextureFormat, samples: u32) -> wgpu::Texture {
    let copyable = if samples == 1 { wgpu::TextureUsages::COPY_SRC } else { wgpu::TextureUsages::empty() };
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("attachment"),
        size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | copyable,
        view_formats: &[],
        #[cfg(not(any(feature = "wgpu-29", feature = "wgpu-30")))]
        texture_binding_view_dimension: None,
    })
}
