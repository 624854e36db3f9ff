//! Read-backs of whole schools.

use std::ops::Range;

use glam::{DVec3, Vec3};

use crate::gpu::buffers::RECORD_BYTES;
use crate::gpu::layout::{ID_MASK, Motion};
use crate::gpu::readback::{Readback, ReadbackPlan};
use crate::questions::answers::{Drives, FishRecord, records};
use crate::roster::Member;
use crate::wgpu::CommandEncoder;
use crate::{Fish, Pending, Result, SchoolId, Simulation};

/// What a slot takes of each part of a read-back: its position and its motion, its progress and its drives, and its
/// position and its motion before its last step.
const BYTES: [u64; 6] = [RECORD_BYTES, RECORD_BYTES, 4, 4, RECORD_BYTES, RECORD_BYTES];

/// Where a school's fish are in a read-back.
pub(super) struct Source {
    school: SchoolId,
    anchor: DVec3,
    slots: Range<usize>,
    /// As far as any has been set.
    data: Vec<u32>,
}

impl Source {
    /// The school's fish in id order, removed ones too.
    pub fn decode(&self, parts: &[&[u8]]) -> Vec<FishRecord> {
        let part = |index| self.part(parts, index);
        let mut fish = vec![FishRecord::default(); self.slots.len()];
        for (position, motion) in records(part(0)).zip(records(part(1))) {
            let (id, record) = FishRecord::from_gpu(position, motion, self.anchor);
            if let Some(place) = fish.get_mut(id as usize) {
                *place = record;
            }
        }
        fish.iter_mut().zip(records(part(2))).for_each(|(fish, progress)| fish.progress = progress);
        fish.iter_mut().zip(records(part(3))).for_each(|(fish, word)| fish.drives = Drives(word));
        fish.iter_mut().zip(&self.data).for_each(|(fish, data)| fish.data = *data);
        fish
    }

    /// Their positions and velocities before their last step, in id order.
    pub fn decode_starts(&self, parts: &[&[u8]]) -> Vec<(DVec3, Vec3)> {
        let mut starts = vec![Default::default(); self.slots.len()];
        let earlier = records(self.part(parts, 4)).zip(records(self.part(parts, 5)));
        for (Motion { tag, .. }, (position, motion)) in records(self.part(parts, 1)).zip(earlier) {
            let (_, FishRecord { position, velocity, .. }) = FishRecord::from_gpu(position, motion, self.anchor);
            starts.get_mut((tag & ID_MASK) as usize).into_iter().for_each(|start| *start = (position, velocity));
        }
        starts
    }

    fn part<'a>(&self, parts: &[&'a [u8]], index: usize) -> &'a [u8] {
        let bytes = self.slots.start * BYTES[index] as usize..self.slots.end * BYTES[index] as usize;
        parts.get(index).and_then(|part| part.get(bytes)).unwrap_or_default()
    }
}

/// # Reading back
///
/// Each gives the fish as they are at that point in the encoder, sleeping ones too.
impl Simulation {
    /// Reads every fish, ordered by school (in spawn order) and id.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`](crate::Error::OutOfMemory).
    pub fn read_fish(&mut self, encoder: &mut CommandEncoder) -> Result<Pending<Vec<Fish>>> {
        self.read(encoder, None)
    }

    /// Reads one school's fish, ordered by id.
    ///
    /// # Errors
    /// [`Error::StaleSchool`](crate::Error::StaleSchool).
    pub fn read_school(&mut self, encoder: &mut CommandEncoder, school: SchoolId) -> Result<Pending<Vec<Fish>>> {
        self.read(encoder, Some(school))
    }

    fn read(&mut self, encoder: &mut CommandEncoder, only: Option<SchoolId>) -> Result<Pending<Vec<Fish>>> {
        let (readback, sources) = self.read_slots(encoder, only, None)?;
        Ok(Pending::new(readback, move |parts| {
            let schools = sources.iter().map(|source| (source.school, source.decode(parts)));
            schools
                .flat_map(|(school, fish)| (0..).zip(fish).filter_map(move |(id, fish)| fish.to_fish(school, id)))
                .collect()
        }))
    }

    pub(super) fn members(&self, only: Option<SchoolId>) -> Result<Vec<&Member>> {
        only.map_or_else(|| Ok(self.roster.in_spawn_order()), |school| Ok(vec![self.roster.get(school)?]))
    }

    /// With some bytes of `strides` and of `news`, it is for a snapshot: all parts of the fish are read, and then those.
    pub(super) fn read_slots(
        &mut self,
        encoder: &mut CommandEncoder,
        only: Option<SchoolId>,
        saved: Option<[Range<u64>; 2]>,
    ) -> Result<(Readback, Vec<Source>)> {
        let members = self.members(only)?;
        let occupied = || members.iter().map(|member| member.slots()).filter(|slots| !slots.is_empty());
        let first = occupied().map(|slots| slots.start).min().unwrap_or(0);
        let end = occupied().map(|slots| slots.end).max().unwrap_or(0);
        let sources = members.iter().map(|member| {
            let [start, end] = [member.first, member.slots().end].map(|slot| (slot.clamp(first, end) - first) as usize);
            let data = self.gpu.tables.data.from(member.first).iter().take(end - start).copied().collect();
            Source { school: member.id, anchor: member.school.anchor(), slots: start..end, data }
        });
        let sources = sources.collect();

        self.sync(encoder)?;
        let buffers = &self.gpu.buffers;
        let bytes = |part: usize, at: u64| at + u64::from(first) * BYTES[part]..at + u64::from(end) * BYTES[part];
        let mut parts = vec![(&buffers.positions, bytes(0, 0)), (&buffers.motions, bytes(1, 0))];
        if let Some([strides, news]) = saved {
            let drives = buffers.drives_offset(0).map_or(0..0, |at| bytes(3, at));
            parts.extend([(&buffers.memories, bytes(2, 0)), (&buffers.memories, drives)]);
            let earlier = if strides.is_empty() { 0..0 } else { bytes(4, 0) };
            parts.extend([(&buffers.sorted_positions, earlier.clone()), (&buffers.sorted_motions, earlier)]);
            parts.extend([(&buffers.strides, strides), (&buffers.news, news)]);
        }
        let plan = ReadbackPlan::new(&self.gpu.device, &parts)?;
        Ok((plan.record(&mut self.gpu, encoder)?, sources))
    }
}
