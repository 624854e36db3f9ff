//! Fish that Bevy draws itself, from the user's mesh and material.
//!
//! Each different [`FishModel`] takes a look that no other school has. Each of its meshes is repeated, and enough
//! entities share the result to give every fish a copy, which a vertex shader moves to that fish. Bevy batches them
//! into one draw in each pass. A draw command of our own would need no entities, but would have to be written again for
//! every pass.

mod component;
mod copies;
mod file;
mod material;
mod shape;

use std::collections::HashSet;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_resource::Buffer;
use bevy::render::renderer::RenderDevice;
use shoaling::{FishInstance, Instances, Species, View, wgpu};

pub use self::component::FishModel;
pub use self::file::ModelFile;
pub use self::material::install;
use self::material::{Swim, Swimming};
use self::shape::{Shape, Stores};
use crate::complaint::Complaint;
use crate::{School, Sea};

/// Where a shoal's instances begin, after its count.
const HEAD_BYTES: u64 = 16;
/// Models take the looks from this one on, before those that schools are likely to name.
const FIRST_LOOK: u32 = 16;

/// The models that are in use.
#[derive(Resource, Default)]
pub struct Models {
    kinds: Vec<Kind>,
    /// Of every fish, since those that no camera sees may cast shadows.
    instances: Option<Instances>,
    complaints: [Complaint; 2],
}

struct Kind {
    model: FishModel,
    look: u32,
    fish: u32,
    /// Once its mesh or its file has loaded, unless that was refused.
    shape: Option<Option<Shape>>,
    /// The buffer that its materials read.
    shoal: Option<Buffer>,
    /// For each part, once its material has loaded.
    drawn: Vec<Option<Drawn>>,
}

struct Drawn {
    material: Handle<Swimming>,
    entities: Vec<Entity>,
}

impl Models {
    pub fn look_of(&self, model: &FishModel) -> Option<u32> {
        self.kinds.iter().find(|kind| kind.model == *model).map(|kind| kind.look)
    }

    pub fn looks(&self) -> impl Iterator<Item = u32> {
        self.kinds.iter().map(|kind| kind.look)
    }

    /// Poses every fish, and copies each model's into the buffer that its material reads.
    pub fn pose(&mut self, sea: &mut Sea, device: &wgpu::Device) {
        if self.kinds.is_empty() {
            return self.instances = None;
        }
        let view = View::default().with_fraction(sea.fraction());
        let attempt = sea.record(|simulation, encoder| {
            let instances = self.instances.take().map_or_else(|| Instances::new(device), Ok)?;
            let instances = self.instances.insert(instances);
            for kind in &self.kinds {
                let seconds = kind.shape.iter().flatten().find_map(|shape| shape.clip_seconds);
                instances.set_motion(kind.look, seconds, 1.0)?;
            }
            instances.update(encoder, simulation, &view)?;
            for (look, shoal) in self.kinds.iter().filter_map(|kind| Some((kind.look, kind.shoal.as_ref()?))) {
                encoder.clear_buffer(shoal, 0, Some(HEAD_BYTES));
                if let Some(batch) = instances.batches().iter().find(|batch| batch.look == look) {
                    let bytes = (batch.instances.end - batch.instances.start).min(shoal.size() - HEAD_BYTES);
                    encoder.copy_buffer_to_buffer(instances.draw_arguments(), batch.arguments + 4, shoal, 0, 4);
                    encoder.copy_buffer_to_buffer(instances.buffer(), batch.instances.start, shoal, HEAD_BYTES, bytes);
                }
            }
            shoaling::Result::<()>::Ok(())
        });
        self.complaints[0].check("posing the fish models", attempt);
    }
}

/// Gives each different model a look, and counts its fish.
pub fn assign_looks(schools: Query<(&School, Option<&FishModel>)>, mut models: ResMut<Models>, mut commands: Commands) {
    let plain = schools.iter().filter(|(_, model)| model.is_none());
    let plain: HashSet<u32> = plain.map(|(school, _)| school.species.look).collect();
    let is_worn =
        |kind: &Kind| !plain.contains(&kind.look) && schools.iter().any(|(_, model)| model == Some(&kind.model));
    models.kinds.extract_if(.., |kind| !is_worn(kind)).for_each(|mut gone| gone.undraw(&mut commands));
    models.kinds.iter_mut().for_each(|kind| kind.fish = 0);
    let mut outcome = Ok(());
    for (school, model) in schools.iter().filter_map(|(school, model)| Some((school, model?))) {
        if models.look_of(model).is_none() {
            let is_free = |look: &u32| !plain.contains(look) && models.looks().all(|taken| taken != *look);
            match (FIRST_LOOK..Species::LOOKS).chain(0..FIRST_LOOK).find(is_free) {
                Some(look) => {
                    models.kinds.push(Kind {
                        model: model.clone(),
                        look,
                        fish: 0,
                        shape: None,
                        shoal: None,
                        drawn: Vec::new(),
                    });
                }
                None => outcome = Err(format!("all {} looks are taken", Species::LOOKS)),
            }
        }
        if let Some(kind) = models.kinds.iter_mut().find(|kind| kind.model == *model) {
            kind.fish = kind.fish.saturating_add(school.count);
        }
    }
    models.complaints[1].check("a fish model", outcome);
}

