//! Poses the fish once a frame, and lays out the lists and the draws that each view will have.

use std::ops::Range;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::render::render_resource::ShaderType;
use shoaling::{Batch, Detail, FishInstance, Instances, View, wgpu};

use super::kinds::{Kind, Models};
use crate::Sea;
use crate::complaint::Complaint;

/// The fish that one thread culls: `RUN` in `cull.wgsl`.
const RUN: u32 = 16;

/// This frame's fish, in the render world.
#[derive(Resource, Default)]
pub struct Posed {
    pub(super) instances: Option<Instances>,
    /// The cameras that draw fish, by their entities in the render world.
    pub(super) cameras: EntityHashMap<Reach>,
    pub(super) plan: Plan,
    /// Whether every fish has a model, which leaves the plugin's own renderer nothing to do.
    pub has_every_fish: bool,
    complaint: Complaint,
}

/// The ball within which a view draws fish.
#[derive(Clone, Copy)]
pub struct Reach {
    pub eye: Vec3,
    pub metres: f32,
}

/// What is the same for every view.
#[derive(Default)]
pub struct Plan {
    pub shoals: Vec<Shoal>,
    /// The mesh of each.
    pub draws: Vec<AssetId<Mesh>>,
    /// By their entities in the main world.
    pub pieces: EntityHashMap<PlannedPiece>,
    pub runs: u32,
}

/// The fish of one model: `Shoal` in `cull.wgsl`.
#[derive(Clone, Copy, ShaderType)]
pub struct Shoal {
    draws: UVec3,
    radius: f32,
    first_fish: u32,
    count_word: u32,
    first_run: u32,
    runs: u32,
}

pub struct PlannedPiece {
    pub draw: usize,
    /// In bytes of a view's lists.
    pub list: Range<u64>,
}

impl Posed {
    /// `cameras` has each one's entity, its range and its eye.
    pub fn update(
        &mut self,
        models: &Models,
        cameras: impl Iterator<Item = (Entity, Option<f32>, Vec3)>,
        sea: &mut Sea,
        device: &wgpu::Device,
    ) {
        let ranges = cameras.map(|(camera, metres, eye)| (camera, Reach { eye, metres: metres.unwrap_or(f32::MAX) }));
        (self.cameras, self.plan, self.has_every_fish) = (ranges.collect(), Plan::default(), false);
        if models.kinds.is_empty() {
            return self.instances = None;
        }
        let Some(&Reach { eye, .. }) = self.cameras.values().next() else { return };
        // It has no frustum, since fish that no camera sees may cast shadows.
        let mut view = View::default().with_fraction(sea.fraction());
        view.eye = eye.to_array().into();
        view.max_distance = self.cameras.values().map(|range| range.eye.distance(eye) + range.metres).reduce(f32::max);

        let attempt = sea.record(|simulation, encoder| {
            let instances = self.instances.take().map_or_else(|| Instances::new(device), Ok)?;
            let instances = self.instances.insert(instances);
            for (look, shape) in models.kinds.iter().filter_map(|kind| Some((kind.look, kind.shape()?))) {
                instances.set_motion(look, shape.clip_seconds, shape.radius)?;
            }
            instances.update(encoder, simulation, &view).map(|_| instances.batches())
        });
        let Some(batches) = self.complaint.check("posing the fish models", attempt) else { return };
        self.has_every_fish = true;
        for batch in batches {
            match models.kinds.iter().find(|kind| kind.look == batch.look) {
                Some(kind) => self.plan.add(kind, batch),
                None => self.has_every_fish = false,
            }
        }
    }
}

impl Plan {
    /// A view's lists have room for every fish twice: among the near ones, and among the far.
    pub fn list_words(&self) -> u32 {
        2 * RUN * self.runs
    }

    fn add(&mut self, kind: &Kind, batch: &Batch) {
        let Some(shape) = kind.shape() else { return };
        let [first_fish, end] =
            [batch.instances.start, batch.instances.end].map(|byte| (byte / size_of::<FishInstance>() as u64) as u32);
        let runs = (end - first_fish).div_ceil(RUN);
        let (first_draw, list_bytes) = (self.draws.len() as u32, 4 * u64::from(RUN * runs));
        for (index, piece) in shape.pieces.iter().enumerate() {
            let start = 4 * u64::from(self.list_words()) + list_bytes * u64::from(piece.detail == Detail::Far);
            let planned = PlannedPiece { draw: self.draws.len(), list: start..start + list_bytes };
            self.pieces.extend(kind.entity(index).zip(Some(planned)));
            self.draws.push(piece.mesh.id());
        }
        let near = shape.pieces.partition_point(|piece| piece.detail == Detail::Near) as u32;
        self.shoals.push(Shoal {
            draws: UVec3::new(first_draw, first_draw + near, self.draws.len() as u32),
            radius: shape.radius,
            first_fish,
            count_word: batch.arguments as u32 / 4 + 1,
            first_run: self.runs,
            runs,
        });
        self.runs += runs;
    }
}
