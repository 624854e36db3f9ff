//! A scene's threats and refuges as they move: straight on, or along a path.

use std::sync::Arc;

use glam::DVec3;

use super::table::Table;
use crate::error::check;
use crate::formats::file::Fault;
use crate::{Error, Path, Threat, limits};

pub const PATH_KEYS: [&str; 3] = ["path", "path_loop", "path_duration"];
/// The most pieces that the paths of all a scene's threats are cut into. Each takes 24 bytes.
const MOST_PIECES: u32 = 1 << 22;

#[derive(Clone)]
pub struct SceneThreat {
    /// As it is at its `start`.
    pub threat: Threat,
    pub course: Option<Course>,
}

/// A path, followed at one speed.
#[derive(Clone)]
pub struct Course {
    /// The ends of pieces of one length.
    ends: Arc<[DVec3]>,
    is_loop: bool,
    seconds: f64,
}

impl SceneThreat {
    /// So many seconds after its start, with the velocity that takes it to where it is a step later. It is `None` once
    /// it has left the world.
    pub fn after(&self, seconds: f64, step_rate: f64) -> Option<Threat> {
        let Threat { a, b, velocity, .. } = self.threat;
        let (travel, velocity) = self.course.as_ref().map_or((velocity.as_dvec3() * seconds, velocity), |course| {
            let [now, next] = [seconds, seconds + step_rate.recip()].map(|seconds| course.at(seconds));
            (now - a, ((next - now) * step_rate).as_vec3())
        });
        Some(Threat { a: a + travel, b: b + travel, velocity, ..self.threat }).filter(|now| now.to_capsule().is_ok())
    }
}

impl Course {
    /// `pieces` counts those of the scene's paths so far.
    pub fn read(table: &Table<'_>, pieces: &mut u32) -> Result<Option<Self>, Fault> {
        let Some(points) = table.has_with(&PATH_KEYS).and_then(|_| table.points("path"))? else { return Ok(None) };
        if let Some(key) = ["position", "velocity"].into_iter().find(|key| table.has(key)) {
            return Err(table.fault(key, format!("`path` takes the place of `{key}`: remove one of them")));
        }
        let path = Path::new(points, 1.0).with_loop(table.flag("path_loop")?.unwrap_or(false));
        let located = |error| match error {
            Error::Invalid { field, value, fix } => {
                table.locate(Error::invalid(field, value, fix.replace("`home`", "the first")))
            }
            other => table.locate(other),
        };
        path.validate(path.points.first().copied().unwrap_or_default()).map_err(located)?;
        *pieces += path.pieces();
        if *pieces > MOST_PIECES {
            let fix = "use fewer, or space their points more evenly";
            let message = format!("with this `path`, those of the threats have over {MOST_PIECES} pieces: {fix}");
            return Err(table.fault("path", message));
        }

        let start = table.number("start")?.unwrap_or(0.0);
        let life = table.number("end")?.map(|end| end - start).filter(|life| life.is_finite());
        let missing =
            || table.fault("path", "`path_duration` is missing: give the seconds that `path` takes, or an `end`");
        let seconds = table.number("path_duration")?.or(life).ok_or_else(missing)?;
        let (ends, piece) = path.curve();
        let least = (piece * (ends.len() - 1) as f64 / f64::from(limits::SPEED)).max(1e-3);
        check("path_duration", seconds, (least * 1e3).ceil() / 1e3..=1e9).map_err(located)?;
        Ok(Some(Self { ends: ends.into(), is_loop: path.is_loop, seconds }))
    }

    pub fn at(&self, seconds: f64) -> DVec3 {
        let (laps, pieces) = (seconds / self.seconds, self.ends.len() - 1);
        let along = pieces as f64 * if self.is_loop { laps.rem_euclid(1.0) } else { laps.clamp(0.0, 1.0) };
        let piece = (along as usize).min(pieces - 1);
        self.ends[piece].lerp(self.ends[piece + 1], along - piece as f64)
    }
}
