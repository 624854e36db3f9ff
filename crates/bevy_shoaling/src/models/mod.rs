//! Fish that Bevy draws itself, from the user's mesh and material.
//!
//! Each different [`FishModel`] takes a look that no other school has. Its mesh is repeated, and enough entities share
//! the result to give every fish a copy, which a vertex shader moves to that fish. Bevy batches them into one draw in
//! each pass. A draw command of our own would need no entities, but would have to be written again for every pass.

mod copies;
mod material;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_resource::Buffer;
use bevy::render::renderer::RenderDevice;
use shoaling::{FishInstance, Instances, Species, View, wgpu};

use self::copies::Copies;
pub use self::material::install;
use self::material::{Swim, Swimming};
use crate::complaint::Complaint;
use crate::{School, Sea};

/// Where a shoal's instances begin, after its count.
const HEAD_BYTES: u64 = 16;

/// Beside a [`School`]: has Bevy draw its fish with this mesh and material, in place of the plugin's own.
///
/// They get Bevy's lights, shadows, fog and tone mapping, and are in its prepasses. The mesh needs no rig: it is
/// centred, fitted to the body length and made to swim. It must be kept in the main world, as it is by default. There
/// may be as many different models as there are [looks](Species::LOOKS) that no other school has.
#[derive(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FishModel {
    /// A list of triangles.
    pub mesh: Handle<Mesh>,
    /// For cut-out fins, give it [`AlphaMode::Mask`] and no culling.
    pub material: Handle<StandardMaterial>,
    /// Which way the mesh's nose points; +Z by default. Its back is toward +Y or, if the nose is along that axis, +Z.
    pub nose: Dir3,
    /// Each fish's colour is multiplied by one of its own, from between these two.
    pub tints: [Color; 2],
}

impl FishModel {
    /// A model with its nose toward +Z, and no tint.
    pub fn new(mesh: Handle<Mesh>, material: Handle<StandardMaterial>) -> Self {
        Self { mesh, material, nose: Dir3::Z, tints: [Color::WHITE; 2] }
    }

    /// Sets [`nose`](Self::nose).
    #[must_use]
    pub fn with_nose(self, nose: Dir3) -> Self {
        Self { nose, ..self }
    }

    /// Sets [`tints`](Self::tints).
    #[must_use]
    pub fn with_tints(self, first: impl Into<Color>, second: impl Into<Color>) -> Self {
        Self { tints: [first.into(), second.into()], ..self }
    }
}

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
    /// Once the mesh has loaded, unless it was refused.
    shape: Option<Option<Shape>>,
    /// Once the material has loaded, with the buffer that it reads.
    material: Option<(Handle<Swimming>, Buffer)>,
    entities: Vec<Entity>,
}

struct Shape {
    mesh: Handle<Mesh>,
    copies: u32,
    vertices_each: u32,
}

impl Models {
    pub fn look_of(&self, model: &FishModel) -> Option<u32> {
        self.kinds.iter().find(|kind| kind.model == *model).map(|kind| kind.look)
    }

