//! Nets and hooks, and bringing fish back.

use glam::{DVec3, Vec3Swizzles};

use super::questions::MAX_CAP;
#[cfg(doc)]
use crate::Error;
use crate::gpu::fixed::split;
use crate::gpu::layout::{self, HELD, REMOVED, SWIMMING};
use crate::gpu::stretches::Stretches;
use crate::questions::kernels::{Question, Task};
use crate::spawn::arrival;
use crate::wgpu::CommandEncoder;
use crate::world::bounds::Bounds;
use crate::{Arrival, Fish, Found, Pending, Point, Query, Result, SchoolId, Simulation};

/// # Catching
///
/// A removed fish is reported by the one call that removed it, or by an [event](Self::take_events) if it was eaten.
/// It is gone until it is revived. The others keep their ids.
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

    /// Holds a fish by its mouth at a point, until it is released. Call it again to move the point. In the water the
    /// fish faces the way that it is pulled, and out of it, it hangs. A removed fish stays removed.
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
        let held = self.school(school)?;
        held.check_position("point", point)?;
        let lifted = (point.y as f32 - held.surface - self.around.level_at(point.xz())) / held.species.body_length;
        self.set_state(encoder, layout::Query { radius: lifted, ..self.query_for(school, id, HELD, point)? })?;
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

    /// Brings back up to `cap` of a school's fish that were eaten or removed, with their own ids. The answer counts
    /// those that were gone, and lists those that are back.
    ///
    /// ```
    /// # use shoaling::{Arrival, Headless, School, Simulation, Species};
    /// # let gpu = Headless::new()?;
    /// # let mut simulation = Simulation::new(gpu.device(), 60.0)?;
    /// let herring = simulation.spawn(School::new(Species::herring(), 500, [0.0, 0.0], 15.0))?;
    /// gpu.ask(|encoder| simulation.remove_fish(encoder, herring, 7))?;
    /// let unseen = Arrival::out_of_sight_of([0.0, -3.0, 10.0]);
    /// assert_eq!(gpu.ask(|encoder| simulation.revive_fish(encoder, herring, 20, unseen))?.fish[0].id, 7);
    /// # Ok::<(), shoaling::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::StaleSchool`], or [`Error::Invalid`] if the [`Arrival`] has no open water for these fish.
    pub fn revive_fish(
        &mut self,
        encoder: &mut CommandEncoder,
        school: SchoolId,
        cap: u32,
        arrival: Arrival,
    ) -> Result<Pending<Found>> {
        let member = self.roster.get(school)?;
        let capacity = cap.min(member.school.count).min(MAX_CAP);
        let (centre, radius) = arrival::ball(&member.school, arrival, capacity, &self.around, self.step_rate)?;
        let ((metres, fraction), all) = (split(centre), Stretches::one(member.slots()).query());
        let query = layout::Query { metres, fraction, radius, capacity, skipped_states: !(1 << REMOVED), ..all };
        let readback = self.ask(encoder, &Question { task: Task::Select, query })?;
        self.roster.note_placed(school, Bounds::of_points([centre]).widened(radius.into()), self.steps, self.step_rate);
        Ok(Pending::new(readback, |parts| Found::decode(parts[0])))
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
