//! The draw command that takes the place of Bevy's for a model's pieces, in every pass.

use std::any::TypeId;
use std::sync::Arc;

use bevy::core_pipeline::core_3d::{AlphaMask3d, Opaque3d, Transparent3d};
use bevy::core_pipeline::deferred::{AlphaMask3dDeferred, Opaque3dDeferred};
use bevy::core_pipeline::prepass::{AlphaMask3dPrepass, Opaque3dPrepass};
use bevy::ecs::system::lifetimeless::SRes;
use bevy::ecs::system::{ReadOnlySystemParam, SystemParamItem};
use bevy::material::labels::{DrawFunctionId, DrawFunctionLabel, InternedDrawFunctionLabel};
use bevy::math::Affine3;
use bevy::pbr::{self, MATERIAL_BIND_GROUP_INDEX, MeshFlags, MeshTransforms, MeshUniform, PreparedMaterial};
use bevy::prelude::*;
use bevy::render::erased_render_asset::{ErasedRenderAssets, prepare_erased_assets};
use bevy::render::mesh::RenderMesh;
use bevy::render::mesh::allocator::MeshAllocator;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_phase::{
    AddRenderCommand, DrawFunctions, PhaseItem, RenderCommand, RenderCommandResult, SetItemPipeline, TrackedRenderPass,
};
use bevy::render::render_resource::{BindGroup, BindGroupEntries, IndexFormat, PipelineCache, StorageBuffer};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::{Render, RenderApp, RenderSystems};

use super::cull::{Culler, DrawArguments, cull};
use super::material::{FISH_GROUP, Swimming, fish_group_layout};
use super::pose::Posed;

type InMainPass = (
    SetItemPipeline,
    pbr::SetMeshViewBindGroup<0>,
    pbr::SetMeshViewBindingArrayBindGroup<1>,
    pbr::SetMaterialBindGroup<MATERIAL_BIND_GROUP_INDEX>,
    DrawFish,
);
type InPrepass = (
    SetItemPipeline,
    pbr::SetPrepassViewBindGroup<0>,
    pbr::SetPrepassViewEmptyBindGroup<1>,
    pbr::SetMaterialBindGroup<MATERIAL_BIND_GROUP_INDEX>,
    DrawFish,
);

/// The plugin's draw function for each of those that a material has.
#[derive(Resource)]
struct Replacements(Vec<(InternedDrawFunctionLabel, DrawFunctionId)>);

#[derive(Resource)]
struct FishGroup {
    mesh: StorageBuffer<MeshUniform>,
    group: Option<BindGroup>,
}

pub fn install(app: &mut App) {
    if !app.is_plugin_added::<MaterialPlugin<Swimming>>() {
        return;
    }
    let render_app = app.sub_app_mut(RenderApp);
    // Bevy gives its depth-only functions to no material that has a vertex shader of its own.
    let replacements = vec![
        add::<Opaque3d, InMainPass>(render_app, pbr::MainPassOpaqueDrawFunction),
        add::<AlphaMask3d, InMainPass>(render_app, pbr::MainPassAlphaMaskDrawFunction),
        add::<pbr::Transmissive3d, InMainPass>(render_app, pbr::MainPassTransmissiveDrawFunction),
        add::<Transparent3d, InMainPass>(render_app, pbr::MainPassTransparentDrawFunction),
        add::<Opaque3dPrepass, InPrepass>(render_app, pbr::PrepassOpaqueDrawFunction),
        add::<AlphaMask3dPrepass, InPrepass>(render_app, pbr::PrepassAlphaMaskDrawFunction),
        add::<Opaque3dDeferred, InPrepass>(render_app, pbr::DeferredOpaqueDrawFunction),
        add::<AlphaMask3dDeferred, InPrepass>(render_app, pbr::DeferredAlphaMaskDrawFunction),
        add::<pbr::Shadow, InPrepass>(render_app, pbr::ShadowsDrawFunction),
    ];
    let replace = replace_draw_functions.after(prepare_erased_assets::<MeshMaterial3d<Swimming>>);
    render_app
        .insert_resource(Replacements(replacements))
        .init_resource::<FishGroup>()
        .init_resource::<Culler>()
        .add_systems(Render, replace.in_set(RenderSystems::PrepareAssets))
        .add_systems(Render, (cull, bind_fish).in_set(RenderSystems::PrepareBindGroups));
}

