//! Nets and hooks.

use glam::DVec3;

#[cfg(doc)]
use crate::Error;
use crate::gpu::fixed::split;
use crate::gpu::layout::{self, HELD, REMOVED, SWIMMING};
use crate::gpu::stretches::Stretches;
use crate::questions::kernels::{Question, Task};
use crate::wgpu::CommandEncoder;
use crate::world::bounds::Bounds;
use crate::{Fish, Found, Pending, Point, Query, Result, SchoolId, Simulation};

/// # Catching
///
/// A removed fish is reported by the one call that removed it, and is gone from then on. The others keep their ids.
impl Simulation {
    /// Removes the fish that [`find_fish`](Self::find_fish) would list. Those that the cap leaves out stay.
    ///
    /// # Errors
    /// As [`find_fish`](Self::find_fish).
    pub fn remove_found(&mut self, encoder: &mut CommandEncoder, query: &Query, cap: u32) -> Result<Pending<Found>> {
        Ok(Pending::new(self.select(encoder, query, cap, REMOVED)?, |parts| Found::decode(parts[0])))
    }

    /// Removes one fish. The answer is the fish as it was, or `None` if it had been removed before.
    ///
    /// # Errors
    /// [`Error::StaleSchool`], or [`Error::Invalid`] for an id that the school never had.
    pub fn remove_fish(
        &mut self,
        encoder: &mut CommandEncoder,
        school: SchoolId,
        id: u32,
    ) -> Result<Pending<Option<Fish>>> {
        let query = self.query_for(school, id, REMOVED, DVec3::ZERO)?;
        let readback = self.ask(encoder, &Question { task: Task::SetState, query })?;
        Ok(Pending::new(readback, |parts| Found::decode(parts[0]).fish.pop()))
    }

    /// Holds a fish at a point, in the water or out of it, until it is released. Call it again to move the point,
    /// and the fish faces the way that it is pulled. A removed fish stays removed.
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
        self.set_state(encoder, self.query_for(school, id, HELD, point)?)?;
        self.roster.note_placed(school, Bounds::of_points([point]), self.steps, self.step_rate);
        Ok(())
    }

    /// Lets a held fish go. Above the water it falls, and swims on or lies stranded where it comes down.
    ///
    /// # Errors
    /// As [`remove_fish`](Self::remove_fish).
    pub fn release_fish(&mut self, encoder: &mut CommandEncoder, school: SchoolId, id: u32) -> Result<()> {
        self.set_state(encoder, self.query_for(school, id, SWIMMING, DVec3::ZERO)?)
    }

    fn set_state(&mut self, encoder: &mut CommandEncoder, query: layout::Query) -> Result<()> {
        let (asker, gpu) = self.asker(encoder)?;
        asker.act(gpu, encoder, &Question { task: Task::SetState, query })
    }

    /// A query over one school's slots, for one of its fish.
    fn query_for(&self, school: SchoolId, id: u32, new_state: u32, point: DVec3) -> Result<layout::Query> {
        let member = self.roster.get(school)?;
        member.check_id(id)?;
        let (metres, fraction) = split(point);
        Ok(layout::Query { metres, fraction, capacity: 1, id, new_state, ..Stretches::one(member.slots()).query() })
    }
}
