//! Where the world is seen from, and how often a species must be stepped.

use glam::DVec3;

use super::point::check_point;
use crate::error::check;
use crate::{Point, Result, Species, limits};

/// The most steps that a far school takes as one.
pub const LONGEST_LEAP: u32 = 8;
/// The longest step of any fish, in seconds: that of the lowest step rate.
const LONGEST_STEP: f64 = 0.2;
/// A step closes at most this share of the gap that a pull works on. With more, a school loses its order.
const MOST_CLOSED: f64 = 0.5;
/// A fish takes at least so many steps for a burst and its glide, and to reach what it looks ahead to.
const LEAST_STEPS: f64 = 4.0;

/// A place that the world is [seen from](crate::Simulation::set_viewpoints), such as a camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewpoint {
    /// In metres.
    pub position: DVec3,
    /// A school with a fish within so many metres takes every step. Beyond that it takes half as many, beyond twice
    /// that a quarter, and beyond four times an eighth.
    pub full_rate_within: f32,
    /// A school with no fish within so many metres takes none. By default there is no such distance.
    pub sleep_beyond: Option<f32>,
}

impl Viewpoint {
    /// A viewpoint from which no school is far enough to sleep.
    pub fn new(position: impl Into<Point>, full_rate_within: f32) -> Self {
        Self { position: position.into().0, full_rate_within, sleep_beyond: None }
    }

    /// Sets [`sleep_beyond`](Self::sleep_beyond).
    #[must_use]
    pub fn with_sleep_beyond(self, metres: f32) -> Self {
        Self { sleep_beyond: Some(metres), ..self }
    }

    pub(crate) fn check_list(viewpoints: &[Self]) -> Result<()> {
        check("the number of viewpoints", viewpoints.len(), 0..=limits::VIEWPOINTS as usize)?;
        let farthest = limits::WORLD as f32;
        for (index, viewpoint) in viewpoints.iter().enumerate() {
            let Self { position, full_rate_within, sleep_beyond } = *viewpoint;
            check_point(format_args!("viewpoints[{index}].position"), position)?;
            check(format_args!("viewpoints[{index}].full_rate_within"), full_rate_within, 0.0..=farthest)?;
            let asleep = sleep_beyond.unwrap_or(farthest);
            check(format_args!("viewpoints[{index}].sleep_beyond"), asleep, full_rate_within..=farthest)?;
        }
        Ok(())
    }
}

/// The most steps that a species can take as one and still behave as it does: a power of two.
pub fn longest_leap(species: &Species, step_rate: f64) -> u32 {
    let strike = if species.bite > 0.0 { species.max_speed / species.bite / 2.0 } else { 0.0 };
    let quickest = [species.alignment, species.depth_pull, species.pace, species.cohesion.sqrt(), strike];
    let period = if species.burst > 0.0 && species.burst_period > 0.0 { species.burst_period } else { f32::INFINITY };
    let seconds = (MOST_CLOSED / f64::from(quickest.into_iter().fold(0.0, f32::max)))
        .min(f64::from(period.min(species.look_ahead)) / LEAST_STEPS)
        .min(LONGEST_STEP);
    1 << ((seconds * step_rate) as u32).clamp(1, LONGEST_LEAP).ilog2()
}
