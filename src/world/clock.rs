//! Turns frame times into fixed steps.

use std::time::Duration;

use crate::error::check;
use crate::{Result, limits};

/// Says how many steps each frame is owed, and how far between two steps to draw.
///
/// The simulation only ever takes whole steps of one length, so the frame rate cannot change where the fish go.
#[derive(Clone, Debug)]
pub struct Clock {
    step_rate: f64,
    time_scale: f64,
    paused: bool,
    max_steps: Option<u32>,
    /// The part of a step that is owed, in billionths.
    owed: u64,
}

const STEP: u64 = 1_000_000_000;

pub(crate) fn check_step_rate(step_rate: f64) -> Result<()> {
    check("step_rate", step_rate, 5.0..=1000.0)
}

impl Clock {
    /// A running clock for a simulation of `step_rate` steps a second. One frame catches up at most a quarter of a
    /// real second, and is never owed more than [`limits::STEPS_PER_SUBMIT`].
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) unless the rate is from 5 to 1,000.
    pub fn new(step_rate: f64) -> Result<Self> {
        check_step_rate(step_rate)?;
        Ok(Self { step_rate, time_scale: 1.0, paused: false, max_steps: None, owed: 0 })
    }

    /// Adds a frame's time, and returns how many steps to take. Steps past the cap are forgotten, not put off.
    pub fn advance(&mut self, frame_time: Duration) -> u32 {
        if self.paused {
            return 0;
        }
        let earned = (frame_time.as_nanos() as f64 * self.step_rate * self.time_scale).round() as u64;
        let owed = self.owed.saturating_add(earned);
        self.owed = owed % STEP;
        let quarter_second = (self.step_rate * self.time_scale.max(1.0) / 4.0).ceil() as u32;
        (owed / STEP).min(self.max_steps.unwrap_or(quarter_second).min(limits::STEPS_PER_SUBMIT).into()) as u32
    }

    /// How far time has run toward the next step, from 0 to 1, for [`View::fraction`](crate::View::fraction).
    pub fn fraction(&self) -> f32 {
        (self.owed as f64 / STEP as f64) as f32
    }

    /// Sets how many simulated seconds pass in a real one.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) unless it is from 0 to 1,000.
    pub fn set_time_scale(&mut self, time_scale: f64) -> Result<()> {
        check("time_scale", time_scale, 0.0..=1000.0)?;
        self.time_scale = time_scale;
        Ok(())
    }

    /// Stops or restarts time.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Sets the most steps that one frame may be owed, up to [`limits::STEPS_PER_SUBMIT`].
    pub fn set_max_steps(&mut self, max_steps: u32) {
        self.max_steps = Some(max_steps);
    }
}
