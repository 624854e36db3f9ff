//! Read-backs of whole schools.

use std::ops::Range;

use glam::DVec3;

use crate::gpu::buffers::RECORD_BYTES;
use crate::gpu::readback::{Readback, ReadbackPlan};
use crate::questions::answers::{FishRecord, records};
use crate::roster::Member;
use crate::wgpu::CommandEncoder;
use crate::{Fish, Pending, Result, SchoolId, Simulation};

/// Where a school's fish are in a read-back.
pub(super) struct Source {
    school: SchoolId,
    anchor: DVec3,
    bytes: Range<usize>,
}

impl Source {
    /// The school's fish in id order, removed ones too.
    pub fn decode(&self, parts: &[&[u8]]) -> Vec<FishRecord> {
        let mut fish = vec![FishRecord::default(); self.bytes.len() / RECORD_BYTES as usize];
        for (position, motion) in records(&parts[0][self.bytes.clone()]).zip(records(&parts[1][self.bytes.clone()])) {
            let (id, record) = FishRecord::from_gpu(position, motion, self.anchor);
            if let Some(place) = fish.get_mut(id as usize) {
                *place = record;
            }
        }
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
            let bytes = start * RECORD_BYTES as usize..end * RECORD_BYTES as usize;
            Source { school: member.id, anchor: member.school.anchor(), bytes }
        });
        let sources = sources.collect();

        self.sync(encoder)?;
        let (buffers, bytes) = (&self.gpu.buffers, u64::from(first) * RECORD_BYTES..u64::from(end) * RECORD_BYTES);
        let plan =
            ReadbackPlan::new(&self.gpu.device, &[(&buffers.positions, bytes.clone()), (&buffers.motions, bytes)])?;
        Ok((plan.record(&mut self.gpu, encoder, self.steps)?, sources))
    }
}
