//! The postures that a model is written in, one prototype for each, and which of them a fish takes.
//!
//! An instance cannot be deformed, and Blender drops an instancer's primvars. But every program honours `protoIndices`.

use std::f32::consts::TAU;

use crate::Pose;
use crate::render::posing::Posture;

/// A model's vertices times its postures are kept to this, as far as [`FEWEST_PHASES`] allows.
const MOST_VERTICES: usize = 1 << 19;
const FEWEST_PHASES: usize = 8;
const WAVE_PHASES: usize = 16;
/// A clip gives up frames for bends, as long as it keeps so many.
const SMOOTH_PHASES: usize = 64;
/// The finest that fits is taken. Each starts with a straight body.
const BENDS: [&[f32]; 3] = [&[0.0, -0.12, 0.12, -0.32, 0.32, -0.6, 0.6], &[0.0, -0.3, 0.3], &[0.0]];
const MOST_POSTURES: usize = 256;

pub struct Repertoire {
    phases: usize,
    /// The tail's swings above zero. With any, a glide comes before their phases. A clip has none.
    swings: usize,
    sway: f32,
    bends: &'static [f32],
}

impl Repertoire {
    pub fn new(vertices: usize, clip_frames: Option<usize>, sway: f32) -> Self {
        let room = (MOST_VERTICES / vertices.max(1)).clamp(FEWEST_PHASES, MOST_POSTURES);
        let with_bends = Some(room / BENDS[1].len()).filter(|phases| *phases >= SMOOTH_PHASES);
        let phases = clip_frames.unwrap_or(WAVE_PHASES).min(with_bends.unwrap_or(room));
        let swings = if clip_frames.is_some() { 0 } else { 1 + usize::from(room > 2 * phases) };
        let mut choices = BENDS.into_iter().map(|bends| Self { phases, swings, sway, bends });
        choices.find(|choice| choice.count() <= room).unwrap_or(Self { phases, swings, sway, bends: BENDS[2] })
    }

    fn beats(&self) -> usize {
        if self.swings == 0 { self.phases } else { 1 + self.swings * self.phases }
    }

    pub fn count(&self) -> usize {
        self.bends.len() * self.beats()
    }

    /// The first is the model as it is, or its clip's first frame.
    pub fn posture(&self, index: usize) -> Posture {
        let (beat, bend) = (index % self.beats(), self.bends[index / self.beats()]);
        let (phase, stroke) = match self.swings {
            0 => (beat, 1.0),
            _ => (beat.saturating_sub(1) % self.phases, beat.div_ceil(self.phases) as f32 / self.swings as f32),
        };
        Posture { tail_phase: TAU * phase as f32 / self.phases as f32, swing: stroke * self.sway, bend }
    }

    pub fn nearest(&self, pose: &Pose) -> usize {
        let phase = (pose.tail_phase / TAU * self.phases as f32).round() as usize % self.phases;
        let beat = match (self.swings, (pose.stroke * self.swings as f32).round() as usize) {
            (0, _) => phase,
            (_, 0) => 0,
            (swings, swing) => 1 + (swing.min(swings) - 1) * self.phases + phase,
        };
        let bend = (0..self.bends.len()).min_by_key(|bend| (self.bends[*bend] - pose.bend).abs().to_bits());
        bend.unwrap_or(0) * self.beats() + beat
    }
}
