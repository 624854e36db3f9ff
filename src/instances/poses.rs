//! Reads the instances back, as poses in the world.

use std::collections::HashMap;
use std::ops::Range;

use glam::{DVec3, Quat, Vec3};

use super::{Instances, POSE_BYTES};
use crate::gpu::buffers::RECORD_BYTES;
use crate::gpu::fixed;
use crate::gpu::readback::ReadbackPlan;
use crate::questions::answers::{FishRecord, records};
use crate::{Fish, FishInstance, FishState, Flow, Pending, Result, SchoolId, Simulation, View, wgpu};

/// One fish as it is drawn, for an exporter or a renderer that works on the host.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// Its school.
    pub school: SchoolId,
    /// Its id within the school.
    pub id: u32,
    /// Its middle, in the world's metres.
    pub position: DVec3,
    /// Turns a mesh whose nose is +Z, and whose back is +Y, into the world. It banks in a turn.
    pub orientation: Quat,
    /// Its own body length, in metres.
    pub length: f32,
    /// Through the water in the last step, in metres a second: its [`Fish::velocity`].
    pub velocity: Vec3,
    /// The current and the flows that carry it. Added to `velocity`, it gives its motion over the ground.
    pub drift: Vec3,
    /// As [`FishInstance::tail_phase`].
    pub tail_phase: f32,
    /// As [`FishInstance::stroke`].
    pub stroke: f32,
    /// As [`FishInstance::bend`].
    pub bend: f32,
}

/// What the host knew of a school when its fish were read.
struct Source {
    id: SchoolId,
    anchor: DVec3,
    current: Vec3,
    slots: Range<usize>,
}

impl Instances {
    /// Does an [`update`](Self::update), and reads back the fish that are in view, by school and id. Tails beat on from
    /// one call to the next, so keep one `Instances` for a whole shot, and not the one that you draw with.
    ///
    /// # Errors
    /// Those of [`update`](Self::update), and [`Error::OutOfMemory`](crate::Error::OutOfMemory).
    pub fn read_poses(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &mut Simulation,
        view: &View,
    ) -> Result<Pending<Vec<Pose>>> {
        self.update(encoder, simulation, view)?;
        let flows = Vec::from_iter(simulation.flows());
        let schools = Vec::from_iter(simulation.schools().map(|(id, school)| (id, school.anchor(), school.current)));
        let fish = simulation.drawable(encoder, |_, _| true)?;
        let sources = schools.into_iter().filter_map(|(id, anchor, current)| {
            let record = fish.gpu.tables.schools.from(id.index()).first()?;
            let slots = record.first as usize..(record.first + record.count) as usize;
            Some((id.index(), Source { id, anchor, current, slots }))
        });
        let sources: HashMap<u32, Source> = sources.collect();

        let (batches, slots) = (self.batches.clone(), u64::from(fish.slots));
        let parts = [
            (&self.instances, 0..batches.last().map_or(0, |batch| batch.instances.end)),
            (&self.draws, 0..self.draws.size()),
            (&self.poses, 0..slots * POSE_BYTES),
            (&fish.gpu.buffers.motions, 0..slots * RECORD_BYTES),
        ];
        let readback = ReadbackPlan::new(&fish.gpu.device, &parts)?.record(fish.gpu, encoder)?;
        Ok(Pending::new(readback, move |parts| {
            let &[instances, draws, memories, motions] = parts else { return Vec::new() };
            let by_id = in_id_order(&sources, motions);
            let drawn = batches.iter().flat_map(|batch| {
                let count = records::<u32>(&draws[batch.arguments as usize..]).nth(1).unwrap_or(0);
                records(&instances[batch.instances.start as usize..batch.instances.end as usize]).take(count as usize)
            });
            let mut poses = Vec::from_iter(drawn.filter_map(|instance: FishInstance| {
                let source = sources.get(&instance.school)?;
                let slot = source.slots.start + instance.id as usize;
                // The kernel's record of a fish begins with where it was drawn, in fixed point. An instance has that
                // only as an `f32`, which is coarse far from the view's origin.
                let place = records(memories.get(slot * POSE_BYTES as usize..)?).next()?;
                Some(pose(&instance, fixed::unwrap(place, source.anchor), by_id.get(slot)?.as_ref()?, source, &flows))
            }));
            poses.sort_unstable_by_key(|pose| (pose.school, pose.id));
            poses
        }))
    }
}

/// Each fish's motion, at its school's first slot plus its id.
fn in_id_order(sources: &HashMap<u32, Source>, motions: &[u8]) -> Vec<Option<Fish>> {
    let mut by_id = vec![None; motions.len() / RECORD_BYTES as usize];
    for source in sources.values() {
        let bytes = source.slots.start * RECORD_BYTES as usize..source.slots.end * RECORD_BYTES as usize;
        for motion in records(motions.get(bytes).unwrap_or_default()) {
            let (id, record) = FishRecord::from_gpu(Default::default(), motion, source.anchor);
            if let Some(place) = by_id[source.slots.clone()].get_mut(id as usize) {
                *place = record.to_fish(source.id, id);
            }
        }
    }
    by_id
}

fn pose(instance: &FishInstance, position: DVec3, fish: &Fish, source: &Source, flows: &[Flow]) -> Pose {
    let water = source.current + flows.iter().map(|flow| flow.velocity_at(position)).sum::<Vec3>();
    Pose {
        school: fish.school,
        id: fish.id,
        position,
        orientation: Quat::from_array(instance.orientation),
        length: instance.scale,
        velocity: fish.velocity,
        drift: if fish.state == FishState::Swimming { water } else { Vec3::ZERO },
        tail_phase: instance.tail_phase,
        stroke: instance.stroke(),
        bend: instance.bend,
    }
}
