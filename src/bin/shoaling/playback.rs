//! Plays a scene without a window.

use std::path::PathBuf;

use shoaling::{Fish, Headless, Scene, Simulation};

use crate::events::EventLog;
use crate::outcome::Result;

/// About this many fish-steps go in one submit.
const BATCH_FISH_STEPS: u64 = 200_000;
const MAX_BATCH_STEPS: u64 = 32;

#[derive(clap::Args)]
pub struct SceneArguments {
    /// The scene file
    pub scene: PathBuf,
    /// How long to simulate
    #[arg(long, value_name = "S", value_parser = parse_seconds, allow_negative_numbers = true)]
    pub seconds: f64,
    /// Use this in place of the scene's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub fn parse_seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds| (0.0..=1e9).contains(seconds))
        .ok_or("use a number of seconds from 0 to 1000000000")
}

impl SceneArguments {
    pub fn read(&self) -> Result<Scene> {
        let scene = Scene::read(&self.scene)?;
        crate::output::warn(scene.warnings());
        Ok(if let Some(seed) = self.seed { scene.with_seed(seed) } else { scene })
    }
}

pub struct Playback {
    pub gpu: Headless,
    pub scene: Scene,
    pub simulation: Simulation,
    pub progress: indicatif::ProgressBar,
    pub events: Option<EventLog>,
}

impl Playback {
    pub fn new(scene: Scene, begin: impl FnOnce(&Scene, &Headless) -> Result<Simulation>) -> Result<Self> {
        let gpu = Headless::with_adapter_limits()?;
        Ok(Self {
            simulation: begin(&scene, &gpu)?,
            gpu,
            scene,
            progress: crate::output::progress_bar(0),
            events: None,
        })
    }

    /// The nearest whole number of steps.
    pub fn steps_in(&self, seconds: f64) -> u64 {
        (seconds * self.simulation.step_rate()).round() as u64
    }

    pub fn play_to(&mut self, step: u64) -> Result<()> {
        let Self { gpu, scene, simulation, progress, events } = self;
        while simulation.steps() < step {
            let batch = (BATCH_FISH_STEPS / u64::from(simulation.capacity())).clamp(1, MAX_BATCH_STEPS);
            let batch = batch.min(step - simulation.steps());
            let mut answers = Vec::new();
            gpu.run(|encoder| {
                (0..batch).try_for_each(|_| {
                    simulation.step(encoder).and_then(|()| scene.apply(simulation))?;
                    let Some(log) = events else { return Ok(()) };
                    log.note_schools(simulation);
                    simulation.take_events(encoder).map(|answer| answers.push(answer))
                })
            })?;
            if let Some(log) = events {
                answers
                    .into_iter()
                    .try_for_each(|answer| log.write(&pollster::block_on(answer)?, simulation.step_rate()))?;
            }
            progress.inc(batch);
        }
        Ok(())
    }

    /// Every fish with its school's index in the scene, in that order and then by id.
    pub fn fish(&mut self) -> Result<Vec<(u64, Fish)>> {
        let fish = self.gpu.read_fish(&mut self.simulation)?.into_iter();
        let mut fish =
            fish.map(|fish| Ok((self.simulation.school(fish.school)?.label, fish))).collect::<Result<Vec<_>>>()?;
        fish.sort_by_key(|(school, _)| *school);
        Ok(fish)
    }
}
