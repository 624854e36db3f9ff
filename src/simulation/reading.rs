//! Read-backs of whole schools.

use std::ops::Range;

use glam::DVec3;

use crate::gpu::buffers::{Buffers, RECORD_BYTES};
use crate::gpu::readback::{Readback, ReadbackPlan};
use crate::questions::answers::{FishRecord, records};
use crate::roster::Member;
use crate::wgpu::CommandEncoder;
use crate::{Fish, Pending, Result, SchoolId, Simulation};

/// What a slot takes of each part of a read-back: its position, its motion and its progress.
const BYTES: [u64; 3] = [RECORD_BYTES, RECORD_BYTES, 4];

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
        let part = |index: usize| {
            &parts[index][self.slots.start * BYTES[index] as usize..][..self.slots.len() * BYTES[index] as usize]
        };
        let mut fish = vec![FishRecord::default(); self.slots.len()];
        for (position, motion) in records(part(0)).zip(records(part(1))) {
            let (id, record) = FishRecord::from_gpu(position, motion, self.anchor);
            if let Some(place) = fish.get_mut(id as usize) {
                *place = record;
            }
        }
        fish.iter_mut().zip(records(part(2))).for_each(|(fish, progress)| fish.progress = progress);
        fish.iter_mut().zip(&self.data).for_each(|(fish, data)| fish.data = *data);
        fish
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
        let (readback, sources) = self.read_slots(encoder, only)?;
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

    pub(super) fn read_slots(
        &mut self,
        encoder: &mut CommandEncoder,
        only: Option<SchoolId>,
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
        let Buffers { positions, motions, progress, .. } = &self.gpu.buffers;
        let parts = [positions, motions, progress].into_iter().zip(BYTES);
        let parts =
            Vec::from_iter(parts.map(|(buffer, bytes)| (buffer, u64::from(first) * bytes..u64::from(end) * bytes)));
        let plan = ReadbackPlan::new(&self.gpu.device, &parts)?;
        Ok((plan.record(&mut self.gpu, encoder)?, sources))
    }
}
