//! Read-backs, queries and catching.

use std::ops::Range;

use glam::DVec3;

use crate::answers::{FishRecord, records};
use crate::error::check;
use crate::gpu::buffers::RECORD_BYTES;
use crate::gpu::layout::{self, CENSUS_SLOTS, HELD, REMOVED, SHELLS, SWIMMING};
use crate::gpu::query::{Queries, Question};
use crate::gpu::readback::{Readback, ReadbackPlan};
use crate::point::{check_point, split};
use crate::roster::Member;
use crate::wgpu::CommandEncoder;
use crate::{Census, Fish, Found, Pending, Point, Result, SchoolId, SchoolSummary, Simulation};

const MAX_CAP: u32 = 1 << 20;
/// Room for fish that tie for nearest.
const NEAREST_TIES: u32 = 64;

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

/// # Questions
///
/// Each is about the fish as they are at that point in the encoder, sleeping ones too, and changes no fish's course.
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

    /// Sums up each school, for culling and sound, in 88 bytes a school.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`](crate::Error::OutOfMemory).
    pub fn census(&mut self, encoder: &mut CommandEncoder) -> Result<Pending<Census>> {
        let (step, count) = (self.steps, self.roster.slot_end());
        let schools = Vec::from_iter(self.schools().map(|(id, school)| (id, school.anchor())));
        let question = Question {
            query: layout::Query { count, ..Default::default() },
            dispatches: &[("census", count.div_ceil(CENSUS_SLOTS))],
            answer_bytes: u64::from(self.roster.indices()) * size_of::<layout::Tally>() as u64,
            work_bytes: 0,
        };
        Ok(Pending::new(self.ask(encoder, &question)?, move |parts| {
            let tallies: Vec<layout::Tally> = records(&parts[0][size_of::<layout::AnswerHead>()..]).collect();
            let counters: layout::Counters = bytemuck::pod_read_unaligned(parts[1]);
            let summary =
                |(id, anchor): (SchoolId, DVec3)| SchoolSummary::decode(id, anchor, &tallies[id.index as usize]);
            Census {
                step,
                schools: schools.into_iter().map(summary).collect(),
                sampled_fish: counters.most_sampled.max(counters.sampled),
                clamps: u64::from(counters.clamps_high) << 32 | u64::from(counters.clamps_low),
            }
        }))
    }

    /// Counts the fish whose centres are within `radius` metres of a point, and lists up to `cap` of them. No list
    /// is longer than 1,048,576.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) for a point or a radius out of range.
    pub fn fish_in_sphere(
        &mut self,
        encoder: &mut CommandEncoder,
        centre: impl Into<Point>,
        radius: f32,
        cap: u32,
    ) -> Result<Pending<Found>> {
        self.sphere(encoder, centre.into().0, radius, cap, SWIMMING)
    }

    /// Finds the fish nearest to a point, if there are any fish.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) for a point out of range.
    pub fn nearest_fish(
        &mut self,
        encoder: &mut CommandEncoder,
        point: impl Into<Point>,
    ) -> Result<Pending<Option<Fish>>> {
        let point = point.into().0;
        check_point("point", point)?;
        let query = self.query_at(point, NEAREST_TIES);
        let dispatches = [("measure_nearest", query.count), ("collect_nearest", query.count)];
        Ok(Pending::new(self.ask(encoder, &listing(query, &dispatches))?, move |parts| {
            let distance = |fish: &Fish| fish.position.distance(point);
            Found::decode(parts[0]).fish.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
        }))
    }

    fn sphere(
        &mut self,
        encoder: &mut CommandEncoder,
        centre: DVec3,
        radius: f32,
        cap: u32,
        state: u32,
    ) -> Result<Pending<Found>> {
        check_point("centre", centre)?;
        check("radius", radius, 1e-4..=1e9)?;
        let query =
            layout::Query { radius, state, ..self.query_at(centre, cap.min(self.roster.slot_end()).min(MAX_CAP)) };
        let dispatches = [
            ("count_shells", query.count),
            ("cut_shells", 1),
            ("count_ties", query.count),
            ("cut_ties", 1),
            ("collect", query.count),
        ];
        let question = Question { work_bytes: 4 * u64::from(2 * SHELLS + 1), ..listing(query, &dispatches) };
        Ok(Pending::new(self.ask(encoder, &question)?, |parts| Found::decode(parts[0])))
    }

    /// A query over every slot.
    fn query_at(&self, point: DVec3, capacity: u32) -> layout::Query {
        let (metres, fraction) = split(point);
        layout::Query { metres, fraction, capacity, count: self.roster.slot_end(), ..Default::default() }
    }

    fn ask(&mut self, encoder: &mut CommandEncoder, question: &Question<'_>) -> Result<Readback> {
        let step = self.steps;
        let (queries, gpu) = self.queries(encoder)?;
        queries.ask(gpu, encoder, question, step)
    }

    fn queries(&mut self, encoder: &mut CommandEncoder) -> Result<(&mut Queries, &mut crate::gpu::Gpu)> {
        self.sync(encoder)?;
        let queries = self.queries.take().map_or_else(|| Queries::new(&self.gpu), Ok)?;
        Ok((self.queries.insert(queries), &mut self.gpu))
    }
}

