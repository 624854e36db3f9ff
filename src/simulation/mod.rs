//! The public object, and its step. The files beside this one hold its other methods, by subject.

mod catching;
pub mod drawing;
pub mod pipelines;
mod questions;
mod reading;
mod saving;
mod schools;
pub mod snapshot;
mod terrain;
#[cfg(all(test, feature = "headless"))]
mod tests;

use self::pipelines::Pipelines;
#[cfg(doc)]
use crate::Error;
use crate::gpu::Gpu;
use crate::questions::kernels::Asker;
use crate::roster::Roster;
use crate::step::{Inputs, Stage, Stages, Uniforms};
use crate::world::clock::check_step_rate;
use crate::world::heightfield::Floor;
use crate::world::threat::{Capsule, Capsules};
use crate::{Obstacle, Result, Threat, limits, wgpu};

/// The height of the floor until another is set, in metres.
pub(crate) const DEFAULT_FLOOR: f32 = -30.0;

/// Any number of schools in one world, on the caller's device.
///
/// It never submits and never waits. Calls that take no encoder change the host's books at once, and reach the GPU in
/// the next call that takes one. So everything happens in the order of the calls, even within one encoder.
///
/// Submit encoders in the order that they were recorded in. If one is dropped instead, its steps, removals and holds
/// never happen, though [`steps`](Self::steps) has counted the steps, and its questions end in
/// [`Error::NotSubmitted`]. Spawns, edits and terrain are not lost: the next encoder carries them again.
///
/// Any call that takes an encoder, or makes room, may fail with [`Error::OutOfMemory`] or [`Error::Device`].
pub struct Simulation {
    pipelines: Pipelines,
    gpu: Gpu,
    roster: Roster,
    stages: Stages,
    uniforms: Uniforms,
    asker: Option<Asker>,
    floor: Floor,
    threats: Capsules,
    obstacles: Capsules,
    step_rate: f64,
    steps: u64,
}

impl Simulation {
    /// The passes of a step, in the order that [`step_timed`](Self::step_timed) times them. Later releases may differ.
    pub const PASSES: &[&str] = &Stage::NAMES;

    /// An empty world over a flat floor at −30 m, whose steps are `1 / step_rate` seconds long.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless the rate is from 5 to 1,000, or if the device is short of WebGPU's default limits.
    pub fn new(device: &wgpu::Device, step_rate: f64) -> Result<Self> {
        check_step_rate(step_rate)?;
        Self::with_pipelines(&Pipelines::new(device)?, step_rate)
    }

    /// As [`new`](Self::new), on the device of these pipelines, and with nothing to compile.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless the rate is from 5 to 1,000.
    pub fn with_pipelines(pipelines: &Pipelines, step_rate: f64) -> Result<Self> {
        check_step_rate(step_rate)?;
        Ok(Self {
            pipelines: pipelines.clone(),
            gpu: Gpu::new(pipelines.device())?,
            roster: Roster::default(),
            stages: pipelines.stages(),
            uniforms: Uniforms::new(pipelines.device())?,
            asker: None,
            floor: Floor::Flat(DEFAULT_FLOOR),
            threats: Capsules::default(),
            obstacles: Capsules::default(),
            step_rate,
            steps: 0,
        })
    }

    /// Records one step, in one compute pass however many schools there are.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] if the changes that wait for it cannot be uploaded. They go on waiting.
    pub fn step(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        self.record_step(encoder, None)
    }

    /// As [`step`](Self::step), and writes timestamps `2 × i` and `2 × i + 1` around each of [`PASSES`](Self::PASSES).
    /// `timestamps` must be a timestamp query set with room for them all.
    ///
    /// # Errors
    /// As [`step`](Self::step).
    pub fn step_timed(&mut self, encoder: &mut wgpu::CommandEncoder, timestamps: &wgpu::QuerySet) -> Result<()> {
        self.record_step(encoder, Some(timestamps))
    }

    fn record_step(&mut self, encoder: &mut wgpu::CommandEncoder, timestamps: Option<&wgpu::QuerySet>) -> Result<()> {
        self.sync(encoder)?;
        let inputs = Inputs {
            step: self.steps,
            dt: self.step_rate.recip() as f32,
            roster: &self.roster,
            floor: &self.floor,
            threats: &Vec::from_iter(self.threats.now(self.step_rate)),
            obstacles: &Vec::from_iter(self.obstacles.now(self.step_rate)),
        };
        let resources = self.uniforms.prepare(&mut self.gpu, encoder, &inputs)?;
        self.stages.record(encoder, &resources, timestamps);
        self.steps += 1;
        self.threats.age += 1;
        self.obstacles.age += 1;
        Ok(())
    }

    /// Records the changes that wait for an encoder.
    fn sync(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        self.roster.update_tables(self.step_rate);
        self.gpu.sync(encoder, &mut self.roster.tables, &self.floor)
    }

    /// Replaces the threats and lures, for the steps recorded from now on.
    ///
    /// # Errors
    /// [`Error::Invalid`] for more than [`limits::THREATS`], or a number out of range.
    pub fn set_threats(&mut self, threats: &[Threat]) -> Result<()> {
        self.threats = Capsules::new("threats", limits::THREATS, threats.iter().map(Threat::to_capsule))?;
        Ok(())
    }

    /// Replaces the obstacles, for the steps recorded and the schools spawned from now on.
    ///
    /// # Errors
    /// [`Error::Invalid`] for more than [`limits::OBSTACLES`], or a number out of range.
    pub fn set_obstacles(&mut self, obstacles: &[Obstacle]) -> Result<()> {
        self.obstacles = Capsules::new("obstacles", limits::OBSTACLES, obstacles.iter().map(Obstacle::to_capsule))?;
        Ok(())
    }

    /// The threats and lures, where they now are.
    pub fn threats(&self) -> impl Iterator<Item = Threat> {
        let threat =
            |Capsule { a, b, radius, velocity, strength }| Threat { a, b, fear_radius: radius, velocity, strength };
        self.threats.now(self.step_rate).map(threat)
    }

    /// The obstacles, where they now are.
    pub fn obstacles(&self) -> impl Iterator<Item = Obstacle> {
        self.obstacles.now(self.step_rate).map(|Capsule { a, b, radius, velocity, .. }| Obstacle {
            a,
            b,
            radius,
            velocity,
        })
    }

    /// Steps a second.
    pub fn step_rate(&self) -> f64 {
        self.step_rate
    }

    /// How many steps have been recorded.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The GPU memory that it holds between calls, in bytes. Pending answers and [`Instances`](crate::Instances) hold
    /// their own.
    pub fn gpu_bytes(&self) -> u64 {
        self.gpu.bytes() + self.uniforms.bytes() + self.asker.as_ref().map_or(0, Asker::bytes)
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Simulation(step {} at {} a second, room for {} fish)", self.steps, self.step_rate, self.capacity())
    }
}
