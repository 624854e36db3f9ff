//! The public object, and its step. The files beside this one hold its other methods, by subject.

mod catching;
mod questions;
mod reading;
mod saving;
mod schools;
mod terrain;

use crate::clock::check_step_rate;
use crate::gpu::query::Queries;
use crate::gpu::step::{self, StepInputs, Stepper};
use crate::gpu::{Gpu, layout};
use crate::heightfield::Floor;
use crate::roster::Roster;
use crate::threat::{Capsule, Capsules};
use crate::{Error, Obstacle, Result, Threat, limits, wgpu};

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
    pub(crate) gpu: Gpu,
    pub(crate) roster: Roster,
    stepper: Stepper,
    queries: Option<Queries>,
    floor: Floor,
    threats: Capsules,
    obstacles: Capsules,
    step_rate: f64,
    steps: u64,
}

impl Simulation {
    /// The passes of a step, in the order that [`step_timed`](Self::step_timed) times them. Later releases may differ.
    pub const PASSES: &[&str] = &step::PASSES;

    /// An empty world over a flat floor at −30 m, whose steps are `1 / step_rate` seconds long.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless the rate is from 5 to 1,000, or if the device is short of WebGPU's default limits.
    pub fn new(device: &wgpu::Device, step_rate: f64) -> Result<Self> {
        check_step_rate(step_rate)?;
        check_limits(&device.limits())?;
        let gpu = Gpu::new(device)?;
        Ok(Self::empty(Stepper::new(&gpu)?, gpu, step_rate))
    }

    fn empty(stepper: Stepper, gpu: Gpu, step_rate: f64) -> Self {
        Self {
            gpu,
            roster: Roster::default(),
            stepper,
            queries: None,
            floor: Floor::Flat(DEFAULT_FLOOR),
            threats: Capsules::default(),
            obstacles: Capsules::default(),
            step_rate,
            steps: 0,
        }
    }

    /// Records one step: six dispatches, however many schools there are.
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
        let dt = self.step_rate.recip() as f32;
        let capsules = self.threats.now(self.step_rate).chain(self.obstacles.now(self.step_rate));
        let (blocks_at, awake_slots) = self.roster.awake();
        let inputs = StepInputs {
            frame: layout::Frame {
                step: self.steps as u32,
                dt,
                awake_slots,
                blocks_at,
                threats: self.threats.set.len() as u32,
                obstacles: self.obstacles.set.len() as u32,
                ..Default::default()
            },
            floor: &self.floor,
            capsules: &Vec::from_iter(capsules.map(|capsule| capsule.to_gpu(dt))),
            awake_span: self.roster.awake_span.clone(),
            any_partners: self.roster.any_partners(),
        };
        self.stepper.record(&mut self.gpu, encoder, &inputs, timestamps)?;
        self.steps += 1;
        self.threats.age += 1;
        self.obstacles.age += 1;
        Ok(())
    }

    /// Records the changes that wait for an encoder.
    pub(crate) fn sync(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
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
        self.gpu.bytes() + self.stepper.bytes() + self.queries.as_ref().map_or(0, Queries::bytes)
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Simulation(step {} at {} a second, room for {} fish)", self.steps, self.step_rate, self.capacity())
    }
}

fn check_limits(limits: &wgpu::Limits) -> Result<()> {
    let defaults = wgpu::Limits::default();
    type Limit = fn(&wgpu::Limits) -> u64;
    let needs: [(&str, Limit); 5] = [
        ("max_storage_buffers_per_shader_stage", |limits| limits.max_storage_buffers_per_shader_stage.into()),
        ("max_compute_invocations_per_workgroup", |limits| limits.max_compute_invocations_per_workgroup.into()),
        ("max_uniform_buffer_binding_size", |limits| limits.max_uniform_buffer_binding_size),
        ("max_storage_buffer_binding_size", |limits| limits.max_storage_buffer_binding_size),
        ("max_buffer_size", |limits| limits.max_buffer_size),
    ];
    match needs.into_iter().find(|(_, limit)| limit(limits) < limit(&defaults)) {
        Some((name, limit)) => Err(Error::invalid(
            name,
            limit(limits),
            format!("create the device with WebGPU's default of {}", limit(&defaults)),
        )),
        None => Ok(()),
    }
}
