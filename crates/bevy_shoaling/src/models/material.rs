//! The user's material, with a vertex shader that swims.

use bevy::asset::uuid_handle;
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, Buffer};
use bevy::shader::ShaderRef;
use shoaling::FishInstance;

use super::file::{Loader, ModelFile};

const SHADER: Handle<Shader> = uuid_handle!("6f0d3c52-9b1e-4a77-8c34-51a0e2b7d9f6");

pub type Swimming = ExtendedMaterial<StandardMaterial, Swim>;

#[derive(Asset, AsBindGroup, TypePath, Clone)]
pub struct Swim {
    /// A count, and then that many instances.
    #[storage(100, read_only, buffer, visibility(vertex))]
    pub shoal: Buffer,
    #[uniform(101)]
    pub first_tint: LinearRgba,
    #[uniform(101)]
    pub second_tint: LinearRgba,
    #[uniform(101)]
    pub vertices_each: u32,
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
}

pub fn install(app: &mut App) {
    let shader = Shader::from_wgsl([include_str!("swim.wgsl"), FishInstance::SWIM_WGSL].concat(), "shoaling/swim.wgsl");
    // Only a handle that is not a UUID can be out of date.
    app.world_mut().resource_mut::<Assets<Shader>>().insert(&SHADER, shader).ok();
    app.add_plugins(MaterialPlugin::<Swimming>::default()).init_asset::<ModelFile>().init_asset_loader::<Loader>();
}
