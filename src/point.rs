//! World positions, and their fixed-point form on the GPU.

use std::fmt::Display;

use glam::{DVec2, DVec3, I64Vec3, Vec3, Vec3A};

use crate::error::check;
use crate::gpu::layout::UNITS_PER_METRE;
use crate::{Result, limits};

/// A world position in metres, as an argument.
///
/// Pass a `Vec3`, a `DVec3`, or an array or a tuple of `f32` or `f64`. Prefer `f64` far from the origin: at 100 km,
/// `f32` moves in steps of 8 mm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point(pub(crate) DVec3);

macro_rules! point_from {
    ($($source:ty => $vector:ty),*) => {$(
        impl From<$source> for Point {
            fn from(value: $source) -> Self {
                Self(DVec3::from(<$vector>::from(value)))
            }
        }
    )*};
}

point_from!(
    DVec3 => DVec3, [f64; 3] => DVec3, (f64, f64, f64) => DVec3,
    Vec3 => Vec3, Vec3A => Vec3, [f32; 3] => Vec3, (f32, f32, f32) => Vec3
);

pub(crate) fn check_map_point(field: impl Display + Copy, point: DVec2) -> Result<()> {
    point.to_array().into_iter().try_for_each(|value| check(field, value, -limits::WORLD..=limits::WORLD))
}

pub(crate) fn check_height(field: impl Display, height: f32) -> Result<()> {
    check(field, height, -limits::HEIGHT..=limits::HEIGHT)
}

pub(crate) fn check_point(field: impl Display + Copy, point: DVec3) -> Result<()> {
    check_map_point(field, DVec2::new(point.x, point.z))?;
    check_height(field, point.y as f32)
}

pub(crate) fn check_velocity(field: impl Display + Copy, velocity: Vec3, most: f32) -> Result<()> {
    velocity.to_array().into_iter().try_for_each(|value| check(field, value, -most..=most))
}

/// Whole metres and the rest, as the shaders' `Place`.
pub(crate) fn split(point: DVec3) -> ([i32; 3], [f32; 3]) {
    (point.floor().as_ivec3().to_array(), (point - point.floor()).as_vec3().to_array())
}

/// Fixed-point units, before they wrap.
pub(crate) fn units(point: DVec3) -> I64Vec3 {
    (point * UNITS_PER_METRE).round().as_i64vec3()
}

pub(crate) fn wrap(point: DVec3) -> [i32; 3] {
    units(point).as_ivec3().to_array()
}

/// The world position of a wrapped one that lies within 32 km of `near`.
pub(crate) fn unwrap(fixed: [i32; 3], near: DVec3) -> DVec3 {
    let near = units(near);
    (near + glam::IVec3::from(fixed).wrapping_sub(near.as_ivec3()).as_i64vec3()).as_dvec3() / UNITS_PER_METRE
}
