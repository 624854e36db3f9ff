//! Threats and obstacles: capsules that the host places and moves.

use glam::{DVec3, Vec3};

use super::bounds::Bounds;
use super::moving::Moves;
use super::point::{check_point, check_velocity, travel_in};
use crate::error::check;
use crate::{Error, Point, Result, limits};

/// A refuge is felt within this many of its own radii.
const REFUGE_REACH: f32 = 6.0;

/// Something that fish flee from or, with a negative strength, are drawn to: a lure or a refuge.
///
/// The ground and [opaque](crate::Solid::opaque) solids hide a threat. A lure or a refuge is felt through them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Threat {
    /// One end, in metres.
    pub a: DVec3,
    /// The other end. It equals `a` for a sphere.
    pub b: DVec3,
    /// How far from the line between its ends it is felt, in metres.
    pub fear_radius: f32,
    /// Metres a second. It moves on by itself with each step, and is felt all along its path.
    pub velocity: Vec3,
    /// Multiplies each species' fear; 1 by default. Below zero it is a lure, and multiplies their appetite.
    pub strength: f32,
    /// The [groups](crate::School::groups) of schools that feel it, a bit for each: all by default.
    pub affects: u32,
    /// Above zero, a lure is a refuge of this radius, in metres. Only frightened fish are drawn to it, and no fish is
    /// eaten within it.
    pub shelter: f32,
}

impl Threat {
    /// A threat at a point.
    pub fn sphere(centre: impl Into<Point>, fear_radius: f32) -> Self {
        let centre = centre.into();
        Self::capsule(centre, centre, fear_radius)
    }

    /// A threat along a line, such as a boat.
    pub fn capsule(a: impl Into<Point>, b: impl Into<Point>, fear_radius: f32) -> Self {
        let (a, b) = (a.into().0, b.into().0);
        Self { a, b, fear_radius, velocity: Vec3::ZERO, strength: 1.0, affects: u32::MAX, shelter: 0.0 }
    }

    /// A ball that frightened fish hide in. They make for it from six times its radius: see
    /// [`fear_radius`](Self::fear_radius).
    pub fn refuge(centre: impl Into<Point>, radius: f32) -> Self {
        Self { strength: -1.0, shelter: radius, ..Self::sphere(centre, (REFUGE_REACH * radius).min(limits::SIZE)) }
    }

    /// Sets [`velocity`](Self::velocity).
    #[must_use]
    pub fn with_velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Sets [`strength`](Self::strength).
    #[must_use]
    pub fn with_strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    /// Sets [`affects`](Self::affects).
    #[must_use]
    pub fn with_affects(self, affects: u32) -> Self {
        Self { affects, ..self }
    }

    pub(crate) fn to_capsule(&self) -> Result<Capsule> {
        let Self { a, b, fear_radius: radius, velocity, strength, affects, shelter } = *self;
        Capsule { a, b, radius, velocity, strength, affects, shelter }.validated("fear_radius")
    }
}

/// A solid that fish swim around and never enter: a rock, a post, a hull.
///
/// Give it a velocity, or set it anew wherever the game has put it: either way its motion is swept, and fish foresee
/// it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// One end of its axis, in metres.
    pub a: DVec3,
    /// The other end. It equals `a` for a sphere.
    pub b: DVec3,
    /// Its radius, in metres.
    pub radius: f32,
    /// Metres a second. It moves on by itself with each step.
    pub velocity: Vec3,
}

impl Obstacle {
    /// A solid ball.
    pub fn sphere(centre: impl Into<Point>, radius: f32) -> Self {
        let centre = centre.into();
        Self::capsule(centre, centre, radius)
    }

    /// A solid rod with round ends.
    pub fn capsule(a: impl Into<Point>, b: impl Into<Point>, radius: f32) -> Self {
        Self { a: a.into().0, b: b.into().0, radius, velocity: Vec3::ZERO }
    }

    /// Sets [`velocity`](Self::velocity).
    #[must_use]
    pub fn with_velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    pub(crate) fn to_capsule(&self) -> Result<Capsule> {
        let Self { a, b, radius, velocity } = *self;
        Capsule { a, b, radius, velocity, strength: 0.0, affects: u32::MAX, shelter: 0.0 }.validated("radius")
    }
}

/// What threats and obstacles have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Capsule {
    pub a: DVec3,
    pub b: DVec3,
    pub radius: f32,
    pub velocity: Vec3,
    pub strength: f32,
    pub affects: u32,
    pub shelter: f32,
}

impl Capsule {
    pub fn validated(self, radius_field: &str) -> Result<Self> {
        check_point("a", self.a)?;
        check_point("b", self.b)?;
        if self.a.distance(self.b) > limits::SIZE.into() {
            return Err(Error::invalid("b", self.b, format!("keep it within {} m of the other end", limits::SIZE)));
        }
        check("shelter", self.shelter, 0.0..=limits::SIZE)?;
        check(radius_field, self.radius, 0.001..=limits::SIZE)?;
        check_velocity("velocity", self.velocity, limits::SPEED)?;
        check("strength", self.strength, -1000.0..=1000.0)?;
        if self.shelter > 0.0 && (self.strength >= 0.0 || self.shelter > self.radius) {
            let fix = format!("a refuge needs a `strength` below 0, and a `{radius_field}` that is at least this");
            return Err(Error::invalid("shelter", self.shelter, fix));
        }
        Ok(self)
    }
}

impl Moves for Capsule {
    fn after(&self, seconds: f64) -> Self {
        let travel = travel_in(seconds, self.velocity);
        Self { a: self.a + travel, b: self.b + travel, ..*self }
    }

    fn bounds(&self) -> Bounds {
        let half_width = (self.b - self.a).abs() / 2.0 + f64::from(self.radius);
        Bounds::around(self.a.midpoint(self.b), half_width, self.velocity.abs().max_element().into())
    }
}
