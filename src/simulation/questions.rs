//! Questions that the GPU answers by looking through the fish.

use glam::DVec3;

use crate::answers::{records, state_bits};
use crate::error::check;
use crate::gpu::Gpu;
use crate::gpu::layout::{self, CENSUS_SLOTS, DIGIT_VALUES, DIGITS, SWIMMING};
use crate::gpu::query::{Queries, Question};
use crate::gpu::readback::Readback;
use crate::point::{check_point, split};
use crate::wgpu::CommandEncoder;
use crate::{Census, Fish, Found, Pending, Query, Result, SchoolId, SchoolSummary, Simulation};

const MAX_CAP: u32 = 1 << 20;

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

    /// Counts the fish that match a query, and lists the `cap` nearest to its centre. No list is longer than 1,048,576.
    /// Distances are compared as `f32`, and ties are broken the same way on every run.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) for a centre out of range or a negative radius, and
    /// [`Error::StaleSchool`](crate::Error::StaleSchool).
    pub fn find_fish(&mut self, encoder: &mut CommandEncoder, query: &Query, cap: u32) -> Result<Pending<Found>> {
        Ok(Pending::new(self.select(encoder, query, cap, SWIMMING)?, |parts| Found::decode(parts[0])))
    }

    /// The one fish that [`find_fish`](Self::find_fish) would list with a cap of one, if any matches.
    ///
    /// # Errors
    /// As [`find_fish`](Self::find_fish).
    pub fn nearest_fish(&mut self, encoder: &mut CommandEncoder, query: &Query) -> Result<Pending<Option<Fish>>> {
        Ok(Pending::new(self.select(encoder, query, 1, SWIMMING)?, |parts| Found::decode(parts[0]).fish.pop()))
    }

    /// Lists fish, and puts them in `new_state` unless that is `SWIMMING`.
    pub(super) fn select(
        &mut self,
        encoder: &mut CommandEncoder,
        query: &Query,
        cap: u32,
        new_state: u32,
    ) -> Result<Readback> {
        let query = layout::Query { new_state, ..self.resolve(query, cap)? };
        let mut dispatches = [("sift", query.count), ("narrow", 1)].repeat(DIGITS as usize);
        dispatches.push(("sift", query.count));
        let work_bytes = 4 * u64::from(DIGIT_VALUES);
        self.ask(encoder, &Question { work_bytes, ..Question::listing(query, &dispatches) })
    }

    fn resolve(&self, query: &Query, cap: u32) -> Result<layout::Query> {
        check_point("centre", query.centre)?;
        check("radius", query.radius, 0.0..=f32::INFINITY)?;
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
