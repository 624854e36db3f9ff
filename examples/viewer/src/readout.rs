//! How long steps and frames take, with a word on what each number measures.

use eframe::egui::Ui;
use shoaling::Simulation;

use crate::timer::{Smoothed, StepTime};
use crate::world::World;

#[derive(Default)]
pub struct Readout {
    frame_seconds: Smoothed,
    steps_per_frame: Smoothed,
}

impl Readout {
    pub fn add_frame(&mut self, seconds: f32, steps: u32) {
        self.frame_seconds.add(seconds);
        self.steps_per_frame.add(steps as f32);
    }

    pub fn show(&self, ui: &mut Ui, world: &World) {
        match world.timer.time() {
            StepTime::Gpu(passes) => {
                ui.label(format!("Step: {:.2} ms in its GPU passes", passes.iter().sum::<f32>())).on_hover_text(
                    "From GPU timestamps. Uploads and drawing are left out. Browsers may round them to 0.1 ms.",
                );
                let named = Simulation::PASSES.iter().zip(passes).map(|(name, time)| format!("{name} {time:.2}"));
                ui.weak(Vec::from_iter(named).join(", "));
            }
            StepTime::Recording(time) => {
                ui.label(format!("Step: {time:.2} ms to record, on the CPU"));
                ui.weak("The GPU's time is unknown: it has no timestamps.");
            }
        }
        let seconds = self.frame_seconds.get();
        if seconds > 0.0 {
            let speed = f64::from(self.steps_per_frame.get() / seconds) / world.simulation.step_rate();
            ui.label(format!("Frame: {:.0} ms, at {speed:.1} × real time", seconds * 1e3));
        }
        if let Some((step, school)) = world.census() {
            let (polarisation, neighbours) = (school.polarisation, school.mean_neighbours);
            ui.label(format!("At step {step}: polarisation {polarisation:.2}, {neighbours:.1} neighbours"));
        }
    }
}
