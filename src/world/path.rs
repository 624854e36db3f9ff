//! A route for a school, and the curve through its points.

use glam::DVec3;

use super::point::check_point;
use crate::error::check;
use crate::{Error, Point, Result, limits};

/// The curve is cut into pieces of one length: so many for its shortest span, and within these bounds.
const PIECES_A_SPAN: f64 = 8.0;
const PIECES: (f64, f64) = (16.0, 4096.0);
/// Its length is measured along this many chords a span.
const CHORDS: u32 = 16;

/// A smooth curve for a [`School`](crate::School) to swim along, in place of its home circle and its depth band.
///
/// Its fish still flock, dodge and flee. Each knows how far it has come, so the curve may cross or retrace itself. At
/// the end of an open path they roam within its radius.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// The points that the curve passes through, in metres: from one to [`limits::PATH_POINTS`] of them, each within
    /// [`limits::HOME_RADIUS`] of the school's home.
    pub points: Vec<DVec3>,
    /// How far from the curve fish may stray, in metres. A school that is too large for it swells beyond.
    pub radius: f32,
    /// Whether the end joins the start.
    pub is_loop: bool,
    /// The seconds in which to reach the end, or to swim each lap, from when the path or this is set. Fish keep time as
    /// far as their slowest and top speeds allow. With none, they cruise.
    pub duration: Option<f32>,
}

impl Path {
    /// An open path, to be swum at cruising speed.
    pub fn new<P: Into<Point>>(points: impl IntoIterator<Item = P>, radius: f32) -> Self {
        let points = points.into_iter().map(|point| point.into().0).collect();
        Self { points, radius, is_loop: false, duration: None }
    }

    /// Sets [`is_loop`](Self::is_loop).
    #[must_use]
    pub fn with_loop(self, is_loop: bool) -> Self {
        Self { is_loop, ..self }
    }

    /// Sets [`duration`](Self::duration).
    #[must_use]
    pub fn with_duration(self, seconds: f32) -> Self {
        Self { duration: Some(seconds), ..self }
    }

    /// Fields are named as a scene's keys are.
    pub(crate) fn validate(&self, home: DVec3) -> Result<()> {
        if !(1..=limits::PATH_POINTS as usize).contains(&self.points.len()) {
            let fix = format!("give from 1 to {} points", limits::PATH_POINTS);
            return Err(Error::invalid("path", format!("{} points long", self.points.len()), fix));
        }
        for point in &self.points {
            check_point("path", *point)?;
            if (*point - home).with_y(0.0).length() > limits::HOME_RADIUS.into() {
                let fix = format!("keep every point within {} m of `home`", limits::HOME_RADIUS);
                return Err(Error::invalid("path", format!("through {point}"), fix));
            }
        }
        check("path_radius", self.radius, 0.01..=1000.0)?;
        self.duration.map_or(Ok(()), |seconds| check("path_duration", seconds, 0.1..=1e6))
    }

    /// The points less any that repeats the one before. A loop ends with its first again.
    fn knots(&self) -> Vec<DVec3> {
        let mut knots = self.points.clone();
        knots.extend(self.points.first().filter(|_| self.is_loop));
        knots.dedup_by(|next, last| next.distance(*last) < 1e-3);
        knots
    }

    fn spans(&self) -> Vec<f64> {
        self.knots().windows(2).map(|pair| pair[0].distance(pair[1])).collect()
    }

    /// The farthest that the curve can bulge from the lines between its points, in metres.
    pub(crate) fn bulge(&self) -> f64 {
        0.25 * self.spans().into_iter().fold(0.0, f64::max)
    }

    pub(crate) fn pieces(&self) -> u32 {
        let spans = self.spans();
        let shortest = spans.iter().copied().fold(f64::INFINITY, f64::min);
        (PIECES_A_SPAN * spans.iter().sum::<f64>() / shortest).clamp(PIECES.0, PIECES.1) as u32
    }

    /// The ends of its pieces, and the length of each. It is a centripetal Catmull-Rom spline, which neither loops nor
    /// overshoots where the points are unevenly spaced.
    pub(crate) fn curve(&self) -> (Vec<DVec3>, f64) {
        let knots = self.knots();
        let last = knots.len() - 1;
        let mut chords = vec![(knots[0], 0.0)];
        for (span, ends) in knots.windows(2).enumerate() {
            // An open curve goes straight on at its ends.
            let beyond = |inner: Option<&DVec3>, joined: usize, straight_on| {
                inner.copied().unwrap_or(if self.is_loop { knots[joined] } else { straight_on })
            };
            let before = beyond(knots[..span].last(), last - 1, 2.0 * ends[0] - ends[1]);
            let after = beyond(knots.get(span + 2), 1, 2.0 * ends[1] - ends[0]);
            for chord in 1..=CHORDS {
                let point = spline([before, ends[0], ends[1], after], f64::from(chord) / f64::from(CHORDS));
                let (previous, length) = chords[chords.len() - 1];
                chords.push((point, length + point.distance(previous)));
            }
        }
        let piece = chords[chords.len() - 1].1 / f64::from(self.pieces());
        let ends = (0..=self.pieces()).map(|index| {
            let along = piece * f64::from(index);
            let next = chords.partition_point(|(_, length)| *length < along).min(chords.len() - 1);
            let ((from, start), (to, end)) = (chords[next.saturating_sub(1)], chords[next]);
            from.lerp(to, (along - start) / (end - start).max(1e-12))
        });
        (ends.collect(), piece)
    }
}

/// A point between the middle two of four, by Barry and Goldman's pyramid.
fn spline(points: [DVec3; 4], share: f64) -> DVec3 {
    let [before, span, after] = [0, 1, 2].map(|index| points[index].distance(points[index + 1]).sqrt());
    let (times, time) = ([-before, 0.0, span, span + after], share * span);
    let mut points = points;
    for (count, first, width) in [(3, 0, 1), (2, 0, 2), (1, 1, 1)] {
        for index in 0..count {
            let (start, end) = (times[first + index], times[first + index + width]);
            points[index] = points[index].lerp(points[index + 1], (time - start) / (end - start));
        }
    }
    points[0]
}
