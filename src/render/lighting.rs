//! Light and fog, and the uniform that carries them with the camera.

use glam::{DVec3, Mat4, Vec3};

use super::Target;
use crate::error::check;
use crate::gpu::layout::twins;
use crate::{Error, Result, Simulation, View};

/// Ripples and pulses repeat after this many seconds, which keeps the time precise in `f32`.
const TIME_PERIOD: f64 = 3600.0;

/// The light in the water by day, which [`View::night`] dims. Colours are linear RGB.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// The direction toward the sun or the moon.
    pub sun_direction: Vec3,
    /// Its light at the surface.
    pub sun_color: Vec3,
    /// The light from all around.
    pub ambient_color: Vec3,
    /// The colour of open water, looking level.
    pub water_color: Vec3,
    /// What full night multiplies those three colours by. Make it one if you dim them yourself.
    pub night_tint: Vec3,
    /// The distance at which things have all but faded into the water, in metres. Infinity turns the fog off.
    pub visibility: f32,
    /// The world height of the water's surface, in metres. Light fades below it, and there is no fog above it.
    pub surface: f32,
}

/// Clear sea water at noon, with its surface at zero.
impl Default for Lighting {
    fn default() -> Self {
        Self {
            sun_direction: Vec3::new(0.3, 0.9, 0.25),
            sun_color: Vec3::new(1.9, 1.8, 1.6),
            ambient_color: Vec3::new(0.13, 0.27, 0.36),
            water_color: Vec3::new(0.005, 0.085, 0.18),
            night_tint: Vec3::new(0.018, 0.026, 0.05),
            visibility: 34.0,
            surface: 0.0,
        }
    }
}

impl Lighting {
    /// Green pond water at noon, with its surface at zero.
    pub fn pond() -> Self {
        Self {
            sun_color: Vec3::new(1.5, 1.4, 1.2),
            ambient_color: Vec3::new(0.25, 0.3, 0.3),
            water_color: Vec3::new(0.012, 0.1, 0.085),
            visibility: 5.0,
            ..Self::default()
        }
    }

    pub(super) fn scenery(
        &self,
        target: &Target,
        simulation: &Simulation,
        view: &View,
        centre: DVec3,
    ) -> Result<Scenery> {
        let no_camera = || Error::invalid("clip_from_origin", "not set", "make the view with `View::new`");
        let clip_from_origin = view.clip_from_origin.ok_or_else(no_camera)?;
        check("visibility", self.visibility, 0.001..=f32::INFINITY)?;
        check("surface", self.surface, -1e9..=1e9)?;
        check_colors([
            ("sun_color", self.sun_color),
            ("ambient_color", self.ambient_color),
            ("water_color", self.water_color),
            ("night_tint", self.night_tint),
        ])?;
        let no_direction =
            || Error::invalid("sun_direction", self.sun_direction, "use a finite vector that is not zero");
        let seconds = (simulation.steps() as f64 + f64::from(view.fraction)) / simulation.step_rate();
        // The eye judges brightness by ratios, so dusk is the geometric mean.
        let tint = self.night_tint.powf(view.night);
        Ok(Scenery {
            clip_from_origin,
            origin_from_clip: Mat4::from_cols_array_2d(&clip_from_origin)
                .as_dmat4()
                .inverse()
                .as_mat4()
                .to_cols_array_2d(),
            eye: view.eye.to_array(),
            surface: (f64::from(self.surface) - view.origin.y) as f32,
            sun_direction: self.sun_direction.try_normalize().ok_or_else(no_direction)?.to_array(),
            visibility: self.visibility.min(1e30),
            sun_color: (self.sun_color * tint).to_array(),
            time: (seconds % TIME_PERIOD) as f32,
            ambient_color: (self.ambient_color * tint).to_array(),
            encode_srgb: target.needs_encoding().into(),
            water_color: (self.water_color * tint).to_array(),
            padding: 0.0,
            pattern_offset: (view.origin - centre).as_vec3().to_array(),
            padding2: 0.0,
        })
    }
}

pub(super) fn check_colors<const N: usize>(colors: [(&str, Vec3); N]) -> Result<()> {
    colors.into_iter().try_for_each(|(field, color)| {
        color.to_array().into_iter().try_for_each(|value| check(field, value, 0.0..=1e6))
    })
}

twins! {
    pub(super) struct Scenery {
        clip_from_origin: [[f32; 4]; 4],
        origin_from_clip: [[f32; 4]; 4],
        eye: [f32; 3],
        surface: f32,
        sun_direction: [f32; 3],
        visibility: f32,
        sun_color: [f32; 3],
        time: f32,
        ambient_color: [f32; 3],
        encode_srgb: f32,
        water_color: [f32; 3],
        padding: f32,
        pattern_offset: [f32; 3],
        padding2: f32,
    }
}
