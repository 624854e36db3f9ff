//! The user's material, with a vertex shader that swims.

use bevy::asset::uuid_handle;
use bevy::mesh::{MeshVertexBufferLayoutRef, VertexBufferLayout};
use bevy::pbr::{ExtendedMaterial, MaterialExtension, MaterialExtensionKey, MaterialExtensionPipeline};
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::storage_buffer_read_only_sized;
use bevy::render::render_resource::{
    AsBindGroup, BindGroupLayoutDescriptor, BindGroupLayoutEntries, RenderPipelineDescriptor, ShaderStages,
    SpecializedMeshPipelineError, VertexFormat, VertexStepMode,
};
use bevy::shader::ShaderRef;
use shoaling::FishInstance;

use super::file::{Loader, ModelFile};

const SHADER: Handle<Shader> = uuid_handle!("6f0d3c52-9b1e-4a77-8c34-51a0e2b7d9f6");

/// The bind group in which Bevy's draws have their meshes, and the plugin's have their fish.
pub const FISH_GROUP: usize = 2;
/// Bevy's own attributes take the locations below this.
const LIST_LOCATION: u32 = 8;

pub type Swimming = ExtendedMaterial<StandardMaterial, Swim>;

#[derive(Asset, AsBindGroup, TypePath, Clone)]
pub struct Swim {
    #[uniform(101)]
    pub first_tint: LinearRgba,
    #[uniform(101)]
    pub second_tint: LinearRgba,
    #[uniform(101)]
    pub first_vertex: u32,
    #[texture(102, dimension = "2d_array", sample_type = "u_int", visibility(vertex))]
    pub clip: Handle<Image>,
}

impl MaterialExtension for Swim {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn prepass_vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn deferred_vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn specialize(
        _: &MaterialExtensionPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialExtensionKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.layout[FISH_GROUP] = fish_group_layout();
        let list = VertexBufferLayout::from_vertex_formats(VertexStepMode::Instance, [VertexFormat::Uint32]);
        descriptor.vertex.buffers.push(list.offset_locations_by(LIST_LOCATION));
        Ok(())
    }
}

/// A record of a mesh, where Bevy's fragment shaders look for one, and the posed fish.
pub fn fish_group_layout() -> BindGroupLayoutDescriptor {
    let storage = storage_buffer_read_only_sized(false, None);
    let entries = ((0, storage.visibility(ShaderStages::FRAGMENT)), (100, storage));
    BindGroupLayoutDescriptor::new(
        "shoaling fish",
        &BindGroupLayoutEntries::with_indices(ShaderStages::VERTEX, entries),
    )
}

pub fn install(app: &mut App) {
    let shader = Shader::from_wgsl([include_str!("swim.wgsl"), FishInstance::SWIM_WGSL].concat(), "shoaling/swim.wgsl");
    // Only a handle that is not a UUID can be out of date.
    app.world_mut().resource_mut::<Assets<Shader>>().insert(&SHADER, shader).ok();
    app.add_plugins(MaterialPlugin::<Swimming>::default()).init_asset::<ModelFile>().init_asset_loader::<Loader>();
}
