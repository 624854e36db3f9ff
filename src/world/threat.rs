//! Threats and obstacles: capsules that the host places and moves.

use glam::{DVec3, Vec3};

use crate::error::check;
use crate::world::point::{check_point, check_velocity};
use crate::{Error, Point, Result, limits};

const MAX_SIZE: f32 = 10_000.0;

/// Something that fish flee from or, with a negative strength, are drawn to.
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
}

impl Threat {
    /// A threat at a point.
    pub fn sphere(centre: impl Into<Point>, fear_radius: f32) -> Self {
        let centre = centre.into();
        Self::capsule(centre, centre, fear_radius)
    }

    /// A threat along a line, such as a boat.
    pub fn capsule(a: impl Into<Point>, b: impl Into<Point>, fear_radius: f32) -> Self {
        Self { a: a.into().0, b: b.into().0, fear_radius, velocity: Vec3::ZERO, strength: 1.0 }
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

    pub(crate) fn to_capsule(&self) -> Result<Capsule> {
        let Self { a, b, fear_radius: radius, velocity, strength } = *self;
        Capsule { a, b, radius, velocity, strength }.validated("fear_radius")
    }
}

/// A solid that fish swim around and never enter: a rock, a post, a hull.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// One end of its axis, in metres.
    pub a: DVec3,
    /// The other end. It equals `a` for a sphere.
    pub b: DVec3,
    /// Its radius, in metres.
    pub radius: f32,
    /// Metres a second. It moves on by itself with each step, and fish make way for it.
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
        Capsule { a, b, radius, velocity, strength: 0.0 }.validated("radius")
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
}

impl Capsule {
    pub fn validated(self, radius_field: &str) -> Result<Self> {
        check_point("a", self.a)?;
        check_point("b", self.b)?;
        if self.a.distance(self.b) > MAX_SIZE.into() {
            return Err(Error::invalid("b", self.b, format!("keep it within {MAX_SIZE} m of the other end")));
        }
        check(radius_field, self.radius, 0.001..=MAX_SIZE)?;
        check_velocity("velocity", self.velocity, limits::SPEED)?;
        check("strength", self.strength, -1000.0..=1000.0)?;
        Ok(self)
    }

    /// Where it is after so many seconds. One that leaves the world stops just outside it.
    pub fn after(self, seconds: f64) -> Self {
        let edge = DVec3::splat(4.0 * limits::WORLD);
        let travel = (self.velocity.as_dvec3() * seconds).clamp(-edge, edge);
        Self { a: self.a + travel, b: self.b + travel, ..self }
    }

    /// The distance from a point to its surface: negative inside.
    pub fn gap_to(&self, point: DVec3) -> f64 {
        let axis = self.b - self.a;
        let along = ((point - self.a).dot(axis) / axis.length_squared().max(1e-12)).clamp(0.0, 1.0);
        point.distance(self.a + axis * along) - f64::from(self.radius)
    }
}

/// Capsules as they were set, and how long they have been moving since.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Capsules {
    pub set: Vec<Capsule>,
    pub age: u64,
}

impl Capsules {
    pub fn new(field: &str, most: u32, capsules: impl ExactSizeIterator<Item = Result<Capsule>>) -> Result<Self> {
        if capsules.len() > most as usize {
            return Err(Error::invalid(field, format!("{} long", capsules.len()), format!("set at most {most}")));
        }
        let numbered = capsules.enumerate().map(|(index, capsule)| {
            capsule.map_err(|error| match error {
                Error::Invalid { field: inner, value, fix } => {
                    Error::invalid(format!("{field}[{index}].{inner}"), value, fix)
                }
                other => other,
            })
        });
        Ok(Self { set: numbered.collect::<Result<_>>()?, age: 0 })
    }

    pub fn now(&self, step_rate: f64) -> impl Iterator<Item = Capsule> {
        self.set.iter().map(move |capsule| capsule.after(self.age as f64 / step_rate))
    }
}
