//! World positions in the forms that the shaders use.

use glam::{DVec3, I64Vec3};

use super::layout::UNITS_PER_METRE;

/// Whole metres and the rest, as the shaders' `Place`.
pub fn split(point: DVec3) -> ([i32; 3], [f32; 3]) {
    (point.floor().as_ivec3().to_array(), (point - point.floor()).as_vec3().to_array())
}

/// Fixed-point units, before they wrap.
pub fn units(point: DVec3) -> I64Vec3 {
    (point * UNITS_PER_METRE).round().as_i64vec3()
}

pub fn wrap(point: DVec3) -> [i32; 3] {
    units(point).as_ivec3().to_array()
}

/// The world position of a wrapped one that lies within 32 km of `near`.
pub fn unwrap(fixed: [i32; 3], near: DVec3) -> DVec3 {
    let near = units(near);
    (near + glam::IVec3::from(fixed).wrapping_sub(near.as_ivec3()).as_i64vec3()).as_dvec3() / UNITS_PER_METRE
}
