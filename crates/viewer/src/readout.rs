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

    /// Always four lines, so that what is below them holds still.
    pub fn show(&self, ui: &mut Ui, world: &World) {
        let (step, detail) = describe_step(world.timer.time());
        ui.label(format!("Step: {step}"))
            .on_hover_text("Drawing is left out, and GPU times leave out uploads. Browsers may round times to 0.1 ms.");
        ui.weak(detail);

        let frame = self.frame_seconds.get().zip(self.steps_per_frame.get()).map(|(seconds, steps)| {
            let speed = f64::from(steps / seconds) / world.simulation.step_rate();
            format!("Frame: {:.0} ms, at {speed:.2} × real time", seconds * 1e3)
        });
        ui.label(frame.as_deref().unwrap_or("Frame: not timed yet"));

        let census = world.census().map(|(step, school)| {
            format!("At step {step}: polarisation {:.2}, {:.1} neighbours", school.polarisation, school.mean_neighbours)
        });
        ui.label(census.as_deref().unwrap_or("No census yet"));
    }
}

/// A headline and its detail.
fn describe_step(time: Option<StepTime>) -> (String, String) {
    match time {
        Some(StepTime::Gpu(passes)) => {
            let named = Simulation::PASSES.iter().zip(&passes).map(|(name, time)| format!("{name} {time:.2}"));
            (format!("{:.2} ms in its GPU passes", passes.iter().sum::<f32>()), Vec::from_iter(named).join(", "))
        }
        Some(StepTime::Recording(time)) => {
            (format!("{time:.2} ms to record, on the CPU"), "The GPU's time is unknown: it has no timestamps.".into())
        }
        None => ("not timed yet".into(), String::new()),
    }
}
