//! A model's own movement, sampled as frames that stay in one place.

use std::sync::Arc;

use glam::{Mat3, Quat, Vec3};

use crate::{Error, Result};

const FRAMES_A_SECOND: f32 = 30.0;
const FRAMES: [usize; 2] = [32, 240];
/// A large model gets fewer frames, down to [`FEWEST_FRAMES`], to keep its vertices times its frames within this.
const USUAL_SAMPLES: usize = 1 << 22;
const FEWEST_FRAMES: usize = 16;
const MOST_VERTICES: usize = 1 << 20;
/// A clip that strays by more than this share of the model's radius, or turns it by more than these radians, is a
/// journey and not a stroke.
const JOURNEY: (f32, f32) = (0.75, 0.8);

/// All of a model's vertices at one moment.
#[derive(Clone)]
pub struct Frame {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
}

#[derive(Clone)]
pub struct Clip {
    pub name: String,
    pub seconds: f32,
    frame_at: Arc<dyn Fn(f32) -> Result<Frame, String> + Send + Sync>,
}

impl Clip {
    pub fn new(
        name: String,
        seconds: f32,
        frame_at: impl Fn(f32) -> Result<Frame, String> + Send + Sync + 'static,
    ) -> Self {
        Self { name, seconds, frame_at: Arc::new(frame_at) }
    }

    /// Frames at even times, of which the first follows the last. The simulation moves and turns each fish, so the
    /// clip's own travel is taken out.
    pub fn frames(&self, vertices: usize) -> Result<Vec<Frame>> {
        let refuse = |cause: &str| {
            Error::invalid(
                "clip",
                format_args!("{:.80?}", self.name),
                format!("{cause}: choose another, or \"\" for none"),
            )
        };
        if vertices > MOST_VERTICES {
            return Err(refuse(&format!("it moves {vertices} vertices, and the limit is {MOST_VERTICES}")));
        }
        let count = ((self.seconds * FRAMES_A_SECOND).round() as usize).clamp(FRAMES[0], FRAMES[1]);
        let count = count.min(USUAL_SAMPLES / vertices).max(FEWEST_FRAMES);
        let frames = (0..=count).map(|index| (self.frame_at)(self.seconds * index as f32 / count as f32));
        let mut frames = frames.collect::<Result<Vec<_>, _>>().map_err(|cause| refuse(&cause))?;
        let drift = frames.pop().map_or(Vec3::ZERO, |end| end.centre() - frames[0].centre());
        for (index, frame) in frames.iter_mut().enumerate() {
            frame.carry(Quat::IDENTITY, drift * (index as f32 / count as f32), Vec3::ZERO);
        }
        end_journey(&mut frames);
        if !frames.iter().flat_map(|frame| &frame.positions).all(|position| position.is_finite()) {
            return Err(refuse("it has numbers that are not finite"));
        }
        Ok(frames)
    }
}

impl Frame {
    fn centre(&self) -> Vec3 {
        (self.positions.iter().map(|position| position.as_dvec3()).sum::<glam::DVec3>() / self.positions.len() as f64)
            .as_vec3()
    }

    /// Takes `from` to `to`, and turns about it.
    fn carry(&mut self, turn: Quat, from: Vec3, to: Vec3) {
        self.positions.iter_mut().for_each(|position| *position = turn * (*position - from) + to);
        self.normals.iter_mut().for_each(|normal| *normal = turn * *normal);
    }

    /// The turn that best lays `first` on this one, found from a guess (Müller and others 2016).
    fn turn_from(&self, first: &Self, guess: Quat) -> Quat {
        let (centre, first_centre) = (self.centre(), first.centre());
        let products = self.positions.iter().zip(&first.positions).map(|(now, then)| {
            let (now, then) = (now - centre, then - first_centre);
            Mat3::from_cols(now * then.x, now * then.y, now * then.z)
        });
        let covariance: Mat3 = products.sum();
        // A long thin body settles its roll slowly, and a turn costs next to nothing.
        (0..1000).fold(guess, |turn, _| {
            let pairs = [0, 1, 2].map(|axis| (turn * Vec3::AXES[axis], covariance.col(axis)));
            let torque: Vec3 = pairs.iter().map(|(axis, pull)| axis.cross(*pull)).sum();
            let stiffness: f32 = pairs.iter().map(|(axis, pull)| axis.dot(*pull)).sum();
            (Quat::from_scaled_axis(torque / stiffness.abs().max(f32::MIN_POSITIVE)) * turn).normalize()
        })
    }
}

/// Holds an animal that swims round in its clip where it began. One that only sways is left as it was drawn.
fn end_journey(frames: &mut [Frame]) {
    let (first, start) = (&frames[0], frames[0].centre());
    let radius = first.positions.iter().map(|position| position.distance(start)).fold(0.0, f32::max);
    let places = Vec::from_iter(frames.iter().scan(Quat::IDENTITY, |turn, frame| {
        *turn = frame.turn_from(first, *turn);
        Some((*turn, frame.centre()))
    }));
    let is_far = |(turn, centre): &(Quat, Vec3)| {
        centre.distance(start) > JOURNEY.0 * radius || turn.angle_between(Quat::IDENTITY) > JOURNEY.1
    };
    if places.iter().any(is_far) {
        frames.iter_mut().zip(places).for_each(|(frame, (turn, centre))| frame.carry(turn.inverse(), centre, start));
    }
}
