//! What an update of the instances needs to know of the frame.

use glam::{DVec3, Mat4, Vec3, Vec4};

use crate::error::check;
use crate::gpu::fixed::split;
use crate::gpu::layout;
use crate::{Error, Result, limits};

/// The moment and the camera that [`Instances::update`](crate::Instances::update) fills instances for.
///
/// The default draws every fish in full detail, by day, at the last step, relative to the world's origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// How far from the last step but one (0) to the last (1) to draw: [`Clock::fraction`](crate::Clock::fraction).
    pub fraction: f32,
    /// The world position that instances, `eye` and `clip_from_origin` are relative to. Far from the world's origin,
    /// keep it near the camera.
    pub origin: DVec3,
    /// The camera's position, in metres from `origin`.
    pub eye: Vec3,
    /// The projection times the view matrix, by columns, with depth from 0 to 1 either way round. Fish outside its
    /// frustum are culled.
    pub clip_from_origin: Option<[[f32; 4]; 4]>,
    /// Fish farther from the eye than this many metres are culled.
    pub max_distance: Option<f32>,
    /// Fish farther from the eye than this many of their own lengths go to the [`Far`](crate::Detail::Far) batches.
    /// It doubles the instance buffer.
    pub detail_distance: Option<f32>,
    /// From 0 by day to 1 at night. It fades in each species' glow.
    pub night: f32,
}

impl Default for View {
    fn default() -> Self {
        Self {
            fraction: 1.0,
            origin: DVec3::ZERO,
            eye: Vec3::ZERO,
            clip_from_origin: None,
            max_distance: None,
            detail_distance: None,
            night: 0.0,
        }
    }
}

impl View {
    /// A view through a camera, which culls to its frustum.
    pub fn new(clip_from_origin: [[f32; 4]; 4], eye: impl Into<Vec3>) -> Self {
        Self { clip_from_origin: Some(clip_from_origin), eye: eye.into(), ..Self::default() }
    }

    /// Sets [`fraction`](Self::fraction).
    #[must_use]
    pub fn with_fraction(self, fraction: f32) -> Self {
        Self { fraction, ..self }
    }

    /// The view's own part of the uniform.
    pub(super) fn to_gpu(&self) -> Result<layout::View> {
        check("fraction", self.fraction, 0.0..=1.0)?;
        check("night", self.night, 0.0..=1.0)?;
        self.origin
            .to_array()
            .into_iter()
            .try_for_each(|value| check("origin", value, -limits::WORLD..=limits::WORLD))?;
        if !self.eye.is_finite() {
            return Err(Error::invalid("eye", self.eye, "use finite numbers"));
        }
        let distance = |field, value: Option<f32>| {
            let value = value.unwrap_or(f32::INFINITY);
            check(field, value, 0.0..=f32::INFINITY).map(|()| value.min(1e30))
        };
        let (origin_metres, origin_fraction) = split(self.origin);
        Ok(layout::View {
            planes: self.clip_from_origin.map_or(Ok([[0.0; 4]; 6]), frustum)?,
            origin_metres,
            fraction: self.fraction,
            origin_fraction,
            eye: self.eye.to_array(),
            night: self.night,
            max_distance: distance("max_distance", self.max_distance)?,
            detail_distance: distance("detail_distance", self.detail_distance)?,
            ..Default::default()
        })
    }
}

/// Whether any of a ball, which is so far from the view's origin, can be seen. `batch_of` asks the same of each fish.
pub(super) fn may_show(view: &layout::View, centre: DVec3, radius: f64) -> bool {
    // With room for the shader's rounding.
    let radius = radius + 1e-5 * centre.length();
    centre.distance(Vec3::from(view.eye).as_dvec3()) - radius <= view.max_distance.into()
        && view.planes.iter().all(|plane| Vec4::from(*plane).as_dvec4().dot(centre.extend(1.0)) >= -radius)
}

/// The six planes of a projection. One at infinity becomes zeros, which cull nothing.
fn frustum(columns: [[f32; 4]; 4]) -> Result<[[f32; 4]; 6]> {
    let matrix = Mat4::from_cols_array_2d(&columns);
    if !matrix.is_finite() {
        return Err(Error::invalid("clip_from_origin", matrix, "use finite numbers"));
    }
    let [x, y, z, w] = [0, 1, 2, 3].map(|row| matrix.row(row));
    let unit =
        |plane: Vec4| Some(plane / plane.truncate().length()).filter(|plane| plane.is_finite()).unwrap_or_default();
    Ok([w + x, w - x, w + y, w - y, z, w - z].map(|plane| unit(plane).to_array()))
}
