//! Scene files: a world, and when things come and go in it. `docs/scenes.md` lists the keys.

mod camera;
mod capsules;
#[cfg(feature = "usd")]
pub mod contents;
mod files;
mod models;
mod oversights;
mod parse;
mod resume;
pub mod single;
mod size;
mod table;
mod threats;
mod timed;

use std::collections::HashMap;
use std::path::PathBuf;

use self::camera::CameraTrack;
pub use self::camera::SceneCamera;
use self::threats::SceneThreat;
use self::timed::{SceneSchool, Timed, first_past};
use crate::formats::file::Fault;
use crate::roster::check_host_memory;
use crate::spawn::placement;
use crate::world::heightfield::Floor;
use crate::world::moving::{Moves, Moving};
use crate::world::point::check_point;
use crate::world::surroundings::Surroundings;
use crate::{Error, Flow, Heightfield, Obstacle, Pipelines, Result, School, Simulation, Solid, limits, wgpu};

/// A scene file, read and checked.
///
/// [`start`](Self::start) makes its simulation. Call [`apply`](Self::apply) after each step to play what is timed.
/// Each school's [`label`](School::label) is its index in the scene.
#[derive(Clone)]
pub struct Scene {
    path: PathBuf,
    /// Kept for the line numbers of faults that only show when a school spawns.
    text: String,
    files: Vec<PathBuf>,
    warnings: Vec<String>,
    seed: u64,
    step_rate: f64,
    floor: Floor,
    surface: Option<Heightfield>,
    flows: Vec<Flow>,
    schools: Vec<Timed<SceneSchool>>,
    threats: Vec<Timed<SceneThreat>>,
    obstacles: Vec<Timed<Obstacle>>,
    solids: Vec<Timed<Solid>>,
    #[cfg_attr(not(feature = "usd"), expect(dead_code))]
    solid_files: Vec<String>,
    camera: CameraTrack,
    #[cfg_attr(not(all(feature = "render", feature = "mesh")), expect(dead_code))]
    dresses: Vec<models::Dress>,
}

impl Scene {
    /// What its files or its keys say that was not honoured. Show these to the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Every file that it was read from, to watch for changes or to keep from being overwritten.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Gives a renderer the models of the schools that have a `mesh`. It needs the features `render` and `mesh`.
    ///
    /// # Errors
    /// Those of [`FishRenderer::set_model`](crate::render::FishRenderer::set_model).
    #[cfg(all(feature = "render", feature = "mesh"))]
    pub fn set_models(&self, queue: &wgpu::Queue, renderer: &mut crate::render::FishRenderer) -> Result<()> {
        self.dresses.iter().try_for_each(|dress| dress.put_on(queue, renderer))
    }

    /// Gives instances of your own the lengths of those models' clips, so that their tails keep time with a renderer's.
    ///
    /// # Errors
    /// Those of [`Instances::set_motion`](crate::Instances::set_motion).
    #[cfg(all(feature = "render", feature = "mesh"))]
    pub fn set_motions(&self, instances: &mut crate::Instances) -> Result<()> {
        self.dresses.iter().try_for_each(|dress| dress.set_motion(instances))
    }

    /// Its camera at a time in seconds, if it has a `[[camera]]`. That stands still before the time of the first
    /// table, and after that of the last.
    pub fn camera_at(&self, seconds: f64) -> Option<SceneCamera> {
        self.camera.at(seconds)
    }

    /// The same scene with another seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Makes the scene's simulation, at time zero.
    ///
    /// # Errors
    /// [`Error::File`] for a school that has too little water or no way to its goal, now or when it starts, or that the
    /// device cannot hold.
    pub fn start(&self, device: &wgpu::Device) -> Result<Simulation> {
        self.start_with(&Pipelines::new(device)?)
    }

    /// As [`start`](Self::start), with pipelines that are already compiled.
    ///
    /// # Errors
    /// As [`start`](Self::start).
    pub fn start_with(&self, pipelines: &Pipelines) -> Result<Simulation> {
        let mut simulation = Simulation::with_pipelines(pipelines, self.step_rate)?;
        let (first, later): (Vec<_>, Vec<_>) =
            (0..self.schools.len()).partition(|index| self.schools[*index].steps.start == 0);
        let fish: u64 = first.iter().map(|index| u64::from(self.schools[*index].item.school.count)).sum();
        self.check_room(pipelines.device())?;
        let mut around =
            Surroundings { floor: self.floor.clone(), surface: self.surface.clone(), ..Default::default() };
        for index in later {
            let step = self.schools[index].steps.start;
            around.solids = Moving::of_solids(&Vec::from_iter(self.solids_at(step).map(|(_, solid)| solid)))?;
            let obstacles = self.obstacles_at(step);
            around.obstacles = Moving::new("obstacles", limits::OBSTACLES, obstacles.iter().map(Obstacle::to_capsule))?;
            let placed = self.school_on_its_way(index, step, &around).and_then(|school| {
                check_host_memory(school.count).and_then(|()| placement::place(&school, &around, self.step_rate))
            });
            drop(placed.map_err(|error| self.fault_of(index, error))?);
        }
        simulation.reserve(fish as u32)?;
        simulation.replace_floor(self.floor.clone()).map_err(|error| Fault::new(error).in_file(&self.path))?;
        simulation.set_surface(self.surface.clone()).map_err(|error| Fault::new(error).in_file(&self.path))?;
        simulation.set_flows(&self.flows)?;
        self.apply(&mut simulation)?;
        Ok(simulation)
    }

