//! A scene in play: its simulation, its clock, and what was last heard from the GPU.

use std::time::Duration;

use shoaling::{Census, Clock, Pending, Result, Scene, School, SchoolId, SchoolSummary, Simulation, Threat};

use crate::source::Source;
use crate::timer::StepTimer;

/// A slow adapter gets slow motion, not frames that each owe more steps than the last. In seconds.
const MAX_CATCH_UP: f64 = 1.0 / 15.0;

pub struct World {
    pub source: Source,
    pub simulation: Simulation,
    pub clock: Clock,
    pub timer: StepTimer,
    /// The school that was picked for tuning. It may since have left the scene.
    pub picked: Option<SchoolId>,
    pub scene: Scene,
    census: Option<Census>,
    next_census: Option<Pending<Census>>,
}

impl World {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, source: Source) -> Result<Self> {
        let scene = Scene::from_text(&source.path, &source.text)?;
        let simulation = scene.start(device)?;
        let mut clock = Clock::new(simulation.step_rate())?;
        clock.set_max_steps((MAX_CATCH_UP * simulation.step_rate()).ceil() as u32);
        let timer = StepTimer::new(device, queue);
        Ok(Self { source, simulation, clock, timer, picked: None, scene, census: None, next_census: None })
    }

    /// Records the steps that a frame is owed, and returns how many.
    pub fn advance(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame_time: Duration,
        pointer: Option<&Threat>,
    ) -> Result<u32> {
        let steps = self.clock.advance(frame_time);
        for _ in 0..steps {
            // The scene sets its threats again after each step, which takes the pointer away.
            let threats = pointer.cloned().into_iter().chain(self.simulation.threats());
            self.simulation.set_threats(&Vec::from_iter(threats.take(shoaling::limits::THREATS as usize)))?;
            self.timer.step(&mut self.simulation, encoder)?;
            self.scene.apply(&mut self.simulation)?;
        }
        self.take_census(encoder)?;
        Ok(steps)
    }

    /// Keeps one census in flight.
    fn take_census(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        if let Some(answer) = self.next_census.as_mut().and_then(Pending::try_take) {
            self.next_census = None;
            self.census = Some(answer?);
        }
        if self.next_census.is_none() {
            self.next_census = Some(self.simulation.census(encoder)?);
        }
        Ok(())
    }

    /// The school that the sliders change and the camera follows: the one picked, or else the oldest.
    pub fn tuned(&self) -> Option<(SchoolId, &School)> {
        let picked = self.picked.and_then(|id| Some((id, self.simulation.school(id).ok()?)));
        picked.or_else(|| self.simulation.schools().next())
    }

    /// The tuned school in the latest census, and the step that it was taken at.
    pub fn census(&self) -> Option<(u64, &SchoolSummary)> {
        let (census, (id, _)) = (self.census.as_ref()?, self.tuned()?);
        Some((census.step, census.schools.iter().find(|summary| summary.school == id)?))
    }
}

#[cfg(test)]
mod tests {
    use shoaling::Headless;

    use super::*;

    const FRAME: Duration = Duration::from_millis(50);

    fn pond(gpu: &Headless) -> Result<World> {
        World::new(gpu.device(), gpu.queue(), Source::built_in("pond").unwrap())
    }

    #[test]
    fn a_long_frame_catches_up_only_a_few_steps() -> Result<()> {
        let gpu = Headless::new()?;
        let mut world = pond(&gpu)?;
        assert_eq!(gpu.run(|encoder| world.advance(encoder, Duration::from_secs(10), None))?, 4);
        Ok(())
    }

    #[test]
    fn fish_flee_the_pointer_though_the_scene_sets_threats() -> Result<()> {
        let gpu = Headless::new()?;
        let mean_distance = |pointer: Option<&Threat>| -> Result<f64> {
            let mut world = pond(&gpu)?;
            for _ in 0..40 {
                gpu.run(|encoder| world.advance(encoder, FRAME, pointer))?;
            }
            let fish = gpu.read_fish(&mut world.simulation)?;
            Ok(fish.iter().map(|fish| fish.position.with_y(0.0).length()).sum::<f64>() / fish.len() as f64)
        };
        let pointer = Threat::capsule([0.0, 5.0, 0.0], [0.0, -5.0, 0.0], 4.0);
        let (calm, scared) = (mean_distance(None)?, mean_distance(Some(&pointer))?);
        assert!(scared > calm + 0.5, "{calm} m when calm, and {scared} m when scared");
        Ok(())
    }
}