fn add<P: PhaseItem, C: RenderCommand<P, Param: ReadOnlySystemParam> + Send + Sync + 'static>(
    render_app: &mut SubApp,
    label: impl DrawFunctionLabel,
) -> (InternedDrawFunctionLabel, DrawFunctionId) {
    render_app.add_render_command::<P, C>();
    (label.intern(), render_app.world().resource::<DrawFunctions<P>>().read().id::<C>())
}

/// A `Material` has no say in its draw functions, so they are changed once Bevy has prepared it, before any pass has
/// shared its properties.
fn replace_draw_functions(mut materials: ResMut<ErasedRenderAssets<PreparedMaterial>>, own: Res<Replacements>) {
    let swimming = materials.iter_mut().filter(|(id, _)| id.type_id() == TypeId::of::<Swimming>());
    for properties in swimming.filter_map(|(_, material)| Arc::get_mut(&mut material.properties)) {
        for (label, function) in &mut properties.draw_functions {
            *function = own.0.iter().find(|(own, _)| own == label).map_or(*function, |(_, own)| *own);
        }
    }
}

impl Default for FishGroup {
    fn default() -> Self {
        let flags = (MeshFlags::SHADOW_RECEIVER | MeshFlags::SIGN_DETERMINANT_MODEL_3X3).bits();
        let unmoved =
            MeshTransforms { world_from_local: Affine3::IDENTITY, previous_world_from_local: Affine3::IDENTITY, flags };
        Self { mesh: MeshUniform::new(&unmoved, 0, default(), None, None, None, None).into(), group: None }
    }
}

fn bind_fish(
    fish: ResMut<FishGroup>,
    posed: Res<Posed>,
    (device, queue, cache): (Res<RenderDevice>, Res<RenderQueue>, Res<PipelineCache>),
) {
    let FishGroup { mesh, group } = fish.into_inner();
    *group = posed.instances.as_ref().map(|instances| {
        if mesh.buffer().is_none() {
            mesh.write_buffer(&device, &queue);
        }
        let entries = BindGroupEntries::with_indices(((0, &*mesh), (100, instances.buffer().as_entire_binding())));
        device.create_bind_group("shoaling fish", &cache.get_bind_group_layout(&fish_group_layout()), &entries)
    });
}

/// Draws a piece for each fish of its list in the view.
struct DrawFish;

impl<P: PhaseItem> RenderCommand<P> for DrawFish {
    type Param = (SRes<Posed>, SRes<Culler>, SRes<FishGroup>, SRes<RenderAssets<RenderMesh>>, SRes<MeshAllocator>);
    type ViewQuery = Entity;
    type ItemQuery = ();

    fn render<'w>(
        item: &P,
        view: Entity,
        _: Option<()>,
        (posed, culler, fish, meshes, allocator): SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let (culler, fish, allocator) = (culler.into_inner(), fish.into_inner(), allocator.into_inner());
        let mut draw = || {
            let (culled, piece) = (culler.views.get(&view)?, posed.plan.pieces.get(&*item.main_entity())?);
            let mesh = &posed.plan.draws[piece.draw];
            let stride = meshes.get(*mesh)?.layout.0.layout().array_stride;
            let (vertices, indices) = (allocator.mesh_vertex_slice(mesh)?, allocator.mesh_index_slice(mesh)?);
            pass.set_bind_group(FISH_GROUP, fish.group.as_ref()?, &[]);
            // Meshes share a buffer. Bound from its own start, a mesh has the vertex indices that its clip knows.
            pass.set_vertex_buffer(0, vertices.buffer.slice(stride * u64::from(vertices.range.start)..));
            pass.set_vertex_buffer(1, culled.lists.buffer()?.slice(piece.list.clone()));
            pass.set_index_buffer(indices.buffer.slice(..), IndexFormat::Uint32);
            pass.draw_indexed_indirect(culled.draws.buffer()?, (piece.draw * size_of::<DrawArguments>()) as u64);
            Some(RenderCommandResult::Success)
        };
        draw().unwrap_or(RenderCommandResult::Skip)
    }
}
