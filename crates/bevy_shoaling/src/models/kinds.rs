//! The models that are in use: a look for each, and an entity for each of its pieces.

use std::collections::HashSet;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;
use bevy::render::batching::NoAutomaticBatching;
use shoaling::Species;

use super::component::FishModel;
use super::file::ModelFile;
use super::material::{Swim, Swimming};
use super::shape::{Shape, Stores};
use crate::School;
use crate::complaint::Complaint;

/// Models take the looks from this one on, before those that schools are likely to name.
const FIRST_LOOK: u32 = 16;

#[derive(Resource, Default)]
pub struct Models {
    pub(super) kinds: Vec<Kind>,
    complaint: Complaint,
}

pub struct Kind {
    model: FishModel,
    pub look: u32,
    /// Once its meshes or its file have loaded, unless they were refused.
    shape: Option<Option<Shape>>,
    /// For each piece, once its material has loaded.
    drawn: Vec<Option<Drawn>>,
}

struct Drawn {
    material: Handle<Swimming>,
    entity: Entity,
}

impl Models {
    pub fn look_of(&self, model: &FishModel) -> Option<u32> {
        self.kinds.iter().find(|kind| kind.model == *model).map(|kind| kind.look)
    }

    pub fn looks(&self) -> impl Iterator<Item = u32> {
        self.kinds.iter().map(|kind| kind.look)
    }
}

impl Kind {
    pub fn shape(&self) -> Option<&Shape> {
        self.shape.as_ref()?.as_ref()
    }

    /// The entity that stands for one of its shape's pieces.
    pub fn entity(&self, piece: usize) -> Option<Entity> {
        Some(self.drawn.get(piece)?.as_ref()?.entity)
    }

    fn undraw(&mut self, commands: &mut Commands) {
        self.drawn.drain(..).flatten().for_each(|drawn| commands.entity(drawn.entity).try_despawn());
    }
}

/// Gives each different model a look.
pub fn assign_looks(schools: Query<(&School, Option<&FishModel>)>, mut models: ResMut<Models>, mut commands: Commands) {
    let plain = schools.iter().filter(|(_, model)| model.is_none());
    let plain: HashSet<u32> = plain.map(|(school, _)| school.species.look).collect();
    let is_worn =
        |kind: &Kind| !plain.contains(&kind.look) && schools.iter().any(|(_, model)| model == Some(&kind.model));
    models.kinds.extract_if(.., |kind| !is_worn(kind)).for_each(|mut gone| gone.undraw(&mut commands));
    let mut outcome = Ok(());
    for model in schools.iter().filter_map(|(_, model)| model) {
        if models.look_of(model).is_none() {
            let is_free = |look: &u32| !plain.contains(look) && models.looks().all(|taken| taken != *look);
            match (FIRST_LOOK..Species::LOOKS).chain(0..FIRST_LOOK).find(is_free) {
                Some(look) => models.kinds.push(Kind { model: model.clone(), look, shape: None, drawn: Vec::new() }),
                None => outcome = Err(format!("all {} looks are taken", Species::LOOKS)),
            }
        }
    }
    models.complaint.check("a fish model", outcome);
}

type Changes<'w, 's> = (
    MessageReader<'w, 's, AssetEvent<Mesh>>,
    MessageReader<'w, 's, AssetEvent<ModelFile>>,
    MessageReader<'w, 's, AssetEvent<StandardMaterial>>,
);

/// Makes each model's meshes, materials and entities, and makes them again when what they came from changes.
pub fn build(
    mut models: ResMut<Models>,
    (mut stores, mut swimming): (Stores, ResMut<Assets<Swimming>>),
    (mut mesh_changes, mut file_changes, mut material_changes): Changes,
    mut commands: Commands,
) {
    let (mesh_changes, file_changes) = (Vec::from_iter(mesh_changes.read()), Vec::from_iter(file_changes.read()));
    let material_changes = Vec::from_iter(material_changes.read());
    for kind in &mut models.kinds {
        let is_changed = kind.model.file.iter().any(|file| file_changes.iter().any(|change| change.is_modified(file)))
            || kind.model.meshes().any(|mesh| mesh_changes.iter().any(|change| change.is_modified(mesh)));
        if is_changed || kind.shape.is_none() {
            kind.undraw(&mut commands);
            let shape = Shape::new(&kind.model, &mut stores);
            kind.shape = shape.map(|shape| Complaint::default().check("the shape of a fish model", shape));
        }

        let Some(Some(shape)) = &kind.shape else { continue };
        kind.drawn.resize_with(shape.pieces.len(), || None);
        for (piece, drawn) in shape.pieces.iter().zip(&mut kind.drawn) {
            let is_stale = drawn.is_none() || material_changes.iter().any(|change| change.is_modified(&piece.material));
            let Some(base) = stores.materials.get(&piece.material).filter(|_| is_stale) else { continue };
            let Drawn { material, .. } = drawn.get_or_insert_with(|| {
                let material = swimming.reserve_handle();
                let shown = (Mesh3d(piece.mesh.clone()), MeshMaterial3d(material.clone()));
                // Bevy must hand the entity to its draw command in every view, and by itself.
                Drawn { material, entity: commands.spawn((shown, NoFrustumCulling, NoAutomaticBatching)).id() }
            });
            let [first_tint, second_tint] = shape.tints;
            let extension =
                Swim { first_tint, second_tint, first_vertex: piece.first_vertex, clip: shape.clip.clone() };
            // The handle is held, so it is not out of date.
            swimming.insert(&*material, Swimming { base: base.clone(), extension }).ok();
        }
    }
}
