//! How an obstacle or a solid gets from one pose to another.

use glam::{DMat3, DQuat, DVec3};

use super::identity::Likeness;
use crate::Solid;
use crate::world::capsule::Capsule;
use crate::world::moving::Moves;

/// Changes smaller than this are rounding, in metres.
const UNMOVED: f64 = 1e-6;

pub struct Shift {
    /// Of its centre, in metres.
    pub travel: DVec3,
    /// The axis times the angle, the shorter way round.
    pub turn: DVec3,
    /// The ratio of the new size to the old, along each of its own axes.
    pub stretch: DVec3,
    /// Takes a point's offset from the old centre to its offset from the new.
    pub map: DMat3,
}

impl Shift {
    /// `axes` are the body's own, before it turns.
    fn new(travel: DVec3, turn: DQuat, axes: DQuat, stretch: DVec3) -> Self {
        let map = DMat3::from_quat(turn * axes) * DMat3::from_diagonal(stretch) * DMat3::from_quat(axes.inverse());
        let sine = turn.xyz() * turn.w.signum();
        Self { travel, turn: sine.normalize_or_zero() * 2.0 * sine.length().atan2(turn.w.abs()), stretch, map }
    }

    /// Whether it moves any point within so many metres of the centre.
    pub fn moves(&self, reach: f64) -> bool {
        self.travel.length() + reach * (self.turn.length() + (self.stretch - 1.0).length()) > UNMOVED
    }
}

/// An obstacle or a solid.
pub trait Body: Moves + Clone + PartialEq {
    fn likeness(&self) -> Likeness;
    /// How far its farthest point may be from its centre, in metres.
    fn reach(&self) -> f64;
    fn moves_by_itself(&self) -> bool;
    /// As though it kept its shape.
    fn shift_to(&self, later: &Self) -> Shift;
}

impl Body for Solid {
    fn likeness(&self) -> Likeness {
        self.into()
    }

    fn reach(&self) -> f64 {
        ((self.mesh.bounds().max - self.mesh.bounds().min) / 2.0 * self.scale.as_dvec3()).length()
    }

    fn moves_by_itself(&self) -> bool {
        self.velocity != glam::Vec3::ZERO || self.angular_velocity != glam::Vec3::ZERO
    }

    fn shift_to(&self, later: &Self) -> Shift {
        let before = Self { mesh: later.mesh.clone(), ..self.clone() };
        let stretch = later.scale.as_dvec3() / self.scale.as_dvec3();
        Shift::new(later.centre() - before.centre(), later.turn() * self.turn().inverse(), self.turn(), stretch)
    }
}

impl Body for Capsule {
    fn likeness(&self) -> Likeness {
        self.into()
    }

    fn reach(&self) -> f64 {
        self.a.distance(self.b) / 2.0 + f64::from(self.radius)
    }

    fn moves_by_itself(&self) -> bool {
        self.velocity != glam::Vec3::ZERO
    }

    fn shift_to(&self, later: &Self) -> Shift {
        let [old, new] = [self, later].map(|capsule| (capsule.b - capsule.a).try_normalize());
        let from = old.or(new).unwrap_or(DVec3::Y);
        let to = new.unwrap_or(from);
        let across = f64::from(later.radius) / f64::from(self.radius);
        Shift::new(
            later.a.midpoint(later.b) - self.a.midpoint(self.b),
            DQuat::from_rotation_arc(from, to),
            DQuat::from_rotation_arc(DVec3::Y, from),
            DVec3::new(across, later.reach() / self.reach(), across),
        )
    }
}
