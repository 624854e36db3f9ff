//! Questions that the GPU answers by looking through the fish.

use glam::DVec3;

use crate::error::check;
use crate::gpu::Gpu;
use crate::gpu::fixed::split;
use crate::gpu::layout::{self, REMOVED, UNCHANGED};
use crate::gpu::readback::Readback;
use crate::gpu::stretches::Stretches;
use crate::questions::answers::{records, state_bits};
use crate::questions::kernels::{Asker, Question, Task};
use crate::spawn::habitat::check_inside;
use crate::wgpu::CommandEncoder;
use crate::world::moving::Moves;
use crate::world::point::check_point;
use crate::world::query::Region;
use crate::{Census, Fish, Found, Pending, Query, Result, SchoolId, SchoolSummary, Simulation};

pub(super) const MAX_CAP: u32 = 1 << 20;

/// # Questions
///
/// Each is about the fish as they are at that point in the encoder, sleeping ones too, and changes no fish's course.
impl Simulation {
    /// Sums up each school, for culling and sound, in 88 bytes a school.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`](crate::Error::OutOfMemory).
    pub fn census(&mut self, encoder: &mut CommandEncoder) -> Result<Pending<Census>> {
        self.census_of(encoder, Stretches::one(0..self.roster.slot_end()))
    }

    pub(super) fn census_of(&mut self, encoder: &mut CommandEncoder, slots: Stretches) -> Result<Pending<Census>> {
        let (step, query) = (self.steps, slots.query());
        let schools = Vec::from_iter(self.schools().map(|(id, school)| (id, school.anchor())));
        let question = Question { task: Task::Census(self.roster.indices()), query };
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
    /// [`Error::Invalid`](crate::Error::Invalid) for a centre out of range, a negative radius or a solid that is not
    /// set, and [`Error::StaleSchool`](crate::Error::StaleSchool).
    pub fn find_fish(&mut self, encoder: &mut CommandEncoder, query: &Query, cap: u32) -> Result<Pending<Found>> {
        Ok(Pending::new(self.select(encoder, query, cap, UNCHANGED)?, |parts| Found::decode(parts[0])))
    }

    /// The one fish that [`find_fish`](Self::find_fish) would list with a cap of one, if any matches.
    ///
    /// # Errors
    /// As [`find_fish`](Self::find_fish).
    pub fn nearest_fish(&mut self, encoder: &mut CommandEncoder, query: &Query) -> Result<Pending<Option<Fish>>> {
        Ok(Pending::new(self.select(encoder, query, 1, UNCHANGED)?, |parts| Found::decode(parts[0]).fish.pop()))
    }

    /// Lists fish, and puts them in `new_state` unless that is `UNCHANGED`.
    pub(super) fn select(
        &mut self,
        encoder: &mut CommandEncoder,
        query: &Query,
        cap: u32,
        new_state: u32,
    ) -> Result<Readback> {
        let query = layout::Query { new_state, ..self.resolve(encoder, query, cap)? };
        self.ask(encoder, &Question { task: Task::Select, query })
    }

    fn resolve(&mut self, encoder: &mut CommandEncoder, query: &Query, cap: u32) -> Result<layout::Query> {
        let (centre, radius, solid) = match query.region {
            Region::Sphere(centre, radius) => {
                check_point("centre", centre)?;
                check("radius", radius, 0.0..=f32::INFINITY)?;
                (centre, radius, layout::Body::default())
            }
            Region::Solid(index) => {
                check_inside(index, self.around.solids.set.len())?;
                let solid = self.around.solids.one_now(index as usize, self.step_rate);
                let (bounds, body) =
                    (solid.bounds(), self.bvhs.body_of(&mut self.gpu.tables.bvh, &self.around, &solid));
                (bounds.centre(), bounds.min.distance(bounds.max) as f32, body)
            }
        };
        let slots = match query.school {
            Some(school) => Stretches::one(self.roster.get(school)?.slots()),
            None => self.slots_in_reach(encoder, |middle, reach| {
                middle.distance(centre) <= reach + 1.001 * f64::from(radius)
            })?,
        };
        let (metres, fraction) = split(centre);
        Ok(layout::Query {
            metres,
            fraction,
            radius: radius.min(1e30),
            solid,
            groups: query.groups,
            capacity: cap.min(slots.threads).min(MAX_CAP),
            skipped_states: query.state.map_or(1 << REMOVED, |state| !(1 << state_bits(Some(state)))),
            ..slots.query()
        })
    }

    pub(super) fn ask(&mut self, encoder: &mut CommandEncoder, question: &Question) -> Result<Readback> {
        let (asker, gpu) = self.asker(encoder)?;
        asker.ask(gpu, encoder, question)
    }

    pub(super) fn asker(&mut self, encoder: &mut CommandEncoder) -> Result<(&mut Asker, &mut Gpu)> {
        self.sync(encoder)?;
        let asker = self.asker.take().map_or_else(|| Asker::new(&self.gpu.device, self.pipelines.queries()?), Ok)?;
        Ok((self.asker.insert(asker), &mut self.gpu))
    }
}
