//! The public object, and its step. The files beside this one hold its other methods, by subject.

mod catching;
mod custom;
pub mod drawing;
mod events;
pub mod leaps;
pub mod pipelines;
mod questions;
mod reading;
mod routes;
mod saving;
mod schools;
mod sleepers;
pub mod snapshot;
mod tanks;
mod terrain;
#[cfg(all(test, feature = "headless"))]
mod tests;
mod things;
mod viewpoints;
mod water;

use self::pipelines::Pipelines;
use self::tanks::Tanks;
#[cfg(doc)]
use crate::Error;
use crate::collision::shift::Body;
use crate::collision::tracks::WallTracks;
use crate::gpu::Gpu;
use crate::questions::kernels::Asker;
use crate::questions::newsreader::Newsreader;
use crate::roster::Roster;
use crate::step::{Bvhs, Inputs, Stage, Stages, Uniforms};
use crate::world::clock::check_step_rate;
use crate::world::surroundings::Surroundings;
use crate::{Census, Pending, Result, wgpu};

/// Any number of schools in one world, on the caller's device.
///
/// It never submits and never waits. Calls that take no encoder change the host's books at once, and reach the GPU in
/// the next call that takes one. So everything happens in the order of the calls, even within one encoder.
///
/// Submit encoders in the order that they were recorded in. If one is dropped instead, or its submit is rejected, its
/// steps, removals, holds and revivals never happen, though [`steps`](Self::steps) has counted the steps, and its
/// questions end in [`Error::NotSubmitted`]. Spawns, edits and terrain are not lost: once the loss is known, the next
/// encoder carries them again. Work that was recorded before then and relies on them does nothing, and its questions
/// end the same way.
///
/// Any call that takes an encoder, or makes room, may fail with [`Error::OutOfMemory`] or [`Error::Device`].
pub struct Simulation {
    pipelines: Pipelines,
    gpu: Gpu,
    roster: Roster,
    stages: Stages,
    uniforms: Uniforms,
    asker: Option<Asker>,
    newsreader: Newsreader,
    /// A census of the schools that have lately fallen asleep.
    survey: Option<Pending<Census>>,
    around: Surroundings,
    tracks: WallTracks,
    tanks: Tanks,
    bvhs: Bvhs,
    step_rate: f64,
    steps: u64,
    /// The first step that needs no schedule, as things stand.
    scheduled_until: u64,
}

impl Simulation {
    /// The passes of a step, in the order that [`step_timed`](Self::step_timed) times them. Later releases may differ.
    pub const PASSES: &[&str] = &Stage::NAMES;

    /// An empty world over a flat floor at −30 m, whose steps are `1 / step_rate` seconds long.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless the rate is from 5 to 1,000, or if the device is short of a limit that the library
    /// uses. [`Error::Shader`] if its compiler rejects a kernel; a browser tells only the device's handler of that.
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
            gpu: Gpu::new(pipelines.device(), pipelines.confirm())?,
            roster: Roster::default(),
            stages: pipelines.stages(),
            uniforms: Uniforms::new(pipelines.device())?,
            asker: None,
            newsreader: Newsreader::new(pipelines.device(), pipelines.forget())?,
            survey: None,
            around: Surroundings::default(),
            tracks: WallTracks::default(),
            tanks: Tanks::default(),
            bvhs: Bvhs::default(),
            step_rate,
            steps: 0,
            scheduled_until: 0,
        })
    }

    /// Records one step, in one compute pass however many schools there are, and a tiny one before it after any change.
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
        let passages = self.tracks.passages(&self.around, self.step_rate);
        let moves = |solid: u32| {
            let moves_by_itself = self.around.solids.set.get(solid as usize).is_some_and(Body::moves_by_itself);
            moves_by_itself || passages.solids.origins.contains_key(&(solid as usize))
        };
        self.roster.ride_tanks(moves, self.steps);
        if std::mem::take(&mut self.roster.has_new_tanks) {
            self.bvhs.set_tanks(self.roster.tanks());
        }
        self.bvhs.update(&mut self.gpu.tables.bvh, &self.around, &passages, self.step_rate);
        if self.bvhs.any_lures || self.roster.totals.hunters > 0 {
            self.gpu.make_room_for_drives()?;
        }
        let is_scheduled = self.prepare_schedule()?;
        self.sync(encoder)?;
        let inputs = Inputs {
            step: self.steps,
            step_rate: self.step_rate,
            roster: &self.roster,
            around: &self.around,
            bvhs: &self.bvhs,
            has_force: self.stages.force.is_some(),
            is_scheduled,
        };
        let resources = self.uniforms.prepare(&mut self.gpu, encoder, &inputs)?;
        self.stages.record(encoder, &resources, timestamps);
        self.steps += 1;
        self.around.step();
        self.roster.step();
        if self.tracks.pass(passages, self.step_rate) {
            self.bvhs.mark_stale();
        }
        self.tanks.forget();
        Ok(())
    }

    /// Records the changes that wait for an encoder.
    fn sync(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        self.roster.update_tables(&mut self.gpu.tables.schools, &mut self.gpu.tables.lists, self.step_rate);
        self.gpu.sync(encoder, &self.around)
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
