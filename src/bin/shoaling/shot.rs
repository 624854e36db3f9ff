//! The times of a shot's frames, and playing a scene through them.

use indicatif::ProgressBar;

use crate::outcome::Result;
use crate::output::bar_of;
use crate::playback::Playback;

/// A time that is within this many steps of a whole one is taken for it.
const SLACK: f64 = 1e-6;
/// The lead-in of a shot in very slow motion skips frames, so that they are about this many seconds apart.
const SHORTEST_LEAD_IN: f64 = 1e-3;

pub struct Shot {
    /// In seconds.
    from: f64,
    interval: f64,
    pub frames: u64,
    /// The frames before the first that are posed but not shown. A tail's phase and a body's bend carry on from frame
    /// to frame, so with these a shot's frames are the same wherever it begins.
    lead_in: u64,
}

#[derive(Clone, Copy)]
pub struct Moment {
    pub seconds: f64,
    /// The first step that is not before it.
    pub step: u64,
    /// For [`shoaling::View::fraction`].
    pub fraction: f32,
    /// `None` in the lead-in.
    pub frame: Option<u64>,
}

pub fn parse_fps(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|fps| (0.01..=1000.0).contains(fps)).ok_or("use a number from 0.01 to 1000")
}

impl Shot {
    /// Frames so many seconds apart, from one time to the frame that is nearest another.
    pub fn new(from: f64, to: f64, interval: f64) -> Result<Self> {
        if from > to {
            return Err(format!("--from is {from}: use a time at or before --seconds, which is {to}").into());
        }
        let frames = ((to - from) / interval).round() as u64 + 1;
        Ok(Self { from, interval, frames, lead_in: (from / interval + SLACK) as u64 })
    }

    pub fn still(seconds: f64) -> Self {
        Self { from: seconds, interval: 1.0, frames: 1, lead_in: 0 }
    }

    /// `frame` is below zero in the lead-in.
    pub fn moment(&self, frame: i64, step_rate: f64) -> Moment {
        let seconds = (self.from + frame as f64 * self.interval).max(0.0);
        let step = (seconds * step_rate - SLACK).ceil();
        let fraction = (1.0 - (step - seconds * step_rate)).clamp(0.0, 1.0) as f32;
        Moment { seconds, step: step as u64, fraction, frame: frame.try_into().ok() }
    }

    pub fn opening(&self, step_rate: f64) -> Moment {
        self.moment(-(self.lead_in as i64), step_rate)
    }

    /// Calls `pose` at each moment, the lead-in's too.
    pub fn play(
        &self,
        playback: &mut Playback,
        mut pose: impl FnMut(&mut Playback, Moment) -> Result<()>,
    ) -> Result<()> {
        let rate = playback.simulation.step_rate();
        let first = self.moment(0, rate).step;
        playback.progress.reset();
        playback.progress.set_length(first.saturating_sub(playback.simulation.steps()));
        let stride = ((SHORTEST_LEAD_IN / self.interval) as usize).max(1);
        let mut play = |playback: &mut Playback, frame| {
            let moment = self.moment(frame, rate);
            playback.play_to(moment.step).and_then(|()| pose(playback, moment))
        };
        (-(self.lead_in as i64)..0).step_by(stride).try_for_each(|frame| play(playback, frame))?;
        playback.play_to(first)?;
        playback.progress = ProgressBar::hidden();
        let progress = bar_of(self.frames, "frames");
        progress.tick();
        (0..self.frames as i64).try_for_each(|frame| play(playback, frame).map(|()| progress.inc(1)))
    }
}
