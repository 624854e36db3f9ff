//! Meshes that fish do not pass through, which are gathered afresh each frame.

use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use shoaling::limits;

use crate::Sea;
use crate::complaint::Complaint;

/// A mesh that fish steer round and never pass through. It moves, turns and scales with its entity, and is not drawn.
///
/// The asset must be kept in the main world, as it is by default. A solid that is refused, or whose mesh has not
/// loaded, is left out.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct Solid {
    /// Its triangles.
    pub mesh: Handle<Mesh>,
    /// Whether it hides threats and predators: see [`shoaling::Solid::opaque`].
    pub opaque: Option<bool>,
}

impl Solid {
    /// A solid with the shape of this mesh.
    pub fn new(mesh: Handle<Mesh>) -> Self {
        Self { mesh, opaque: None }
    }

    /// Sets [`opaque`](Self::opaque).
    #[must_use]
    pub fn with_opaque(self, opaque: bool) -> Self {
        Self { opaque: Some(opaque), ..self }
    }
}

/// Beside a [`School`](crate::School): the entity of the [`Solid`] that it lives in. It spawns once that is ready.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inside(pub Entity);

/// What became of the solids in this frame.
#[derive(Resource, Default)]
pub struct Placed {
    /// Their indices in the simulation.
    pub indices: EntityHashMap<u32>,
    /// Some mesh has yet to load, so a school that spawned now might end up within it.
    pub is_loading: bool,
}

/// Each mesh as the simulation takes it, or why it does not.
type Baked = HashMap<AssetId<Mesh>, Result<shoaling::Mesh, String>>;

#[derive(Default)]
pub struct Memory {
    baked: Baked,
    complaints: EntityHashMap<Complaint>,
    complaint: Complaint,
}

fn bake(mesh: &Mesh) -> Result<shoaling::Mesh, String> {
    let triangles = mesh.triangles().map_err(|cause| cause.to_string())?;
    let corners = Vec::from_iter(triangles.flat_map(|triangle| triangle.vertices.map(|corner| corner.to_array())));
    let indices = Vec::from_iter(0..corners.len() as u32);
    shoaling::Mesh::new(&corners, indices.as_chunks().0).map_err(|cause| cause.to_string())
}

fn place(mesh: &shoaling::Mesh, transform: &GlobalTransform, opaque: Option<bool>) -> shoaling::Solid {
    let (scale, rotation, position) = transform.to_scale_rotation_translation();
    let mut solid = shoaling::Solid::new(mesh, position.to_array());
    solid.opaque = opaque;
    solid.with_rotation(rotation.to_array()).with_scale(scale.to_array())
}

pub fn sync(
    solids: Query<(Entity, &Solid, &GlobalTransform)>,
    (meshes, server, mut changes): (Res<Assets<Mesh>>, Res<AssetServer>, MessageReader<AssetEvent<Mesh>>),
    (mut sea, mut placed): (ResMut<Sea>, ResMut<Placed>),
    mut memory: Local<Memory>,
) {
    let Memory { baked, complaints, complaint } = &mut *memory;
    complaints.retain(|entity, _| solids.contains(*entity));
    let mut known = std::mem::take(baked);
    for change in changes.read() {
        if let AssetEvent::Modified { id } = change {
            known.remove(id);
        }
    }

    let (mut accepted, mut is_loading) = (Vec::new(), false);
    for (entity, Solid { mesh: handle, opaque }, transform) in &solids {
        let Some(mesh) = meshes.get(handle) else {
            is_loading |= server.load_state(handle).is_loading();
            continue;
        };
        let mesh = baked.entry(handle.id()).or_insert_with(|| known.remove(&handle.id()).unwrap_or_else(|| bake(mesh)));
        // One bad solid has its whole list refused, so each is first tried alone.
        let attempt =
            mesh.as_ref().map_err(String::clone).map(|mesh| place(mesh, transform, *opaque)).and_then(|solid| {
                sea.simulation
                    .set_solids(std::slice::from_ref(&solid))
                    .map(|()| (entity, solid))
                    .map_err(|cause| cause.to_string())
            });
        accepted.extend(complaints.entry(entity).or_default().check(format_args!("the solid of {entity}"), attempt));
    }

    accepted.sort_by_key(|(entity, _)| *entity);
    let (entities, mut solids): (Vec<_>, Vec<_>) = accepted.into_iter().unzip();
    if complaint.check("the list of solids", sea.simulation.set_solids(&solids)).is_none() {
        solids.truncate(limits::SOLIDS as usize);
        while sea.simulation.set_solids(&solids).is_err() {
            solids.truncate(solids.len() / 2);
        }
    }
    let indices = entities.into_iter().zip(0..solids.len() as u32).collect();
    if (&indices, is_loading) != (&placed.indices, placed.is_loading) {
        *placed = Placed { indices, is_loading };
    }
}