/// # Catching
///
/// A removed fish is reported by the one call that removed it, and is gone from then on. The others keep their ids.
impl Simulation {
    /// Removes the fish in a sphere, as [`fish_in_sphere`](Self::fish_in_sphere) would list them. Those that the cap
    /// leaves out stay in the water.
    ///
    /// # Errors
    /// As [`fish_in_sphere`](Self::fish_in_sphere).
    pub fn remove_in_sphere(
        &mut self,
        encoder: &mut CommandEncoder,
        centre: impl Into<Point>,
        radius: f32,
        cap: u32,
    ) -> Result<Pending<Found>> {
        self.sphere(encoder, centre.into().0, radius, cap, REMOVED)
    }

    /// Removes one fish. The answer is the fish as it was, or `None` if it had been removed before.
    ///
    /// # Errors
    /// [`Error::StaleSchool`](crate::Error::StaleSchool), or [`Error::Invalid`](crate::Error::Invalid) for an id that
    /// the school never had.
    pub fn remove_fish(
        &mut self,
        encoder: &mut CommandEncoder,
        school: SchoolId,
        id: u32,
    ) -> Result<Pending<Option<Fish>>> {
        let query = self.query_for(school, id, REMOVED, DVec3::ZERO)?;
        let readback = self.ask(encoder, &listing(query, &[("set_state", query.count)]))?;
        Ok(Pending::new(readback, |parts| Found::decode(parts[0]).fish.pop()))
    }

    /// Holds a fish at a point, in the water or out of it, until it is released. Call it again to move the point.
    /// A removed fish stays removed.
    ///
    /// # Errors
    /// As [`remove_fish`](Self::remove_fish), and for a point beyond [`limits::LEASH`](crate::limits::LEASH).
    pub fn hold_fish(
        &mut self,
        encoder: &mut CommandEncoder,
        school: SchoolId,
        id: u32,
        point: impl Into<Point>,
    ) -> Result<()> {
        let point = point.into().0;
        self.school(school)?.check_position("point", point)?;
        self.set_state(encoder, self.query_for(school, id, HELD, point)?)
    }

    /// Lets a held fish go. In the next step it is back between the floor and the surface, or stranded.
    ///
    /// # Errors
    /// As [`remove_fish`](Self::remove_fish).
    pub fn release_fish(&mut self, encoder: &mut CommandEncoder, school: SchoolId, id: u32) -> Result<()> {
        self.set_state(encoder, self.query_for(school, id, SWIMMING, DVec3::ZERO)?)
    }

    fn set_state(&mut self, encoder: &mut CommandEncoder, query: layout::Query) -> Result<()> {
        let (queries, gpu) = self.queries(encoder)?;
        queries.act(gpu, encoder, &listing(query, &[("set_state", query.count)]))
    }

    /// A query over one school's slots, for one of its fish.
    fn query_for(&self, school: SchoolId, id: u32, state: u32, point: DVec3) -> Result<layout::Query> {
        let member = self.roster.get(school)?;
        let count = member.school.count;
        if id >= count {
            return Err(crate::Error::invalid("id", id, format!("use one below the school's count of {count}")));
        }
        Ok(layout::Query { first: member.first, count, id, state, ..self.query_at(point, 1) })
    }
}

/// A question whose answer is a list of fish.
fn listing<'a>(query: layout::Query, dispatches: &'a [(&'a str, u32)]) -> Question<'a> {
    Question {
        query,
        dispatches,
        answer_bytes: u64::from(query.capacity) * size_of::<layout::FoundFish>() as u64,
        work_bytes: 0,
    }
}