    pub fn has_look(&self, look: u32) -> bool {
        self.kinds.iter().any(|kind| kind.look == look)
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
            instances.update(encoder, simulation, &view)?;
            for (look, (_, shoal)) in self.kinds.iter().filter_map(|kind| Some((kind.look, kind.material.as_ref()?))) {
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
    let plain = plain.fold(0u32, |looks, (school, _)| looks | 1u32.unbounded_shl(school.species.look));
    let is_worn =
        |kind: &Kind| plain >> kind.look & 1 == 0 && schools.iter().any(|(_, model)| model == Some(&kind.model));
    for gone in models.kinds.extract_if(.., |kind| !is_worn(kind)) {
        gone.entities.into_iter().for_each(|entity| commands.entity(entity).try_despawn());
    }
    models.kinds.iter_mut().for_each(|kind| kind.fish = 0);
    let mut outcome = Ok(());
    for (school, model) in schools.iter().filter_map(|(school, model)| Some((school, model?))) {
        if models.look_of(model).is_none() {
            match (0..Species::LOOKS).rfind(|look| plain >> look & 1 == 0 && !models.has_look(*look)) {
                Some(look) => models.kinds.push(Kind {
                    model: model.clone(),
                    look,
                    fish: 0,
                    shape: None,
                    material: None,
                    entities: Vec::new(),
                }),
                None => outcome = Err(format!("all {} looks are taken", Species::LOOKS)),
            }
        }
        if let Some(kind) = models.kinds.iter_mut().find(|kind| kind.model == *model) {
            kind.fish = kind.fish.saturating_add(school.count);
        }
    }
    models.complaints[1].check("a fish model", outcome);
}

type Sources<'w> = (ResMut<'w, Assets<Mesh>>, Res<'w, Assets<StandardMaterial>>, ResMut<'w, Assets<Swimming>>);
type Changes<'w, 's> = (MessageReader<'w, 's, AssetEvent<Mesh>>, MessageReader<'w, 's, AssetEvent<StandardMaterial>>);

/// Makes each model's mesh, material and entities, and makes them again when what they came from changes.
pub fn build(
    mut models: ResMut<Models>,
    (mut meshes, materials, mut swimming): Sources,
    (mut mesh_changes, mut material_changes): Changes,
    (device, sea): (Res<RenderDevice>, Res<Sea>),
    mut commands: Commands,
) {
    let (mesh_changes, material_changes) =
        (Vec::from_iter(mesh_changes.read()), Vec::from_iter(material_changes.read()));
    for Kind { model, fish, shape, material, entities, .. } in &mut models.kinds {
        if mesh_changes.iter().any(|change| change.is_modified(&model.mesh)) {
            (*shape, *material) = (None, None);
            entities.drain(..).for_each(|entity| commands.entity(entity).try_despawn());
        }
        if let (None, Some(mesh)) = (&shape, meshes.get(&model.mesh)) {
            let copies = Complaint::default().check("the mesh of a fish model", Copies::of(mesh, model.nose));
            *shape = Some(copies.map(|Copies { mesh, count, vertices_each }| Shape {
                mesh: meshes.add(mesh),
                copies: count,
                vertices_each,
            }));
        }
        let (Some(Some(shape)), Some(base)) = (&shape, materials.get(&model.material)) else { continue };

        // A school that was refused has no fish, however many it asks for.
        let most = (device.limits().max_storage_buffer_binding_size - HEAD_BYTES) / size_of::<FishInstance>() as u64;
        let fish = (*fish).min(sea.simulation.capacity()).min(most as u32);
        let bytes = |fish: u32| HEAD_BYTES + u64::from(fish).min(most) * size_of::<FishInstance>() as u64;
        let roomy = material.as_ref().map(|(_, shoal)| shoal.clone()).filter(|shoal| shoal.size() >= bytes(fish));
        if roomy.is_none() || material_changes.iter().any(|change| change.is_modified(&model.material)) {
            let shoal = roomy.unwrap_or_else(|| {
                let (size, usage) =
                    (bytes(fish.next_power_of_two()), wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST);
                device.create_buffer(&wgpu::BufferDescriptor {
                    label: Some("shoal"),
                    size,
                    usage,
                    mapped_at_creation: false,
                })
            });
            let [first_tint, second_tint] = model.tints.map(LinearRgba::from);
            let extension = Swim { shoal: shoal.clone(), first_tint, second_tint, vertices_each: shape.vertices_each };
            let handle = material.take().map_or_else(|| swimming.reserve_handle(), |(handle, _)| handle);
            // The handle is held, so it is not out of date.
            swimming.insert(&handle, Swimming { base: base.clone(), extension }).ok();
            *material = Some((handle, shoal));
        }

        let Some((material, _)) = material else { continue };
        let wanted = fish.div_ceil(shape.copies) as usize;
        entities.drain(wanted.min(entities.len())..).for_each(|entity| commands.entity(entity).try_despawn());
        for first_fish in (entities.len()..wanted).map(|index| index as u32 * shape.copies) {
            let drawn = (Mesh3d(shape.mesh.clone()), MeshMaterial3d(material.clone()));
            entities.push(commands.spawn((drawn, MeshTag(first_fish), NoFrustumCulling)).id());
        }
    }
}
