//! The window: a panel, and the water beside it.

use std::time::Duration;

use eframe::egui::{self, Ui};
use eframe::egui_wgpu::RenderState;
use shoaling::Result;
use shoaling::render::Lighting;

use crate::camera::Camera;
use crate::canvas::Canvas;
use crate::controls::Controls;
use crate::export::Export;
use crate::readout::Readout;
use crate::source::Source;
use crate::tuning::Tuning;
use crate::world::World;

/// In points.
const PANEL_WIDTH: f32 = 340.0;
const DUSK_SECONDS: f32 = 1.0;

pub struct Viewer {
    gpu: RenderState,
    controls: Controls,
    stage: Stage,
    /// The last thing that went wrong, until another scene opens.
    error: Option<shoaling::Error>,
}

/// All that starts afresh with each scene.
struct Stage {
    world: World,
    camera: Camera,
    canvas: Canvas,
    readout: Readout,
    tuning: Tuning,
    export: Export,
    /// The height of the water's surface, in metres.
    surface: f32,
}

impl Stage {
    fn new(gpu: &RenderState, source: Source) -> Result<Self> {
        let export = Export::new(&source);
        let world = World::new(&gpu.device, &gpu.queue, source)?;
        world.scene.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
        let (camera, surface) = world.tuned().map_or_else(Default::default, |(_, school)| {
            (Camera::framing(school, &world.simulation), school.surface + world.simulation.surface_offset(school.home))
        });
        // Far enough for the fog to hide the floor's edge.
        let floor_radius = 4.0 * lighting(surface, &camera).visibility;
        let mut canvas =
            Canvas::new(gpu, &world.simulation, camera.target.with_y(surface.into()).into(), floor_radius)?;
        world.scene.set_models(&gpu.queue, &mut canvas.fish)?;
        Ok(Self { world, camera, canvas, readout: Readout::default(), tuning: Tuning::default(), export, surface })
    }
}

impl Viewer {
    pub fn creator(source: Source) -> eframe::AppCreator<'static> {
        Box::new(|context| {
            let gpu = context.wgpu_render_state.clone().ok_or("eframe did not start wgpu")?;
            context.egui_ctx.set_theme(egui::Theme::Dark);
            let stage = Stage::new(&gpu, source)?;
            Ok(Box::new(Self { gpu, controls: Controls::default(), stage, error: None }))
        })
    }

    #[cfg(target_arch = "wasm32")]
    pub fn world(&self) -> &World {
        &self.stage.world
    }

    fn open(&mut self, source: Source) {
        self.error = Stage::new(&self.gpu, source).map(|stage| self.stage = stage).err();
    }

    fn show_panel(&mut self, ui: &mut Ui) {
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            ui.label("Scene");
            for built_in @ (name, text) in Source::BUILT_IN {
                if ui.selectable_label(self.stage.world.source.text == text, name).clicked() {
                    self.open(built_in.into());
                }
            }
        });
        self.controls.show(ui);
        ui.separator();
        let Stage { world, readout, tuning, export, .. } = &mut self.stage;
        readout.show(ui, world);
        ui.separator();
        export.show(ui, world);
        ui.separator();
        tuning.show(ui, world);
    }

    fn show_water(&mut self, ui: &mut Ui) {
        let water = ui.allocate_rect(ui.max_rect(), egui::Sense::drag());
        if !water.rect.is_positive() {
            return;
        }
        let whole = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        ui.painter().image(self.stage.canvas.texture(), water.rect, whole, egui::Color32::WHITE);

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        if let Err(error) = self.record_frame(ui, &water, &mut encoder) {
            self.error = Some(error);
            self.controls.paused = true;
        }
        // Even after an error, as the simulation has counted the steps that it recorded.
        self.gpu.queue.submit([encoder.finish()]);

        // Over the water, where it cannot push a slider out from under the pointer.
        if let Some(error) = self.stage.tuning.refusal().or(self.error.as_ref()) {
            let area = egui::Area::new(egui::Id::unique("error")).fixed_pos(water.rect.min + egui::Vec2::splat(12.0));
            area.interactable(false).show(ui.ctx(), |ui| {
                ui.set_max_width(water.rect.width() * 0.8);
                egui::Frame::popup(ui.style())
                    .show(ui, |ui| ui.colored_label(ui.visuals().warn_fg_color, error.to_string()));
            });
        }
    }

    fn record_frame(&mut self, ui: &Ui, water: &egui::Response, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let Self { controls, stage: Stage { world, camera, canvas, readout, surface, .. }, .. } = self;
        let pointer = controls.handle_pointer(ui, water, camera);
        if !controls.paused {
            let seconds = ui.input(|input| input.stable_dt).max(0.0);
            let steps = world.advance(encoder, Duration::from_secs_f32(seconds), pointer.as_ref())?;
            readout.add_frame(seconds, steps);
            if let Some((_, school)) = world.census().filter(|_| controls.follow) {
                camera.follow(school.centre, seconds);
            }
            ui.request_repaint();
        }
        camera.keep_above_floor(&world.simulation);

        let mut view = camera.view(water.rect.aspect_ratio()).with_fraction(world.clock.fraction());
        view.night = ui.animate_bool_with_time(egui::Id::unique("night"), controls.night, DUSK_SECONDS);
        let lighting = lighting(*surface, camera);
        let pixels = (water.rect.size() * ui.pixels_per_point()).round();
        canvas.resize([pixels.x as u32, pixels.y as u32]);
        canvas.draw(encoder, &mut world.simulation, view, &lighting)
    }
}

impl eframe::App for Viewer {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        egui::Panel::left("panel").exact_size(PANEL_WIDTH).resizable(false).show(ui, |ui| self.show_panel(ui));
        egui::CentralPanel::no_frame().show(ui, |ui| self.show_water(ui));
    }

    #[cfg(target_arch = "wasm32")]
    fn as_any_mut(&mut self) -> Option<&mut dyn std::any::Any> {
        Some(self)
    }
}

/// The sea's light, in water that clears as the camera backs away.
fn lighting(surface: f32, camera: &Camera) -> Lighting {
    let mut lighting = Lighting::default();
    lighting.surface = surface;
    lighting.visibility = lighting.visibility.max(3.0 * camera.distance());
    lighting
}
