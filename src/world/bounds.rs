//! Boxes along the world's axes.

use glam::{DVec3, Vec3Swizzles};

/// A box, and the speed of what it holds.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
    pub speed: f64,
}

impl Bounds {
    pub const NOTHING: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY, speed: 0.0 };

    pub fn around(centre: DVec3, half_width: DVec3, speed: f64) -> Self {
        Self { min: centre - half_width, max: centre + half_width, speed }
    }

    pub fn of_points(points: impl IntoIterator<Item = DVec3>) -> Self {
        Self::of_all(points.into_iter().map(|point| Self { min: point, max: point, speed: 0.0 }))
    }

    pub fn of_all(all: impl Iterator<Item = Self>) -> Self {
        all.fold(Self::NOTHING, Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max), speed: self.speed.max(other.speed) }
    }

    pub fn half_area(self) -> f64 {
        let size = self.max - self.min;
        size.dot(size.yzx())
    }

    pub fn centre(self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    pub fn scaled(self, by: f64) -> Self {
        Self { min: self.min * by, max: self.max * by, speed: self.speed * by }
    }

    pub fn widened(self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by, ..self }
    }

    pub fn meets(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn holds(self, point: DVec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }
}
