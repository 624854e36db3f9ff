//! The water's level, and its flows.

use bevy::prelude::*;
use shoaling::Heightfield;

use crate::Sea;
use crate::complaint::Complaint;

/// Raises the water above each [`School`](crate::School)'s entity, for a river that slopes or for swell. It may be
/// changed in every frame, and is not drawn.
#[derive(Resource, Clone, Debug)]
pub struct Surface(pub Heightfield);

/// A grid of the water's velocity. Its entity's translation is added to its origin; rotation and scale are ignored.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
pub struct Flow(pub shoaling::Flow);

pub fn sync_surface(surface: Option<Res<Surface>>, mut sea: ResMut<Sea>, mut memory: Local<(bool, Complaint)>) {
    let was_there = std::mem::replace(&mut memory.0, surface.is_some());
    if surface.as_ref().map_or(was_there, Res::is_changed) {
        memory.1.check("the surface", sea.simulation.set_surface(surface.map(|surface| surface.0.clone())));
    }
}

pub fn sync_flows(
    flows: Query<(Entity, Ref<Flow>, Ref<GlobalTransform>)>,
    mut removed: RemovedComponents<Flow>,
    mut sea: ResMut<Sea>,
    mut complaint: Local<Complaint>,
) {
    if removed.read().count() == 0 && !flows.iter().any(|(_, flow, place)| flow.is_changed() || place.is_changed()) {
        return;
    }
    let placed = flows.iter().sort::<Entity>().map(|(_, flow, place)| {
        let origin = flow.0.origin() + shoaling::glam::DVec3::from(place.translation().as_dvec3().to_array());
        flow.0.clone().with_origin(origin)
    });
    let attempt = placed.collect::<shoaling::Result<Vec<_>>>().and_then(|flows| sea.simulation.set_flows(&flows));
    complaint.check("the list of flows", attempt);
}
