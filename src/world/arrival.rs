//! Where fish come back.

use glam::DVec3;

use crate::Point;

/// Where [revived](crate::Simulation::revive_fish) fish appear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrival {
    pub(crate) point: DVec3,
    pub(crate) is_an_eye: bool,
}

impl Arrival {
    /// Together round a point in open water.
    pub fn at(point: impl Into<Point>) -> Self {
        Self { point: point.into().0, is_an_eye: false }
    }

    /// In the school's own water, behind a wall from an eye. If there is no such place, as far from it as can be.
    pub fn out_of_sight_of(eye: impl Into<Point>) -> Self {
        Self { point: eye.into().0, is_an_eye: true }
    }
}
