//! All that the fish swim among.

use std::collections::HashSet;

use glam::{DVec2, DVec3};

use super::capsule::Capsule;
use super::heightfield::{Floor, Sheet};
use super::tree::Bounds;
use super::walls::Walls;
use crate::{Error, Flow, Heightfield, Mesh, Result, School, Solid, limits};

/// The height of the floor until another is set, in metres.
pub const DEFAULT_FLOOR: f32 = -30.0;

#[derive(Clone, Debug)]
pub struct Surroundings {
    pub floor: Floor,
    /// What is added to each school's own surface.
    pub surface: Option<Heightfield>,
    pub flows: Vec<Flow>,
    pub force_uniforms: [[f32; 4]; limits::FORCE_UNIFORMS as usize],
    pub threats: Moving<Capsule>,
    pub obstacles: Moving<Capsule>,
    pub solids: Moving<Solid>,
}

impl Default for Surroundings {
    fn default() -> Self {
        Self {
            floor: Floor::Flat(DEFAULT_FLOOR),
            surface: None,
            flows: Vec::new(),
            force_uniforms: Default::default(),
            threats: Moving::NONE,
            obstacles: Moving::NONE,
            solids: Moving::NONE,
        }
    }
}

impl Surroundings {
    pub fn step(&mut self) {
        self.threats.age += 1;
        self.obstacles.age += 1;
        self.solids.age += 1;
    }

    pub fn field(&self, sheet: Sheet) -> Option<&Heightfield> {
        match sheet {
            Sheet::Floor => self.floor.field(),
            Sheet::Surface => self.surface.as_ref(),
        }
    }

    /// How far the water at an x and z is above each school's own surface.
    pub fn level_at(&self, point: DVec2) -> f32 {
        self.surface.as_ref().and_then(|surface| surface.height_at(point)).unwrap_or(0.0)
    }

    /// The walls that are now within `margin` metres of a box. All the solids are there, under their own indices.
    pub fn walls_near(&self, near: Bounds, margin: f64, step_rate: f64) -> Walls<'_> {
        let is_near = |bounds: Bounds| (bounds.min - near.max).max(near.min - bounds.max).max_element() <= margin;
        let capsules = self.obstacles.now(step_rate).filter(|capsule| is_near(capsule.bounds()));
        Walls::new(self, capsules.collect(), self.solids.now(step_rate).collect(), is_near)
    }

    /// The walls that a school may spawn among.
    pub fn walls_of(&self, school: &School, step_rate: f64) -> Walls<'_> {
        let school = school.at_its_start();
        let radius = f64::from(school.home_radius);
        let home = Bounds::around(school.anchor(), DVec3::new(radius, f64::INFINITY, radius), 0.0);
        self.walls_near(home, school.perception().into(), step_rate)
    }
}

/// Something that moves on by itself.
pub trait Moves {
    fn after(&self, seconds: f64) -> Self;
    /// In metres.
    fn bounds(&self) -> Bounds;
}

/// Things as they were set, and for how many steps they have been moving since.
#[derive(Clone, Debug, PartialEq)]
pub struct Moving<T> {
    pub set: Vec<T>,
    pub age: u64,
}

impl<T: Moves> Moving<T> {
    const NONE: Self = Self { set: Vec::new(), age: 0 };

    pub fn new(field: &str, most: u32, things: impl ExactSizeIterator<Item = Result<T>>) -> Result<Self> {
        if things.len() > most as usize {
            return Err(Error::invalid(field, format!("{} long", things.len()), format!("set at most {most}")));
        }
        let numbered = things.enumerate().map(|(index, thing)| {
            thing.map_err(|error| match error {
                Error::Invalid { field: inner, value, fix } => {
                    Error::invalid(format!("{field}[{index}].{inner}"), value, fix)
                }
                other => other,
            })
        });
        Ok(Self { set: numbered.collect::<Result<_>>()?, age: 0 })
    }

    pub fn one_now(&self, index: usize, step_rate: f64) -> T {
        self.set[index].after(self.age as f64 / step_rate)
    }

    pub fn now(&self, step_rate: f64) -> impl Iterator<Item = T> {
        (0..self.set.len()).map(move |index| self.one_now(index, step_rate))
    }
}

impl Moving<Solid> {
    pub fn of_solids(solids: &[Solid]) -> Result<Self> {
        let solids = Self::new("solids", limits::SOLIDS, solids.iter().cloned().map(Solid::validated))?;
        let triangles: usize = solids.meshes().iter().map(|mesh| mesh.triangles().len()).sum();
        if triangles > limits::TRIANGLES as usize {
            let fix = format!("use at most {} in all; clones of one mesh count once", limits::TRIANGLES);
            return Err(Error::invalid("solids", format!("made of {triangles} triangles"), fix));
        }
        Ok(solids)
    }

    /// Each mesh once, in the order of first use.
    pub fn meshes(&self) -> Vec<&Mesh> {
        let mut seen = HashSet::new();
        self.set.iter().map(|solid| &solid.mesh).filter(|mesh| seen.insert(mesh.address())).collect()
    }
}