    fn check_room(&self, device: &wgpu::Device) -> Result<()> {
        let room = limits::max_fish(&device.limits());
        match first_past(&self.schools, |school| school.school.count, room) {
            Some((index, count)) => Err(self.fault_of(index, Error::TooManyFish { count, room })),
            None => Ok(()),
        }
    }

    /// Sets the threats, obstacles and solids of the simulation's present step, and spawns and despawns the schools
    /// that start or end at it. With `full_rate_within`, it makes the camera's eye the one viewpoint. Calling it again
    /// at one step changes nothing.
    ///
    /// # Errors
    /// [`Error::File`] for a school that cannot spawn.
    pub fn apply(&self, simulation: &mut Simulation) -> Result<()> {
        let step = simulation.steps();
        let threats = self.present(&self.threats, step).filter_map(|(threat, age)| threat.after(age, self.step_rate));
        simulation.set_threats(&Vec::from_iter(threats))?;
        if let Some(viewpoint) = self.camera.viewpoint_at(step as f64 / self.step_rate) {
            simulation.set_viewpoints(&[viewpoint])?;
        }
        simulation.set_obstacles(&self.obstacles_at(step))?;
        if self.solids.iter().any(|solid| [solid.steps.start, solid.steps.end].contains(&step)) {
            simulation.set_solids(&Vec::from_iter(self.solids_at(step).map(|(_, solid)| solid)))?;
        }

        let is_due = |index: &usize| [self.schools[*index].steps.start, self.schools[*index].steps.end].contains(&step);
        let (starting, ending): (Vec<_>, Vec<_>) =
            (0..self.schools.len()).filter(is_due).partition(|index| self.schools[*index].steps.contains(&step));
        if starting.is_empty() && ending.is_empty() {
            return Ok(());
        }
        let live: HashMap<_, _> = simulation.schools().map(|(id, school)| (school.label as usize, id)).collect();
        ending.iter().filter_map(|index| live.get(index)).try_for_each(|id| simulation.despawn(*id))?;
        for index in starting.into_iter().filter(|index| !live.contains_key(index)) {
            let school = self.school_on_its_way(index, step, simulation.surroundings());
            school.and_then(|school| simulation.spawn(school)).map_err(|error| self.fault_of(index, error))?;
        }
        Ok(())
    }

    /// Those that are there at a step, moved on from their start. One that has left the world is dropped.
    fn obstacles_at(&self, step: u64) -> Vec<Obstacle> {
        let moved = self.present(&self.obstacles, step).filter_map(|(obstacle, age)| {
            let [a, b] = [obstacle.a, obstacle.b].map(|end| end + obstacle.velocity.as_dvec3() * age);
            check_point("", a).and(check_point("", b)).ok().map(|()| Obstacle { a, b, ..*obstacle })
        });
        moved.collect()
    }

    /// The same for the solids, each with its index in the scene.
    fn solids_at(&self, step: u64) -> impl Iterator<Item = (u32, Solid)> {
        (0..).zip(&self.solids).filter(move |(_, timed)| timed.steps.contains(&step)).filter_map(
            move |(index, timed)| {
                Some((index, timed.item.after((step - timed.steps.start) as f64 / self.step_rate).validated().ok()?))
            },
        )
    }

    /// What is there at a step, each with the seconds since its start.
    fn present<'a, T>(&self, timed: &'a [Timed<T>], step: u64) -> impl Iterator<Item = (&'a T, f64)> {
        let present = timed.iter().filter(move |timed| timed.steps.contains(&step));
        present.map(move |timed| (&timed.item, (step - timed.steps.start) as f64 / self.step_rate))
    }

    fn school(&self, index: usize, step: u64) -> School {
        let Timed { item, steps } = &self.schools[index];
        let inside = item.school.inside.and_then(|tank| self.solids_at(step).position(|(index, _)| index == tank));
        let (seed, inside) = (item.seed_in(self.seed, steps.start, &self.floor), inside.map(|place| place as u32));
        School { seed, inside, label: index as u64, ..item.school.clone() }
    }

    fn school_on_its_way(&self, index: usize, step: u64, around: &Surroundings) -> Result<School> {
        self.schools[index].item.on_its_way(self.school(index, step), around, self.step_rate)
    }

    fn fault_of(&self, school: usize, error: Error) -> Error {
        let offset = self.schools[school].item.offset;
        let key = if matches!(error, Error::NoRoute { .. }) { " `goal`:" } else { "" };
        Fault::at(self.text.as_bytes(), offset, format!("school {school}:{key} {error}")).in_file(&self.path)
    }
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scene").field("path", &self.path).field("seed", &self.seed).finish_non_exhaustive()
    }
}
