//! Draws the fish for each 3D camera.
//!
//! A camera's fish are culled during extraction, the one time that the simulation and the render world can both be
//! borrowed. Its pass then needs only its own renderer, and runs while the main world makes the next frame.

use bevy::camera::{MainPassResolutionOverride, Viewport};
use bevy::core_pipeline::core_3d::{CORE_3D_DEPTH_FORMAT, main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy::render::MainWorld;
use bevy::render::camera::{CameraMainPassTextureFormats, ExtractedCamera, extract_cameras};
use bevy::render::renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::sync_world::RenderEntity;
use bevy::render::view::{ViewDepthTexture, ViewTarget};
use shoaling::render::{FishRenderer, Target};
use shoaling::{View, wgpu};

use crate::cameras::{FishRange, Watching};
use crate::complaint::Complaint;
use crate::models::{Models, Posed};
use crate::{Daylight, Sea};

/// Fish get the cheap mesh beyond this many of their lengths, for each pixel of the viewport's height.
const DETAIL_PER_PIXEL: f32 = 0.06;

/// A painter for each camera that draws fish in this frame, by its entity in the render world.
#[derive(Resource, Default)]
struct Painters(EntityHashMap<Painter>);

struct Painter {
    target: Target,
    /// A refusal is kept, so that the shaders are not compiled again in every frame.
    renderer: shoaling::Result<FishRenderer>,
    /// The looks that Bevy draws.
    hidden: Vec<u32>,
    is_prepared: bool,
    complaint: Complaint,
}

impl Painter {
    fn new(device: &RenderDevice, target: Target) -> Self {
        Self {
            renderer: FishRenderer::new(device.wgpu_device(), &target),
            target,
            hidden: Vec::new(),
            is_prepared: false,
            complaint: Complaint::default(),
        }
    }

    fn hide(&mut self, looks: &[u32]) -> shoaling::Result<()> {
        let renderer = self.renderer.as_mut().map_err(|error| error.clone())?;
        std::mem::replace(&mut self.hidden, looks.to_vec())
            .into_iter()
            .try_for_each(|look| renderer.set_visible(look, true))?;
        looks.iter().try_for_each(|look| renderer.set_visible(*look, false))
    }

    fn prepare(&mut self, sea: &mut Sea, queue: &wgpu::Queue, view: &View, light: &Daylight) -> shoaling::Result<()> {
        let renderer = self.renderer.as_mut().map_err(|error| error.clone())?;
        sea.record(|simulation, encoder| renderer.prepare(queue, encoder, simulation, view, &light.lighting))
    }

    /// The renderer, if it is ready for this frame.
    fn prepared(&self) -> Option<&FishRenderer> {
        self.renderer.as_ref().ok().filter(|_| self.is_prepared)
    }
}

pub fn install(render_app: &mut SubApp) {
    let draw = draw.in_set(Core3dSystems::MainPass).after(main_opaque_pass_3d).before(main_transparent_pass_3d);
    render_app
        .init_resource::<Painters>()
        .init_resource::<Posed>()
        .add_systems(ExtractSchedule, prepare.after(extract_cameras))
        .add_systems(Core3d, draw);
}

type Lens<'a> = (Entity, RenderEntity, &'a Camera, &'a GlobalTransform, &'a Msaa, Option<&'a FishRange>);

/// Poses the models' fish, culls the others for each camera, and submits that with the rest of the simulation's work.
fn prepare(
    mut main_world: ResMut<MainWorld>,
    formats: Res<CameraMainPassTextureFormats>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    (mut painters, mut posed): (ResMut<Painters>, ResMut<Posed>),
) {
    // Those that no camera claims are dropped, with their buffers.
    let mut unclaimed = std::mem::take(&mut painters.0);
    main_world.try_resource_scope(|world, mut sea: Mut<Sea>| {
        let daylight = world.get_resource::<Daylight>().cloned().unwrap_or_default();
        let mut views = Vec::new();
        for (entity, render_entity, camera, transform, msaa, range) in
            world.query_filtered::<Lens, Watching>().iter(world)
        {
            // A camera has a format only in the frames in which it renders.
            let Some(&format) = formats.get(&render_entity) else { continue };
            let target = Target::new(format)
                .with_depth(CORE_3D_DEPTH_FORMAT, wgpu::CompareFunction::GreaterEqual)
                .with_samples(msaa.samples());
            let kept = unclaimed.remove(&render_entity).filter(|painter| painter.target == target);
            let painter = kept.unwrap_or_else(|| Painter::new(&device, target));

            let mut view = view(camera, transform, daylight.night).with_fraction(sea.fraction());
            view.max_distance = range.and_then(|range| range.metres().ok());
            views.push((entity, render_entity, view, painter));
        }

        let models = world.resource::<Models>();
        let cameras = views
            .iter()
            .map(|(_, render_entity, view, _)| (*render_entity, view.max_distance, view.eye.to_array().into()));
        posed.update(models, cameras, &mut sea, device.wgpu_device());
        let has_model = Vec::from_iter(models.looks());
        for (entity, render_entity, view, mut painter) in views {
            painter.is_prepared = !posed.has_every_fish && {
                let attempt =
                    painter.hide(&has_model).and_then(|()| painter.prepare(&mut sea, &queue, &view, &daylight));
                painter.complaint.check(format_args!("drawing fish for {entity}"), attempt).is_some()
            };
            painters.0.insert(render_entity, painter);
        }
        sea.submit(&queue);
    });
}

fn view(camera: &Camera, transform: &GlobalTransform, night: f32) -> View {
    let clip_from_world = camera.clip_from_view() * transform.affine().inverse();
    let mut view = View::new(clip_from_world.to_cols_array_2d(), transform.translation().to_array());
    view.detail_distance = camera.physical_viewport_size().map(|size| DETAIL_PER_PIXEL * size.y as f32);
    view.night = night;
    view
}

#[derive(QueryData)]
struct Attachments {
    camera: &'static ExtractedCamera,
    color: &'static ViewTarget,
    depth: &'static ViewDepthTexture,
    resolution: Option<&'static MainPassResolutionOverride>,
}

fn draw(view: ViewQuery<Attachments>, painters: Res<Painters>, mut context: RenderContext) {
    let Some(renderer) = painters.0.get(&view.entity()).and_then(Painter::prepared) else { return };
    let AttachmentsItem { camera, color, depth, resolution } = view.into_inner();
    let mut pass = context.command_encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("shoaling fish"),
        color_attachments: &[Some(color.get_color_attachment())],
        depth_stencil_attachment: Some(depth.get_attachment(wgpu::StoreOp::Store)),
        ..default()
    });
    if let Some(viewport) = Viewport::from_viewport_and_override(camera.viewport.as_ref(), resolution) {
        let (corner, size) = (viewport.physical_position.as_vec2(), viewport.physical_size.as_vec2());
        pass.set_viewport(corner.x, corner.y, size.x, size.y, viewport.depth.start, viewport.depth.end);
    }
    renderer.draw(&mut pass);
}
