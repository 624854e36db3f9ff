//! The ground under the water.

use bevy::prelude::*;
use shoaling::Heightfield;

use crate::Sea;

/// The ground that fish stay above. It is not drawn. If a change is refused, the floor stays as it was.
#[derive(Resource, Clone, Debug)]
pub enum Floor {
    /// An endless flat bed at this height, in metres. The default is at −30.
    Flat(f32),
    /// A grid of heights, uploaded whole at each change. To change a part, use
    /// [`update_heightfield`](shoaling::Simulation::update_heightfield) on [`Sea::simulation_mut`].
    Heightfield(Heightfield),
}

impl Default for Floor {
    fn default() -> Self {
        Self::Flat(-30.0)
    }
}

pub fn sync(floor: Res<Floor>, mut sea: ResMut<Sea>) {
    let attempt = match &*floor {
        Floor::Flat(height) => sea.simulation.set_floor(*height),
        Floor::Heightfield(field) => sea.simulation.set_heightfield(field.clone()),
    };
    if let Err(error) = attempt {
        error!("the floor was refused: {error}");
    }
}
