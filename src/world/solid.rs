//! A mesh, placed in the world.

use std::collections::HashSet;

use glam::{DMat3, DQuat, DVec3, Quat, Vec3};

use super::bounds::Bounds;
use super::moving::{Moves, Moving};
use super::point::{check_point, check_velocity, travel_in};
use crate::{Error, Mesh, Point, Result, limits};

/// A placed [`Mesh`] that fish steer round and never pass through: a wreck, a rock, a net, the glass of a tank.
///
/// A vertex is scaled, then rotated, then moved to the position. Give it velocities, or set it anew wherever the game
/// has put it: either way its motion is swept, and fish foresee it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solid {
    /// Its shape.
    pub mesh: Mesh,
    /// Where the mesh's origin is, in metres.
    pub position: DVec3,
    /// Any quaternion but zero; none by default.
    pub rotation: Quat,
    /// Metres for each unit of the mesh, along its own axes; 1 by default. Below zero it mirrors.
    pub scale: Vec3,
    /// Metres a second. It moves on by itself with each step.
    pub velocity: Vec3,
    /// Radians a second about the world's axes, through its position. It turns on by itself with each step.
    pub angular_velocity: Vec3,
    /// Whether it hides threats and predators from the fish on its other side. With `None` it does, unless a school
    /// lives inside it, or the threat lies within it as a boat's does.
    pub opaque: Option<bool>,
}

impl Solid {
    /// A mesh with its origin at a point.
    pub fn new(mesh: &Mesh, position: impl Into<Point>) -> Self {
        let (mesh, position) = (mesh.clone(), position.into().0);
        let (velocity, angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
        Self { mesh, position, rotation: Quat::IDENTITY, scale: Vec3::ONE, velocity, angular_velocity, opaque: None }
    }

    /// Sets [`rotation`](Self::rotation), from a `Quat` or from its x, y, z and w.
    #[must_use]
    pub fn with_rotation(self, rotation: impl Into<[f32; 4]>) -> Self {
        Self { rotation: Quat::from_array(rotation.into()), ..self }
    }

    /// Sets [`scale`](Self::scale).
    #[must_use]
    pub fn with_scale(self, scale: impl Into<Vec3>) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// Sets [`velocity`](Self::velocity).
    #[must_use]
    pub fn with_velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Sets [`angular_velocity`](Self::angular_velocity).
    #[must_use]
    pub fn with_angular_velocity(self, angular_velocity: impl Into<Vec3>) -> Self {
        Self { angular_velocity: angular_velocity.into(), ..self }
    }

    /// Sets [`opaque`](Self::opaque).
    #[must_use]
    pub fn with_opaque(self, opaque: bool) -> Self {
        Self { opaque: Some(opaque), ..self }
    }

    pub(crate) fn validated(self) -> Result<Self> {
        check_point("position", self.position)?;
        if !self.turn().is_finite() {
            return Err(Error::invalid("rotation", self.rotation, "use a finite quaternion that is not zero"));
        }
        let (bounds, scale) = (self.mesh.bounds(), self.scale.as_dvec3());
        let size = ((bounds.max - bounds.min) * scale).abs().max_element();
        let is_flattened = scale.abs().min_element() <= 1e-6 * scale.abs().max_element();
        if !scale.is_finite() || is_flattened || !(0.001..=limits::SIZE.into()).contains(&size) {
            let fix = format!(
                "it makes the mesh {size:.3} m long; use one that is zero along no axis, for 0.001 to {} m",
                limits::SIZE
            );
            return Err(Error::invalid("scale", self.scale, fix));
        }
        check_point("position", self.centre())?;
        check_velocity("velocity", self.velocity, limits::SPEED)?;
        if !self.angular_velocity.abs().cmple(Vec3::splat(limits::SPIN)).all() {
            let fix = format!("use at most {} radians a second about each axis", limits::SPIN);
            return Err(Error::invalid("angular_velocity", self.angular_velocity, fix));
        }
        Ok(self)
    }

    pub(crate) fn turn(&self) -> DQuat {
        self.rotation.as_dquat().normalize()
    }

    /// The centre of its mesh's box, in the world.
    pub(crate) fn centre(&self) -> DVec3 {
        self.position + self.turn() * (self.mesh.bounds().centre() * self.scale.as_dvec3())
    }

    /// The metres in one of the mesh's own units, along each of its axes.
    pub(crate) fn unit(&self) -> DVec3 {
        self.scale.as_dvec3() * self.mesh.unit()
    }
}

impl Moves for Solid {
    fn after(&self, seconds: f64) -> Self {
        let turn = self.angular_velocity.as_dvec3() * seconds;
        let turned = || (DQuat::from_scaled_axis(turn) * self.turn()).as_quat();
        let rotation = if turn == DVec3::ZERO { self.rotation } else { turned() };
        Self { position: self.position + travel_in(seconds, self.velocity), rotation, ..self.clone() }
    }

    fn bounds(&self) -> Bounds {
        let own = self.mesh.bounds();
        let half_width =
            DMat3::from_quat(self.turn()).abs() * ((own.max - own.min) / 2.0 * self.scale.as_dvec3()).abs();
        Bounds::around(self.centre(), half_width, self.velocity.abs().max_element().into())
    }
}

impl Moving<Solid> {
    pub fn of_solids(solids: &[Solid]) -> Result<Self> {
        let solids = Self::new("solids", limits::SOLIDS, solids.iter().cloned().map(Solid::validated))?;
        let triangles: usize = meshes_of(&solids.set).iter().map(|mesh| mesh.triangles().len()).sum();
        if triangles > limits::TRIANGLES as usize {
            let fix = format!("use at most {} in all; clones of one mesh count once", limits::TRIANGLES);
            return Err(Error::invalid("solids", format!("made of {triangles} triangles"), fix));
        }
        Ok(solids)
    }
}

/// Each mesh once, in the order of first use.
pub fn meshes_of<'a>(solids: impl IntoIterator<Item = &'a Solid>) -> Vec<&'a Mesh> {
    let mut seen = HashSet::new();
    solids.into_iter().map(|solid| &solid.mesh).filter(|mesh| seen.insert(mesh.address())).collect()
}
