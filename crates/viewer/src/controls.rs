//! The switches, and what the pointer does in the water.

use eframe::egui::{self, Color32, Response, Ui};
use shoaling::Threat;
use shoaling::glam::Vec2;

use crate::camera::{Camera, POINTER_RADIUS};

const RADIANS_PER_POINT: f32 = 0.006;
/// Scrolling this far doubles or halves the camera's distance.
const POINTS_PER_DOUBLING: f32 = 300.0;

pub struct Controls {
    pub paused: bool,
    pub night: bool,
    pub follow: bool,
    /// The pointer's [`Threat::strength`], unless the fish ignore it.
    strength: Option<f32>,
}

impl Default for Controls {
    fn default() -> Self {
        Self { paused: false, night: false, follow: true, strength: Some(1.0) }
    }
}

impl Controls {
    pub fn show(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.paused, "Pause");
            ui.checkbox(&mut self.night, "Night");
            ui.checkbox(&mut self.follow, "Follow the school");
        });
        ui.horizontal(|ui| {
            ui.label("Pointer");
            for (strength, name) in [(Some(1.0), "threat"), (Some(-1.0), "lure"), (None, "nothing")] {
                ui.selectable_value(&mut self.strength, strength, name);
            }
        });
        ui.weak("Drag to orbit, and scroll to zoom.");
    }

    /// Moves the camera by the drags and scrolls over the water. A pointer that only hovers there is a threat.
    pub fn handle_pointer(&self, ui: &Ui, water: &Response, camera: &mut Camera) -> Option<Threat> {
        let drag = water.drag_delta() * RADIANS_PER_POINT;
        camera.orbit(Vec2::new(drag.x, drag.y));

        let position = water.hover_pos()?;
        camera
            .zoom(ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / POINTS_PER_DOUBLING).exp2()));

        let strength = self.strength.filter(|_| !water.dragged())?;
        let half_height = water.rect.height() / 2.0;
        let ring = egui::Stroke::new(1.0, Color32::from_white_alpha(48));
        ui.painter_at(water.rect).circle_stroke(position, POINTER_RADIUS * half_height, ring);
        let point = (position - water.rect.center()) / half_height;
        Some(camera.threat_at(Vec2::new(point.x, -point.y)).with_strength(strength))
    }
}
