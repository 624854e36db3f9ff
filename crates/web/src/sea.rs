//! A simulation with its clock, and its schools by number.

use std::rc::Rc;
use std::time::Duration;

use shoaling::{Clock, SceneTable, SchoolId, Simulation, limits};
use wasm_bindgen::prelude::*;

use crate::gpu::{Gpu, Recorder};
use crate::refusal::{Refusal, Result};
use crate::viewpoints::{ViewpointList, Viewpoints};

#[wasm_bindgen]
pub struct Sea {
    pub(crate) recorder: Recorder,
    pub(crate) simulation: Simulation,
    /// Every school that it has had, in spawn order. A page knows each by its place here, which no other ever takes.
    pub(crate) schools: Rc<Vec<SchoolId>>,
    pub(crate) viewpoints: Viewpoints,
    clock: Clock,
    seed: u64,
}

#[wasm_bindgen]
impl Sea {
    #[wasm_bindgen(constructor)]
    pub fn new(gpu: &Gpu, step_rate: f64, seed: u64) -> Result<Sea> {
        let (simulation, clock) = (Simulation::with_pipelines(&gpu.pipelines, step_rate)?, Clock::new(step_rate)?);
        Ok(Self {
            recorder: Recorder::new(gpu),
            simulation,
            schools: Rc::default(),
            viewpoints: Viewpoints::default(),
            clock,
            seed,
        })
    }

    pub fn spawn(&mut self, keys: &str) -> Result<usize> {
        let school = SceneTable::new(keys).school(&self.simulation, self.seed)?;
        let id = self.simulation.spawn(school)?;
        Rc::make_mut(&mut self.schools).push(id);
        Ok(self.schools.len() - 1)
    }

    /// `keys` are all of the school's. What the simulation has worked out or kept up to date stays, unless a key that
    /// decides it is among the `changed`.
    pub fn edit(&mut self, school: usize, keys: &str, changed: Vec<String>) -> Result {
        let (id, mut new) = (self.id(school)?, SceneTable::new(keys).school(&self.simulation, self.seed)?);
        let keeps = |prefix: &str| !changed.iter().any(|key| key.starts_with(prefix));
        Ok(self.simulation.edit(id, |old| {
            if keeps("seed") {
                new.seed = old.seed;
            }
            if keeps("inside") {
                new.inside = old.inside;
            }
            if keeps("path") && keeps("goal") {
                new.path = old.path.take();
            }
            *old = new;
        })?)
    }

    pub fn despawn(&mut self, school: usize) -> Result {
        Ok(self.simulation.despawn(self.id(school)?)?)
    }

    /// Makes the eye of each picture a viewpoint.
    pub fn follow_camera(&mut self, full_rate_within: f32, sleep_beyond: Option<f32>) -> Result {
        self.viewpoints = Viewpoints::with_camera(&mut self.simulation, full_rate_within, sleep_beyond)?;
        Ok(())
    }

    pub fn set_viewpoints(&mut self, list: &ViewpointList) -> Result {
        self.viewpoints.set_own(&mut self.simulation, list.0.clone())
    }

    /// Records the steps that are owed for so much time, and says how many. They wait for the next submit.
    pub fn advance(&mut self, seconds: f64) -> Result<u32> {
        let no_time = |_| Refusal(format!("`seconds` is {seconds}: use a finite number from 0"));
        let steps = self.clock.advance(Duration::try_from_secs_f64(seconds).map_err(no_time)?);
        // A clock owes as many steps as one submit may hold.
        self.recorder.flush();
        (0..steps).try_for_each(|_| self.simulation.step(self.recorder.encoder()))?;
        Ok(steps)
    }

    pub fn flush(&mut self) {
        self.recorder.flush();
    }

    pub fn step(&mut self, steps: u32) -> Result {
        self.recorder.flush();
        for first in (0..steps).step_by(limits::STEPS_PER_SUBMIT as usize) {
            let steps = (steps - first).min(limits::STEPS_PER_SUBMIT);
            self.recorder.submit(|encoder| (0..steps).try_for_each(|_| self.simulation.step(encoder)))?;
        }
        Ok(())
    }

    pub fn fraction(&self) -> f32 {
        self.clock.fraction()
    }

    pub fn steps(&self) -> f64 {
        self.simulation.steps() as f64
    }
}

impl Sea {
    pub fn id(&self, school: usize) -> Result<SchoolId> {
        let live = self.schools.get(school).copied().filter(|id| self.simulation.school(*id).is_ok());
        live.ok_or_else(|| Refusal(format!("`school` is {school}: use the number of a school that is live")))
    }
}
