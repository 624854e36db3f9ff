//! What directs a school: a path, the groups that it is in, and a force and data of the game's own.

use std::borrow::Cow;

use bevy::prelude::*;

use crate::Sea;
use crate::complaint::Complaint;

/// Beside a [`School`](crate::School): the curve that it swims along, in world coordinates.
#[derive(Component, Clone, Debug, PartialEq, Deref, DerefMut)]
pub struct SwimPath(pub shoaling::Path);

impl SwimPath {
    /// An open path through these points, from which fish may stray by `radius` metres.
    pub fn new(points: impl IntoIterator<Item = Vec3>, radius: f32) -> Self {
        Self(shoaling::Path::new(points.into_iter().map(|point| point.to_array()), radius))
    }

    /// Whether its last point leads back to its first.
    #[must_use]
    pub fn with_loop(self, is_loop: bool) -> Self {
        Self(self.0.with_loop(is_loop))
    }

    /// The seconds to its end, or for each lap.
    #[must_use]
    pub fn with_duration(self, seconds: f32) -> Self {
        Self(self.0.with_duration(seconds))
    }
}

/// Beside a [`School`](crate::School): the groups that it is in, a bit for each. Without it, it is in the first.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Groups(pub u32);

/// Beside a [`Threat`](crate::Threat) or a predator's [`School`](crate::School): the [`Groups`] that it acts on.
/// Without it, it acts on all.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Affects(pub u32);

/// Beside a [`School`](crate::School): a word for each of its fish, by id. Fish past its end have zero.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Deref, DerefMut)]
pub struct FishData(pub Vec<u32>);

/// A force of your own, as [`set_force`](shoaling::Simulation::set_force) takes it. Changing only its uniforms compiles
/// nothing.
#[derive(Resource, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Force {
    /// Its text, which declares `fn force(fish: ForceInput) -> vec3f`.
    pub wgsl: Cow<'static, str>,
    /// What it sees as `fish.uniforms`.
    pub uniforms: Vec<[f32; 4]>,
}

impl Force {
    /// A force with no uniforms.
    pub fn new(wgsl: impl Into<Cow<'static, str>>) -> Self {
        Self { wgsl: wgsl.into(), uniforms: Vec::new() }
    }

    /// Sets [`uniforms`](Self::uniforms).
    #[must_use]
    pub fn with_uniforms(self, uniforms: impl Into<Vec<[f32; 4]>>) -> Self {
        Self { uniforms: uniforms.into(), ..self }
    }
}

pub fn sync_force(
    force: Option<Res<Force>>,
    mut sea: ResMut<Sea>,
    mut compiled: Local<Option<String>>,
    mut complaint: Local<Complaint>,
) {
    let wgsl = force.as_ref().map(|force| &*force.wgsl);
    if wgsl != compiled.as_deref() {
        *compiled = wgsl.map(String::from);
        Complaint::default().check("the force", sea.simulation.set_force(wgsl));
    }
    if let Some(force) = force.filter(Res::is_changed) {
        complaint.check("the force's block of uniforms", sea.simulation.set_force_uniforms(&force.uniforms));
    }
}
