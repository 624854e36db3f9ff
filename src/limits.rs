//! The most that a simulation takes, and the device limits that it needs.
//!
//! The constants may rise in later releases.

use crate::{Error, Result, wgpu};

/// The most fish on any device. [`max_fish`] gives the most on yours.
pub const FISH: u32 = 1 << 26;
/// The most schools at one time.
pub const SCHOOLS: u32 = 1 << 19;
/// The most other schools that one fish senses in a step, of those whose fish are all around it.
pub const OVERLAPPING_SCHOOLS: u32 = 1024;
/// The most steps to record between two submits, over all of a device's simulations. Metal loses the device at 4,096
/// unsubmitted command buffers. A step opens up to six, and with timestamps 24; most of the rest are left to the host.
pub const STEPS_PER_SUBMIT: u32 = 256;
/// The most events that are kept from one [`take_events`](crate::Simulation::take_events) to the next.
pub const EVENTS: u32 = 8192;
/// The most threats, lures and refuges.
pub const THREATS: u32 = 4096;
/// The most viewpoints.
pub const VIEWPOINTS: u32 = 16;
/// The most obstacles.
pub const OBSTACLES: u32 = 32_768;
/// The most placed meshes.
pub const SOLIDS: u32 = 4096;
/// The most triangles in a mesh, and in all the different meshes that are placed at one time.
pub const TRIANGLES: u32 = 2_000_000;
/// The most pixels along a side of a model's texture.
pub const TEXTURE_SIDE: u32 = 8192;
/// The most points of a path.
pub const PATH_POINTS: u32 = 512;
/// The most flows.
pub const FLOWS: u32 = 256;
/// The most samples in a flow, and in all the flows at one time.
pub const FLOW_SAMPLES: u32 = 1 << 22;
/// The longest force of your own, in bytes of WGSL.
pub const FORCE_BYTES: u64 = 64 << 10;
/// The vectors in its block of uniforms.
pub const FORCE_UNIFORMS: u32 = 8;
/// The largest mesh file, in bytes.
pub const MESH_FILE_BYTES: u64 = 1 << 30;
/// The most samples along a side of a heightfield. Default device limits allow 8,192.
pub const HEIGHTFIELD_SIDE: u32 = 16_384;
/// The largest terrain file, in bytes.
pub const TERRAIN_FILE_BYTES: u64 = 4 << 30;
/// The largest scene file, in bytes.
pub const SCENE_FILE_BYTES: u64 = 16 << 20;
/// The farthest that x and z may be from the origin, in metres.
pub const WORLD: f64 = 1e8;
/// The farthest that a height may be from zero, in metres.
pub const HEIGHT: f32 = 15_000.0;
/// The largest home radius, and the farthest that one edit may move a home, in metres.
pub const HOME_RADIUS: f32 = 8_000.0;
/// The farthest that a fish may be put, or be carried, from its home along x or z, in metres.
pub const LEASH: f64 = 30_000.0;

/// The fastest threat, obstacle or placed fish along an axis, in metres a second.
pub(crate) const SPEED: f32 = 10_000.0;
/// The fastest turn of a solid about an axis, in radians a second.
pub(crate) const SPIN: f32 = 1000.0;
/// The fastest current or flow along an axis, in metres a second.
pub(crate) const CURRENT: f32 = 100.0;
/// The longest threat, obstacle or placed mesh, and the largest radius, in metres.
pub(crate) const SIZE: f32 = 10_000.0;
/// Slots are handed out, and stepped, in blocks of this many.
pub(crate) const BLOCK_SLOTS: u32 = 256;
/// No binding holds more than this for each fish.
const BYTES_PER_FISH: u64 = 16;
/// A read-back buffer is a little longer than the binding that it copies.
const READ_BACK_SLACK: u64 = 256;

/// The most fish that a device with these limits can simulate: 8,388,608 on the defaults.
pub fn max_fish(limits: &wgpu::Limits) -> u32 {
    let bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size.saturating_sub(READ_BACK_SLACK));
    (bytes / BYTES_PER_FISH).min(FISH.into()) as u32 / BLOCK_SLOTS * BLOCK_SLOTS
}

/// The limits to create a device with, so that it can simulate `fish`: the defaults, raised where they must be.
/// For drawing, see [`Instances::required_limits`](crate::Instances::required_limits).
///
/// # Errors
/// [`Error::TooManyFish`] above [`FISH`].
pub fn required(fish: u32) -> Result<wgpu::Limits> {
    if fish > FISH {
        return Err(Error::TooManyFish { count: fish.into(), room: FISH });
    }
    Ok(with_binding(u64::from(fish.next_multiple_of(BLOCK_SLOTS)) * BYTES_PER_FISH))
}

pub(crate) fn with_binding(bytes: u64) -> wgpu::Limits {
    let defaults = wgpu::Limits::default();
    wgpu::Limits {
        max_storage_buffer_binding_size: defaults.max_storage_buffer_binding_size.max(bytes),
        max_buffer_size: defaults.max_buffer_size.max(bytes + READ_BACK_SLACK),
        ..defaults
    }
}
