//! Sets the camera and the light for each frame of a shot.

use std::io::Write;

use shoaling::glam::{DVec3, Vec3Swizzles};
use shoaling::render::Lighting;
use shoaling::{School, Simulation, View};

use super::canvas::Canvas;
use crate::aim::{Aim, CLEAR_DISTANCES, FIELD_OF_VIEW, NO_FISH};
use crate::outcome::Result;
use crate::playback::Playback;
use crate::shot::Moment;

/// The nearest that a scene's own camera sees, in metres. One that frames a school sees from this share of the way.
const NEAR: f32 = 0.02;
/// The floor is drawn out to so many times the visibility, and follows a camera in so many strides to that radius.
const FLOOR_REACH: f32 = 4.0;
const FLOOR_STRIDES: f32 = 8.0;

pub struct Studio {
    canvas: Canvas,
    aim: Aim,
    lighting: Lighting,
    near: f32,
    is_night: bool,
    /// Where the floor is finest, and how far that moves at a time, in metres.
    floor: (DVec3, f64),
}

impl Studio {
    pub fn new(playback: &Playback, aim: Aim, size: [u32; 2], is_night: bool) -> Result<Self> {
        // These come from the scene's start and not the shot's, so that the pieces of a shot match.
        let camera = aim.camera_at(&playback.scene, 0.0).ok_or(NO_FISH)?;
        let distance = camera.eye.distance(camera.target) as f32;
        let (mut lighting, surface, clear_for, near) = match &aim {
            Aim::School(framing) if framing.from_above => {
                (Lighting::pond(), framing.surface, framing.clear_for, NEAR * distance)
            }
            Aim::School(framing) => (Lighting::default(), framing.surface, framing.clear_for, NEAR * distance),
            Aim::Scene { .. } => {
                (Lighting::default(), first_surface(playback, camera.target), CLEAR_DISTANCES * distance, NEAR)
            }
        };
        (lighting.surface, lighting.visibility) = (surface as f32, lighting.visibility.max(clear_for));
        let (centre, radius) =
            (camera.target.with_y(surface), (FLOOR_REACH * lighting.visibility.max(distance)).min(1e6));
        let mut canvas = Canvas::new(&playback.gpu, &playback.simulation, size, centre, radius)?;
        playback.scene.set_models(playback.gpu.queue(), &mut canvas.fish)?;
        Ok(Self { canvas, aim, lighting, near, is_night, floor: (centre, (radius / FLOOR_STRIDES).into()) })
    }

    /// Poses the fish for a frame that is not shown.
    pub fn rehearse(&mut self, playback: &mut Playback, moment: Moment) -> Result<()> {
        let (view, Playback { gpu, simulation, .. }) = (self.view(playback, moment)?, playback);
        Ok(gpu.run(|encoder| self.canvas.fish.prepare(gpu.queue(), encoder, simulation, &view, &self.lighting))?)
    }

    /// Writes a frame as RGBA, row by row.
    pub fn draw(&mut self, playback: &mut Playback, moment: Moment, out: &mut dyn Write) -> Result<()> {
        let view = self.view(playback, moment)?;
        if let (Aim::Scene { .. }, Some(camera)) = (&self.aim, playback.scene.camera_at(moment.seconds)) {
            let (middle, stride) = self.floor;
            let ahead = camera.eye + (camera.target - camera.eye).clamp_length_max(stride);
            let strides = ((ahead - middle) / stride).round().with_y(0.0);
            let moved = middle + strides * stride;
            // At the world's very edge the floor stays where it was.
            if strides != DVec3::ZERO && self.canvas.backdrop.move_floor(&playback.simulation, moved).is_ok() {
                self.floor.0 = moved;
            }
            let surface = surface_near(&playback.simulation, ahead);
            self.lighting.surface = surface.unwrap_or(self.lighting.surface);
        }
        self.canvas.draw(&playback.gpu, &mut playback.simulation, &view, &self.lighting, out)
    }

    fn view(&self, playback: &Playback, moment: Moment) -> Result<View> {
        let [width, height] = self.canvas.size.map(|side| side as f32);
        let camera = self.aim.camera_at(&playback.scene, moment.seconds).ok_or(NO_FISH)?;
        let mut view = camera.view(width / height, self.near).with_fraction(moment.fraction);
        view.night = self.is_night.into();
        // A long lens shows far fish large.
        let lens = ((FIELD_OF_VIEW / 2.0).tan() / (camera.fov / 2.0).tan()).max(1.0);
        view.detail_distance = Some(0.08 * height * lens as f32);
        Ok(view)
    }
}

/// Before any school has spawned, the water is taken to stand at zero.
fn first_surface(playback: &Playback, point: DVec3) -> f64 {
    surface_near(&playback.simulation, point).unwrap_or(0.0).into()
}

/// The water's height at a point, as the school with the nearest home has it.
fn surface_near(simulation: &Simulation, point: DVec3) -> Option<f32> {
    let distance = |school: &School| school.home.distance(point.xz());
    let nearest = simulation.schools().map(|(_, school)| school).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    Some(nearest.surface + simulation.surface_offset(point.xz()))
}