type Sources<'w> = (ResMut<'w, Assets<Mesh>>, ResMut<'w, Assets<StandardMaterial>>, ResMut<'w, Assets<Image>>);
type Changes<'w, 's> = (
    MessageReader<'w, 's, AssetEvent<Mesh>>,
    MessageReader<'w, 's, AssetEvent<ModelFile>>,
    MessageReader<'w, 's, AssetEvent<StandardMaterial>>,
);

/// Makes each model's meshes, materials and entities, and makes them again when what they came from changes.
pub fn build(
    mut models: ResMut<Models>,
    (mut meshes, mut materials, mut images): Sources,
    (files, mut swimming): (Res<Assets<ModelFile>>, ResMut<Assets<Swimming>>),
    (mut mesh_changes, mut file_changes, mut material_changes): Changes,
    (device, sea): (Res<RenderDevice>, Res<Sea>),
    mut commands: Commands,
) {
    let (mesh_changes, file_changes) = (Vec::from_iter(mesh_changes.read()), Vec::from_iter(file_changes.read()));
    let material_changes = Vec::from_iter(material_changes.read());
    for kind in &mut models.kinds {
        let is_changed = match &kind.model.file {
            Some(file) => file_changes.iter().any(|change| change.is_modified(file)),
            None => mesh_changes.iter().any(|change| change.is_modified(&kind.model.mesh)),
        };
        if is_changed || kind.shape.is_none() {
            kind.undraw(&mut commands);
            let stores = Stores { meshes: &mut meshes, materials: &mut materials, images: &mut images };
            let shape = match &kind.model.file {
                Some(file) => files.get(file).map(|ModelFile(model)| Shape::of_file(model, &kind.model, stores)),
                None => Shape::of_mesh(&kind.model, stores),
            };
            kind.shape = shape.map(|shape| Complaint::default().check("the shape of a fish model", shape));
        }

        // A school that was refused has no fish, however many it asks for.
        let (fish, has_grown) = kind.make_room(&device, sea.simulation.capacity());
        let (Some(Some(shape)), Some(shoal)) = (&kind.shape, &kind.shoal) else { continue };
        kind.drawn.resize_with(shape.parts.len(), || None);
        for (part, drawn) in shape.parts.iter().zip(&mut kind.drawn) {
            let Some(base) = materials.get(&part.material) else { continue };
            let is_stale = drawn.is_none()
                || has_grown
                || material_changes.iter().any(|change| change.is_modified(&part.material));
            let Drawn { material, entities } =
                drawn.get_or_insert_with(|| Drawn { material: swimming.reserve_handle(), entities: Vec::new() });
            if is_stale {
                let ([first_tint, second_tint], clip) = (kind.model.tints.map(LinearRgba::from), shape.clip.clone());
                let (vertices_each, first_vertex) = (part.copies.vertices_each, part.first_vertex);
                let extension =
                    Swim { shoal: shoal.clone(), first_tint, second_tint, vertices_each, first_vertex, clip };
                // The handle is held, so it is not out of date.
                swimming.insert(&*material, Swimming { base: base.clone(), extension }).ok();
            }
            let wanted = fish.div_ceil(part.copies.count) as usize;
            entities.drain(wanted.min(entities.len())..).for_each(|entity| commands.entity(entity).try_despawn());
            for first_fish in (entities.len()..wanted).map(|index| index as u32 * part.copies.count) {
                let shown = (Mesh3d(part.copies.mesh.clone()), MeshMaterial3d(material.clone()));
                entities.push(commands.spawn((shown, MeshTag(first_fish), NoFrustumCulling)).id());
            }
        }
    }
}

impl Kind {
    fn undraw(&mut self, commands: &mut Commands) {
        let entities = self.drawn.drain(..).flatten().flat_map(|drawn| drawn.entities);
        entities.for_each(|entity| commands.entity(entity).try_despawn());
    }

    /// How many of its fish can be drawn, and whether that took a new buffer.
    fn make_room(&mut self, device: &RenderDevice, capacity: u32) -> (u32, bool) {
        let most = (device.limits().max_storage_buffer_binding_size - HEAD_BYTES) / size_of::<FishInstance>() as u64;
        let fish = self.fish.min(capacity).min(most as u32);
        let bytes = |fish: u32| HEAD_BYTES + u64::from(fish).min(most) * size_of::<FishInstance>() as u64;
        let is_short = self.shoal.as_ref().is_none_or(|shoal| shoal.size() < bytes(fish));
        if is_short {
            let (size, usage) =
                (bytes(fish.next_power_of_two()), wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST);
            let descriptor = wgpu::BufferDescriptor { label: Some("shoal"), size, usage, mapped_at_creation: false };
            self.shoal = Some(device.create_buffer(&descriptor));
        }
        (fish, is_short)
    }
}
