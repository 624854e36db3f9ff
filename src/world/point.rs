//! World positions, and the checks on them.

use std::fmt::Display;

use glam::{DVec2, DVec3, Vec3, Vec3A};

use crate::error::check;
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

/// How far something moves in so many seconds. What leaves the world stops just outside it.
pub(crate) fn travel_in(seconds: f64, velocity: Vec3) -> DVec3 {
    let edge = DVec3::splat(4.0 * limits::WORLD);
    (velocity.as_dvec3() * seconds).clamp(-edge, edge)
}
