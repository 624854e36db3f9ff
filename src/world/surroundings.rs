//! All that the fish swim among.

use glam::DVec2;

use super::capsule::Capsule;
use super::heightfield::{Floor, Sheet};
use super::moving::Moving;
use crate::{Flow, Heightfield, Solid, Viewpoint, limits};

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
    pub viewpoints: Vec<Viewpoint>,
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
            viewpoints: Vec::new(),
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
}
