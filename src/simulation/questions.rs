//! Questions that the GPU answers by looking through the fish.

use glam::DVec3;

use crate::answers::{records, state_bits};
use crate::error::check;
use crate::gpu::Gpu;
use crate::gpu::layout::{self, CENSUS_SLOTS, SHELLS, SWIMMING};
use crate::gpu::query::{Queries, Question};
use crate::gpu::readback::Readback;
use crate::point::{check_point, split};
use crate::wgpu::CommandEncoder;
use crate::{Census, Fish, Found, Pending, Query, Result, SchoolId, SchoolSummary, Simulation};

const MAX_CAP: u32 = 1 << 20;
/// Room for fish that tie for nearest.
const NEAREST_TIES: u32 = 64;

/// # Questions
///
/// Each is about the fish as they are at that point in the encoder, sleeping ones too, and changes no fish's course.
impl Simulation {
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

    /// Counts the fish that match a query, and lists up to `cap` of them. No list is longer than 1,048,576.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) for a centre or a radius out of range, and
    /// [`Error::StaleSchool`](crate::Error::StaleSchool).
    pub fn find_fish(&mut self, encoder: &mut CommandEncoder, query: &Query, cap: u32) -> Result<Pending<Found>> {
        self.collect(encoder, query, cap, SWIMMING)
    }

    /// Of the fish that match a query, finds the nearest to its centre.
    ///
    /// # Errors
    /// As [`find_fish`](Self::find_fish).
    pub fn nearest_fish(&mut self, encoder: &mut CommandEncoder, query: &Query) -> Result<Pending<Option<Fish>>> {
        let (centre, query) = (query.centre, self.resolve(query, NEAREST_TIES)?);
        let dispatches = [("measure_nearest", query.count), ("collect_nearest", query.count)];
        Ok(Pending::new(self.ask(encoder, &Question::listing(query, &dispatches))?, move |parts| {
            let distance = |fish: &Fish| fish.position.distance(centre);
            Found::decode(parts[0]).fish.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
        }))
    }

    /// Lists fish, and puts them in `new_state` unless that is `SWIMMING`.
    pub(super) fn collect(
        &mut self,
        encoder: &mut CommandEncoder,
        query: &Query,
        cap: u32,
        new_state: u32,
    ) -> Result<Pending<Found>> {
        let query = layout::Query { new_state, ..self.resolve(query, cap)? };
        let dispatches = [
            ("count_shells", query.count),
            ("cut_shells", 1),
            ("count_ties", query.count),
            ("cut_ties", 1),
            ("collect", query.count),
        ];
        let question = Question { work_bytes: 4 * u64::from(2 * SHELLS + 1), ..Question::listing(query, &dispatches) };
        Ok(Pending::new(self.ask(encoder, &question)?, |parts| Found::decode(parts[0])))
    }

    fn resolve(&self, query: &Query, cap: u32) -> Result<layout::Query> {
        check_point("centre", query.centre)?;
        check("radius", query.radius, 1e-4..=f32::INFINITY)?;
        let slots = match query.school {
            Some(school) => self.roster.get(school)?.slots(),
            None => 0..self.roster.slot_end(),
        };
        let ((metres, fraction), count) = (split(query.centre), slots.len() as u32);
        Ok(layout::Query {
            metres,
            fraction,
            radius: query.radius.min(1e30),
            capacity: cap.min(count).min(MAX_CAP),
            first: slots.start,
            count,
            skipped_states: query.state.map_or(0, |state| !(1 << state_bits(Some(state)))),
            ..Default::default()
        })
    }

    pub(super) fn ask(&mut self, encoder: &mut CommandEncoder, question: &Question<'_>) -> Result<Readback> {
        let step = self.steps;
        let (queries, gpu) = self.queries(encoder)?;
        queries.ask(gpu, encoder, question, step)
    }

    pub(super) fn queries(&mut self, encoder: &mut CommandEncoder) -> Result<(&mut Queries, &mut Gpu)> {
        self.sync(encoder)?;
        let queries = self.queries.take().map_or_else(|| Queries::new(&self.gpu), Ok)?;
        Ok((self.queries.insert(queries), &mut self.gpu))
    }
}
