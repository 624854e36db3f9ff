//! Lists the fish that each camera and each shadow map sees, on the GPU.

use bevy::camera::primitives::Frustum;
use bevy::ecs::entity::EntityHashMap;
use bevy::math::primitives::ViewFrustum;
use bevy::pbr::{ExtractedPointLight, LightEntity, ViewLightEntities};
use bevy::prelude::*;
use bevy::render::mesh::allocator::MeshAllocator;
use bevy::render::render_resource::{
    BindGroupEntries, BufferUsages, RawBufferVec, ShaderType, StorageBuffer, UniformBuffer,
};
use bevy::render::renderer::{PendingCommandBuffers, RenderDevice, RenderQueue};
use bevy::render::view::ExtractedView;
use shoaling::{FishInstance, wgpu};

use super::pose::{Posed, Reach, Shoal};

/// A fish that is shorter than this in a view, in pixels, has its distant mesh there. One that is made for it is then
/// within a third of a pixel of the full one.
const DISTANT_PIXELS: f32 = 20.0;
/// That of `cull.wgsl`.
const WORKGROUP_SIZE: u32 = 64;

/// Those of `draw_indexed_indirect`.
pub type DrawArguments = [u32; 5];

#[derive(Resource)]
pub struct Culler {
    pipeline: wgpu::ComputePipeline,
    shoals: StorageBuffer<Vec<Shoal>>,
    /// The views that draw fish in this frame.
    pub views: EntityHashMap<Culled>,
}

/// What one view draws, as [`Plan`](super::pose::Plan) lays it out.
pub struct Culled {
    sight: UniformBuffer<Sight>,
    pub lists: RawBufferVec<u32>,
    pub draws: RawBufferVec<DrawArguments>,
}

/// `Sight` in `cull.wgsl`.
#[derive(Default, ShaderType)]
struct Sight {
    planes: [Vec4; 6],
    least_near: Vec4,
    eye: Vec3,
    range: f32,
    shoal_count: u32,
}

impl FromWorld for Culler {
    fn from_world(world: &mut World) -> Self {
        let (device, label) = (world.resource::<RenderDevice>().wgpu_device(), Some("shoaling cull"));
        let source = wgpu::ShaderSource::Wgsl([include_str!("cull.wgsl"), FishInstance::WGSL].concat().into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: None,
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            entry_point: None,
            compilation_options: default(),
            cache: None,
        });
        Self { pipeline, shoals: default(), views: default() }
    }
}

impl Default for Culled {
    fn default() -> Self {
        Self {
            sight: default(),
            lists: RawBufferVec::new(BufferUsages::STORAGE | BufferUsages::VERTEX),
            draws: RawBufferVec::new(BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_SRC),
        }
    }
}

impl Sight {
    fn new(view: &ExtractedView, frustum: &Frustum, reach: Reach, shoal_count: u32) -> Self {
        // A plane that culls nothing is at infinity, which a shader need not handle.
        let mut planes = frustum.half_spaces.map(|side| side.normal_d().min(Vec4::splat(1e30)));
        // A perspective view is not clipped by its far plane, and Bevy draws the meshes beyond it.
        if view.clip_from_view.w_axis.w == 0.0 {
            planes[ViewFrustum::FAR_PLANE_IDX] = Vec4::ZERO;
        }
        let clip_from_world = view.clip_from_view * view.world_from_view.affine().inverse();
        let pixels_a_metre = 0.5 * view.viewport.w as f32 * view.clip_from_view.y_axis.y.abs();
        let least_near = clip_from_world.row(3) * (DISTANT_PIXELS / pixels_a_metre);
        Self { planes, least_near, eye: reach.eye, range: reach.metres, shoal_count }
    }
}

pub fn cull(
    (culler, posed, allocator): (ResMut<Culler>, Res<Posed>, Res<MeshAllocator>),
    views: Query<(&ExtractedView, &Frustum)>,
    (cascades, lights): (Query<&ViewLightEntities>, Query<(Entity, &LightEntity)>),
    lamps: Query<&ExtractedPointLight>,
    (device, queue, mut pending): (Res<RenderDevice>, Res<RenderQueue>, ResMut<PendingCommandBuffers>),
) {
    let (culler, plan) = (culler.into_inner(), &posed.plan);
    // Those that no view claims are dropped, with their buffers.
    let mut unclaimed = std::mem::take(&mut culler.views);
    let Some(instances) = posed.instances.as_ref().filter(|_| !plan.shoals.is_empty()) else { return };
    culler.shoals.set(plan.shoals.clone());
    culler.shoals.write_buffer(&device, &queue);
    // Meshes share an index buffer, and Mesa 22 ignores the offset at which that is bound for an indirect draw.
    let empty_draws = Vec::from_iter(plan.draws.iter().map(|mesh| {
        let indices = allocator.mesh_index_slice(mesh).map(|indices| indices.range).unwrap_or_default();
        [indices.end - indices.start, 0, indices.start, 0, 0]
    }));

    // A directional light has cascades for each camera. The other lights have maps that all cameras share.
    let of_cameras = posed.cameras.iter().flat_map(|(camera, reach)| {
        let cascades = cascades.get(*camera).into_iter().flat_map(|cascades| &cascades.lights);
        cascades.chain([camera]).map(|view| (*view, *reach))
    });
    let shared = lights.iter().filter_map(|(view, light)| {
        let (LightEntity::Point { light_entity, .. } | LightEntity::Spot { light_entity }) = light else { return None };
        let lamp = lamps.get(*light_entity).ok()?;
        Some((view, Reach { eye: lamp.transform.translation(), metres: lamp.range }))
    });

    let label = Some("shoaling cull");
    let mut encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label });
    let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label, timestamp_writes: None });
    pass.set_pipeline(&culler.pipeline);
    let layout = &culler.pipeline.get_bind_group_layout(0);
    for (entity, reach) in of_cameras.chain(shared) {
        let Ok((view, frustum)) = views.get(entity) else { continue };
        let mut culled = unclaimed.remove(&entity).unwrap_or_default();
        culled.sight.set(Sight::new(view, frustum, reach, plan.shoals.len() as u32));
        culled.sight.write_buffer(&device, &queue);
        culled.lists.reserve(plan.list_words().next_power_of_two() as usize, &device);
        culled.draws.values_mut().clone_from(&empty_draws);
        culled.draws.write_buffer(&device, &queue);
        let Some((lists, draws)) = culled.lists.binding().zip(culled.draws.binding()) else { continue };

        let (fish, counts) = (instances.buffer().as_entire_binding(), instances.draw_arguments().as_entire_binding());
        let entries = &BindGroupEntries::sequential((&culled.sight, &culler.shoals, fish, counts, lists, draws));
        let group = device.wgpu_device().create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries });
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(plan.runs.div_ceil(WORKGROUP_SIZE), 1, 1);
        culler.views.insert(entity, culled);
    }
    drop(pass);
    pending.push([encoder.finish()]);
}
