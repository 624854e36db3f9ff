//! Where sleeping schools lie, so that a view or a query can pass over those that are out of its range.
//!
//! Their homes will not do, since fish may have been driven or carried anywhere. So the first view or query after a
//! school falls asleep takes a census of it, and until that comes back the school is taken to be everywhere.

use glam::DVec3;

use crate::gpu::stretches::Stretches;
use crate::roster::Whereabouts;
use crate::wgpu::CommandEncoder;
use crate::{Result, Simulation};

/// Sleepers in fewer slots than this are not worth the host's time.
const LEAST_SLEEPERS: u32 = 1024;

impl Simulation {
    /// The slots that may hold fish for which `may_reach` is true. It is given a ball round a school's bodies.
    pub(super) fn slots_in_reach(
        &mut self,
        encoder: &mut CommandEncoder,
        may_reach: impl Fn(DVec3, f64) -> bool,
    ) -> Result<Stretches> {
        if self.roster.totals.sleeping_fish < LEAST_SLEEPERS.max(self.roster.slot_end() / 8) {
            return Ok(Stretches::one(0..self.roster.slot_end()));
        }
        self.survey_sleepers(encoder)?;
        let in_reach = self.roster.members_mut().filter(|member| match member.whereabouts {
            Whereabouts::Within(centre, radius) => may_reach(centre, radius),
            _ => true,
        });
        Ok(Stretches::covering(in_reach.map(|member| member.slots())))
    }

    fn survey_sleepers(&mut self, encoder: &mut CommandEncoder) -> Result<()> {
        if let Some(survey) = &mut self.survey {
            let Some(census) = survey.try_take() else { return Ok(()) };
            self.survey = None;
            let schools = census.map(|census| census.schools).unwrap_or_default();
            for member in self.roster.members_mut().filter(|member| member.whereabouts == Whereabouts::Asked) {
                let found = schools.binary_search_by_key(&member.id, |summary| summary.school).map(|at| &schools[at]);
                let body = 2.0 * f64::from(member.school.species.body_length);
                member.whereabouts = found.map_or(Whereabouts::Unknown, |summary| {
                    Whereabouts::Within(
                        summary.min.midpoint(summary.max),
                        summary.min.distance(summary.max) / 2.0 + body,
                    )
                });
            }
        }
        let is_lost =
            |member: &&mut crate::roster::Member| member.sleeps() && member.whereabouts == Whereabouts::Unknown;
        let slots = Vec::from_iter(self.roster.members_mut().filter(is_lost).map(|member| member.slots()));
        if !slots.is_empty() {
            self.survey = Some(self.census_of(encoder, Stretches::covering(slots))?);
            self.roster.members_mut().filter(is_lost).for_each(|member| member.whereabouts = Whereabouts::Asked);
        }
        Ok(())
    }
}
