//! A camera that orbits a point. The point is the view's origin, which keeps `f32` precise anywhere in the world.

use shoaling::glam::camera::rh::{proj::directx, view};
use shoaling::glam::{DVec3, Vec2, Vec3};
use shoaling::{School, Simulation, Threat, View};

/// Vertical, in radians.
const FIELD_OF_VIEW: f32 = 0.85;
/// Short of straight up and down, where the view has no right-hand side.
const MAX_PITCH: f32 = 1.5;
/// The time in which the camera closes most of the gap to what it follows, in seconds.
const FOLLOW_TIME: f32 = 0.8;
/// The radius of the pointer's threat, as it looks at the target, in halves of the view's height.
pub const POINTER_RADIUS: f32 = 0.3;

pub struct Camera {
    pub target: DVec3,
    yaw: f32,
    pitch: f32,
    distance: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { target: DVec3::NEG_Y, yaw: 0.6, pitch: 0.15, distance: 12.0 }
    }
}

impl Camera {
    /// Stands back far enough to take in a school: level with the fish in deep water, and over their home in a pond.
    pub fn framing(school: &School, simulation: &Simulation) -> Self {
        let species = &school.species;
        let distance = species.body_length * 3.0 * (0.5 + (school.count as f32).cbrt()).max(1.5);
        let surface = school.surface + simulation.surface_offset(school.home);
        let water = simulation.floor_height(school.home).map_or(0.0, |floor| surface - floor);
        let depth = (species.body_length * species.depth_min.midpoint(species.depth_max)).min(water / 2.0);
        let home = DVec3::new(school.home.x, (surface - depth).into(), school.home.y);
        let target = school.path.as_ref().map_or(home, |path| path.points[0]);
        if water > 4.0 * species.body_length {
            return Self { target, distance, ..Self::default() };
        }
        let whole_home = (1.5 * school.home_radius).min(30.0 * species.body_length);
        Self { target, distance: distance.max(whole_home), pitch: 0.95, ..Self::default() }
    }

    pub fn distance(&self) -> f32 {
        self.distance
    }

    /// Turns by a yaw and a pitch, in radians.
    pub fn orbit(&mut self, by: Vec2) {
        self.yaw += by.x;
        self.pitch = (self.pitch + by.y).clamp(-MAX_PITCH, MAX_PITCH);
    }

    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(0.05, 1000.0);
    }

    pub fn follow(&mut self, point: DVec3, seconds: f32) {
        self.target = point.lerp(self.target, (-seconds / FOLLOW_TIME).exp().into());
    }

    /// Tilts down until the eye is clear of the floor, whose underside is not worth seeing.
    pub fn keep_above_floor(&mut self, simulation: &Simulation) {
        let eye = self.target + self.eye().as_dvec3();
        if let Some(floor) = simulation.floor_height([eye.x, eye.z]) {
            let rise = (floor - self.target.y as f32) / self.distance + 0.05;
            self.pitch = self.pitch.max(rise.clamp(-1.0, 1.0).asin()).min(MAX_PITCH);
        }
    }

    /// With reversed Z.
    pub fn view(&self, aspect: f32) -> View {
        let projection = directx::perspective_infinite_reverse(FIELD_OF_VIEW, aspect, 0.02 * self.distance);
        let clip_from_origin = projection * view::look_at_mat4(self.eye(), Vec3::ZERO, Vec3::Y);
        let mut view = View::new(clip_from_origin.to_cols_array_2d(), self.eye());
        view.origin = self.target;
        view
    }

    /// A threat along the ray through a point, so that it reaches the fish under the pointer at any depth. The point
    /// is from the middle of the view, with y up, in halves of the view's height.
    pub fn threat_at(&self, point: Vec2) -> Threat {
        let (eye, half_height) = (self.eye(), self.distance * (FIELD_OF_VIEW / 2.0).tan());
        let right = Vec3::Y.cross(eye).normalize();
        let up = eye.cross(right).normalize();
        let beside_target = (right * point.x + up * point.y) * half_height;
        let [a, b] = [eye, eye + (beside_target - eye).normalize() * 4.0 * self.distance];
        Threat::capsule(self.target + a.as_dvec3(), self.target + b.as_dvec3(), POINTER_RADIUS * half_height)
    }

    /// From the target.
    fn eye(&self) -> Vec3 {
        Vec3::new(self.yaw.cos(), self.pitch.tan(), self.yaw.sin()).normalize() * self.distance
    }
}

#[cfg(test)]
mod tests {
    use shoaling::glam::Mat4;

    use super::*;

    #[test]
    fn the_threat_lies_under_the_pointer() {
        let mut camera = Camera { target: DVec3::new(5e5, -4.0, -7e5), ..Camera::default() };
        camera.orbit(Vec2::new(2.0, 0.7));
        let (aspect, point) = (1.6, Vec2::new(1.2, -0.4));
        let (view, threat) = (camera.view(aspect), camera.threat_at(point));
        let clip_from_origin = Mat4::from_cols_array_2d(&view.clip_from_origin.unwrap());
        for share in [0.1, 1.0] {
            let seen = clip_from_origin.project_point3((threat.a.lerp(threat.b, share) - view.origin).as_vec3());
            assert!(Vec2::new(seen.x * aspect, seen.y).abs_diff_eq(point, 1e-4), "{seen}");
        }
    }

    #[test]
    fn no_drag_or_scroll_spoils_the_view() {
        for (turn, factor) in [(1e3, 0.0), (-1e3, f32::INFINITY)] {
            let mut camera = Camera::default();
            camera.orbit(Vec2::splat(turn));
            camera.zoom(factor);
            assert!(Mat4::from_cols_array_2d(&camera.view(1.0).clip_from_origin.unwrap()).inverse().is_finite());
        }
    }
}
