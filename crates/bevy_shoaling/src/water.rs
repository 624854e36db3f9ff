//! The water's level, and its flows.

use bevy::prelude::*;
use shoaling::{Heightfield, limits};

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

impl Flow {
    /// A grid of `[columns, rows, layers]` velocities, `cell_size` metres apart, with the first at its entity.
    ///
    /// # Errors
    /// Those of [`shoaling::Flow::new`].
    pub fn new(size: [u32; 3], cell_size: f64, velocities: &[Vec3]) -> shoaling::Result<Self> {
        shoaling::Flow::new(size, cell_size, &Vec::from_iter(velocities.iter().map(Vec3::to_array))).map(Self)
    }
}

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
    let (mut accepted, mut samples, mut outcome) = (Vec::new(), 0, Ok(()));
    for (entity, flow, place) in flows.iter().sort::<Entity>() {
        let origin = flow.0.origin() + shoaling::glam::DVec3::from(place.translation().as_dvec3().to_array());
        let with_it = samples + flow.0.size().iter().product::<u32>();
        match flow.0.clone().with_origin(origin) {
            Ok(flow) if accepted.len() < limits::FLOWS as usize && with_it <= limits::FLOW_SAMPLES => {
                accepted.push(flow);
                samples = with_it;
            }
            Ok(_) => outcome = Err(format!("{entity} is past `limits::FLOWS` or `limits::FLOW_SAMPLES`")),
            Err(error) => outcome = Err(format!("{entity}: {error}")),
        }
    }
    complaint.check("a flow", sea.simulation.set_flows(&accepted).map_err(|error| error.to_string()).and(outcome));
}
