//! Every difference between the wgpu majors that the library meets, and the choice of one.
//!
//! The default major comes last, so that one that is asked for beats it.

#[cfg(feature = "wgpu-29")]
pub(crate) use naga29 as naga;
#[cfg(all(feature = "wgpu-30", not(feature = "wgpu-29")))]
pub(crate) use naga30 as naga;
#[cfg(all(feature = "wgpu-31", not(any(feature = "wgpu-29", feature = "wgpu-30"))))]
pub(crate) use naga31 as naga;
#[cfg(feature = "wgpu-29")]
pub use wgpu29 as wgpu;
#[cfg(all(feature = "wgpu-30", not(feature = "wgpu-29")))]
pub use wgpu30 as wgpu;
#[cfg(all(feature = "wgpu-31", not(any(feature = "wgpu-29", feature = "wgpu-30"))))]
pub use wgpu31 as wgpu;

#[cfg(not(any(feature = "wgpu-29", feature = "wgpu-30", feature = "wgpu-31")))]
compile_error!("choose a wgpu major: enable one of the features `wgpu-29`, `wgpu-30` and `wgpu-31`");

/// What `get_mapped_range` returns, as a `Result`. It has been one since 30.
#[cfg(feature = "wgpu-29")]
pub(crate) fn mapped<T>(view: T) -> crate::Result<T> {
    Ok(view)
}

#[cfg(not(feature = "wgpu-29"))]
pub(crate) fn mapped<T>(view: Result<T, wgpu::MapRangeError>) -> crate::Result<T> {
    view.map_err(crate::Error::device)
}

/// A sampled 2D texture. The descriptor gained a field in 31.
pub(crate) fn texture_descriptor(
    label: &str,
    size: wgpu::Extent3d,
    format: wgpu::TextureFormat,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
        #[cfg(not(any(feature = "wgpu-29", feature = "wgpu-30")))]
        texture_binding_view_dimension: None,
    }
}

/// An entry of `VertexState::buffers`. They have been optional since 30.
#[cfg(all(feature = "render", feature = "wgpu-29"))]
pub(crate) fn vertex_slot(layout: wgpu::VertexBufferLayout<'_>) -> wgpu::VertexBufferLayout<'_> {
    layout
}

#[cfg(all(feature = "render", not(feature = "wgpu-29")))]
pub(crate) fn vertex_slot(layout: wgpu::VertexBufferLayout<'_>) -> Option<wgpu::VertexBufferLayout<'_>> {
    Some(layout)
}
