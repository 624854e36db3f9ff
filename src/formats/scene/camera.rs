//! A scene's camera, and the curve that takes it through its `[[camera]]` tables.
//!
//! The curve is a cubic in time between each two tables. A spline in space, as a school's path is, would have to change
//! its speed at a stroke to keep their times.

use glam::camera::rh::proj::directx;
use glam::{DQuat, DVec3, Mat4, Quat, Vec3};

use super::table::Table;
use crate::error::check;
use crate::formats::file::Fault;
use crate::world::point::check_point;
use crate::{Error, Point, View, Viewpoint, limits};

/// In degrees.
const FOV: f64 = 50.0;
const FOVS: [f64; 2] = [1.0, 170.0];
/// The least way from an eye to its target, in metres.
const NEAREST: f64 = 1e-3;

/// Where a scene is seen from at one moment: see [`Scene::camera_at`](crate::Scene::camera_at). It is never rolled.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SceneCamera {
    /// Where it is, in metres.
    pub eye: DVec3,
    /// What it looks at, in metres.
    pub target: DVec3,
    /// The angle from the bottom of its picture to the top, in radians.
    pub fov: f64,
}

impl SceneCamera {
    /// A camera with this [`fov`](Self::fov).
    pub fn new(eye: impl Into<Point>, target: impl Into<Point>, fov: f64) -> Self {
        Self { eye: eye.into().0, target: target.into().0, fov }
    }

    /// Turns a camera that looks along −Z, with +Y up, into the world. Straight down, the top of its picture is −Z.
    pub fn orientation(&self) -> Quat {
        let back = (self.eye - self.target).normalize_or(DVec3::Z);
        let yaw = if back.x.hypot(back.z) < 1e-9 { 0.0 } else { back.x.atan2(back.z) };
        (DQuat::from_rotation_y(yaw) * DQuat::from_rotation_x(-back.y.clamp(-1.0, 1.0).asin())).as_quat()
    }

    /// The view for a picture that is `aspect` times as wide as it is high. Its origin is the eye, and its depth runs
    /// from 1 at `near` metres to 0 at infinity.
    pub fn view(&self, aspect: f32, near: f32) -> View {
        let projection = directx::perspective_infinite_reverse(self.fov as f32, aspect, near);
        let clip_from_origin = projection * Mat4::from_quat(self.orientation().inverse());
        View { origin: self.eye, ..View::new(clip_from_origin.to_cols_array_2d(), Vec3::ZERO) }
    }
}

#[derive(Clone)]
pub struct CameraTrack {
    /// The `[[camera]]` tables, each with its time, in that order.
    keys: Vec<(f64, SceneCamera)>,
    /// Its distances. The position is the eye's.
    viewpoint: Option<Viewpoint>,
}

impl CameraTrack {
    pub fn read(root: &Table<'_>) -> Result<Self, Fault> {
        let tables = root.tables("camera")?;
        let mut keys: Vec<(f64, SceneCamera)> = Vec::new();
        for table in &tables {
            table.refuse_keys_but(&["eye", "target", "fov", "time"])?;
            let eye = DVec3::from(table.require("eye", Table::numbers)?);
            let target = DVec3::from(table.require("target", Table::numbers)?);
            let fov = table.number("fov")?.unwrap_or(FOV);
            let missing = || table.fault("time", "`time` is missing: with several [[camera]] tables, give each one");
            let time = table.number("time")?.or((tables.len() == 1).then_some(0.0)).ok_or_else(missing)?;
            check_point("eye", eye)
                .and(check_point("target", target))
                .and(check("fov", fov, FOVS[0]..=FOVS[1]))
                .and(check("time", time, 0.0..=1e9))
                .map_err(|error| table.locate(error))?;
            if eye.distance(target) < NEAREST {
                return Err(table.locate(Error::invalid("target", target, "use a point that is apart from `eye`")));
            }
            if let Some((last, _)) = keys.last().filter(|(last, _)| time < last + 1e-6) {
                let fix = format!("use a time after that of the [[camera]] before, which is {last}");
                return Err(table.locate(Error::invalid("time", time, fix)));
            }
            keys.push((time, SceneCamera { eye, target, fov: fov.to_radians() }));
        }
        Ok(Self { viewpoint: viewpoint(root, !keys.is_empty())?, keys })
    }

    pub fn viewpoint_at(&self, seconds: f64) -> Option<Viewpoint> {
        let viewpoint = self.viewpoint?;
        self.at(seconds).map(|camera| Viewpoint { position: camera.eye, ..viewpoint })
    }

    pub fn at(&self, seconds: f64) -> Option<SceneCamera> {
        let next = self.keys.partition_point(|(time, _)| *time <= seconds);
        if next == 0 || next == self.keys.len() {
            return self.keys.get(next.saturating_sub(1)).map(|(_, camera)| *camera);
        }
        // The curve may bulge past its points, but not out of the world.
        let edge = DVec3::new(limits::WORLD, limits::HEIGHT.into(), limits::WORLD);
        Some(SceneCamera {
            eye: self.between(next, seconds, |camera| camera.eye).clamp(-edge, edge),
            target: self.between(next, seconds, |camera| camera.target).clamp(-edge, edge),
            fov: self.between(next, seconds, |camera| DVec3::X * camera.fov).x,
        })
    }

    /// A value on the way from the key before `next` to that one.
    fn between(&self, next: usize, seconds: f64, value: fn(&SceneCamera) -> DVec3) -> DVec3 {
        let span = |end: usize| self.keys[end].0 - self.keys[end - 1].0;
        let slope = |end: usize| (value(&self.keys[end].1) - value(&self.keys[end - 1].1)) / span(end);
        // At most three times the slower span's speed, so that the curve does not overshoot (Fritsch and Carlson). A
        // key that is repeated is therefore eased into, and held.
        let rate = |key: usize| {
            let (before, after) = (key.max(1), (key + 1).min(self.keys.len() - 1));
            let blend = slope(before).lerp(slope(after), span(before) / (span(before) + span(after)));
            let is_turning_back = blend.dot(slope(before)) <= 0.0 || blend.dot(slope(after)) <= 0.0;
            let most = if is_turning_back { 0.0 } else { 3.0 * slope(before).length().min(slope(after).length()) };
            blend.clamp_length_max(most)
        };
        let (since, mean) = (seconds - self.keys[next - 1].0, slope(next));
        let share = since / span(next);
        let bulge = ((rate(next - 1) - mean) * (1.0 - share) - (rate(next) - mean) * share) * (1.0 - share);
        value(&self.keys[next - 1].1) + (mean + bulge) * since
    }
}

fn viewpoint(root: &Table<'_>, has_camera: bool) -> Result<Option<Viewpoint>, Fault> {
    root.has_with(&["full_rate_within", "sleep_beyond"])?;
    let Some(within) = root.float("full_rate_within")? else { return Ok(None) };
    if !has_camera {
        let fix =
            "it is measured from the camera, so add a [[camera]] table with an `eye` and a `target`, or remove it";
        return Err(root.locate(Error::invalid("full_rate_within", within, fix)));
    }
    let (sleep_beyond, farthest) = (root.float("sleep_beyond")?, limits::WORLD as f32);
    check("full_rate_within", within, 0.0..=farthest)
        .and(check("sleep_beyond", sleep_beyond.unwrap_or(farthest), within..=farthest))
        .map_err(|error| root.locate(error))?;
    Ok(Some(Viewpoint { sleep_beyond, ..Viewpoint::new(DVec3::ZERO, within) }))
}
