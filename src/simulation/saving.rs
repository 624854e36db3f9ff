//! To and from snapshots.

use super::leaps::Leap;
use super::snapshot::{SavedSchool, World};
use crate::gpu::Region;
use crate::gpu::buffers::{Buffers, STRIDE_BYTES};
use crate::gpu::layout::{CALM_SECONDS, Unrest};
use crate::questions::answers::records;
use crate::roster::History;
use crate::spawn::habitat::check_inside;
use crate::wgpu::CommandEncoder;
use crate::{Error, Events, Pending, Result, SchoolId, Simulation, Snapshot};

/// # Saving
///
/// On the same adapter and release, a loaded simulation goes on exactly as the saved one would have.
impl Simulation {
    /// Saves everything: schools, fish, floor, water, threats, obstacles, solids, viewpoints, the step count and
    /// the events that have not been taken. Of a force it saves only the uniforms.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    pub fn save(&mut self, encoder: &mut CommandEncoder) -> Result<Pending<Snapshot>> {
        let (around, tracks) = (self.around.clone(), self.tracks.clone());
        let world = World {
            steps: self.steps,
            next_serial: self.roster.next_serial,
            around,
            tracks,
            events: Events::default(),
        };
        self.save_parts(encoder, Some(world), None)
    }

    /// Saves one school and its fish, to be added again by [`load_school`](Self::load_school).
    ///
    /// # Errors
    /// [`Error::StaleSchool`].
    pub fn save_school(&mut self, encoder: &mut CommandEncoder, school: SchoolId) -> Result<Pending<Snapshot>> {
        self.save_parts(encoder, None, Some(school))
    }

    fn save_parts(
        &mut self,
        encoder: &mut CommandEncoder,
        world: Option<World>,
        only: Option<SchoolId>,
    ) -> Result<Pending<Snapshot>> {
        let schools = self.members(only)?.into_iter().map(|member| SavedSchool {
            id: member.id,
            school: member.school.clone(),
            history: member.history_at(self.steps),
            calm_for: None,
            leap: None,
            fish: Vec::new(),
        });
        let mut snapshot = Snapshot { step_rate: self.step_rate, world, schools: schools.collect() };
        let indices = only.map_or(0..self.roster.indices(), |id| id.index..id.index + 1);
        let unrest = Buffers::unrest_offset;
        let news = only.map_or(0, |id| unrest(id.index))..unrest(indices.end);
        let stride = |index: u32| u64::from(index) * STRIDE_BYTES;
        let strides = if self.has_strides() { stride(indices.start)..stride(indices.end) } else { 0..0 };
        let (readback, sources) = self.read_slots(encoder, only, Some([strides.clone(), news.clone()]))?;
        let step = self.steps as u32;
        let wary_steps = f64::from(CALM_SECONDS + 1.0) * self.step_rate;
        Ok(Pending::new(readback, move |parts| {
            let (read_strides, read_news) = (parts[parts.len() - 2], parts[parts.len() - 1]);
            for (school, source) in snapshot.schools.iter_mut().zip(&sources) {
                let bytes = &read_news[(unrest(school.id.index) - news.start) as usize..][..size_of::<Unrest>()];
                let Unrest { serial, last_fright, .. } = bytemuck::pod_read_unaligned(bytes);
                let calm_for = (school.history.total_age() as u32).wrapping_sub(last_fright);
                let is_recent = serial == school.id.serial.wrapping_add(1) && f64::from(calm_for) < wary_steps;
                (school.calm_for, school.fish) = (is_recent.then_some(calm_for), source.decode(parts));
                let bytes = read_strides.get((stride(school.id.index) - strides.start) as usize..).unwrap_or_default();
                let leap = |stride| Leap::of(&stride, school.id.serial, school.history.placings, step);
                school.leap = records(bytes).next().and_then(leap);
                if let Some(leap) = school.leap.as_mut().filter(|leap| leap.ahead > 0) {
                    leap.starts = source.decode_starts(parts);
                }
            }
            if let Some(world) = &mut snapshot.world {
                world.events = Events::decode(&read_news[..unrest(0) as usize], world.steps);
            }
            snapshot
        }))
    }

    /// Replaces everything, the step rate too, with what [`save`](Self::save) saved. The ids that the schools had then
    /// are good again. Forget ids that came from another world, since they may now name a saved school, and make a new
    /// [`Clock`](crate::Clock) if the rate has changed. The counts in a [`Census`](crate::Census) start from zero.
    ///
    /// # Errors
    /// [`Error::Snapshot`] if it holds only a school; [`Error::TooManyFish`] or [`Error::Invalid`] if this device is
    /// too small for it. The simulation is then as it was.
    pub fn load(&mut self, snapshot: &Snapshot) -> Result<()> {
        let only_a_school = || Error::snapshot("it holds one school and no world: use `load_school`");
        let world = snapshot.world.as_ref().ok_or_else(only_a_school)?;
        let fish: u64 = snapshot.schools.iter().map(|saved| u64::from(saved.school.count)).sum();

        let mut loaded = Self::with_pipelines(&self.pipelines, snapshot.step_rate)?;
        loaded.reserve(u32::try_from(fish).unwrap_or(u32::MAX))?;
        loaded.replace_floor(world.around.floor.clone())?;
        loaded.set_surface(world.around.surface.clone())?;
        loaded.set_flows(&world.around.flows)?;
        loaded.stages.force = self.stages.force.clone();
        (loaded.around, loaded.tracks) = (world.around.clone(), world.tracks.clone());
        loaded.steps = world.steps;
        // Ids that were handed out after the save must stay stale.
        loaded.roster.next_serial = world.next_serial.max(self.roster.next_serial);
        for saved in &snapshot.schools {
            loaded.restore(saved.id, saved, saved.history)?;
        }
        loaded.gpu.write_words(Region::News, 0, world.events.to_words());
        *self = loaded;
        Ok(())
    }

    /// Adds the school that [`save_school`](Self::save_school) saved, under a new id.
    ///
    /// # Errors
    /// [`Error::Snapshot`] unless it holds exactly one school, [`Error::Invalid`] if that lives inside a solid that
    /// is not set, and [`Error::TooManyFish`].
    pub fn load_school(&mut self, snapshot: &Snapshot) -> Result<SchoolId> {
        match snapshot.schools.as_slice() {
            [saved] => {
                saved.school.inside.map_or(Ok(()), |solid| check_inside(solid, self.around.solids.set.len()))?;
                self.restore(self.roster.next_id(), saved, History { turn: None, ..saved.history.rouse() })
            }
            schools => Err(Error::snapshot(format!("it holds {} schools, not one: use `load`", schools.len()))),
        }
    }

    fn restore(&mut self, id: SchoolId, saved: &SavedSchool, history: History) -> Result<SchoolId> {
        let admission = self.roster.admit(id, saved.school.clone(), history, self.gpu.max_fish)?;
        let (first, has_drives) = (admission.first, saved.fish.iter().any(|fish| fish.drives.0 != 0));
        if has_drives {
            self.gpu.make_room_for_drives()?;
        }
        if saved.leap.is_some() {
            self.schedule()?;
        }
        self.add(admission, saved.fish.iter().copied())?;
        if let Some(leap) = &saved.leap {
            leap.restore(&mut self.gpu, self.roster.get(id)?, self.steps as u32);
        }
        if has_drives {
            self.gpu.write_words(Region::Drives, first, saved.fish.iter().map(|fish| fish.drives.0).collect());
        }
        if let Some(calm_for) = saved.calm_for {
            let last_fright = (history.total_age() as u32).wrapping_sub(calm_for);
            let unrest = [Unrest { serial: id.serial.wrapping_add(1), last_fright, first_fish: 0 }];
            let first = (Buffers::unrest_offset(id.index) / 4) as u32;
            self.gpu.write_words(Region::News, first, bytemuck::cast_slice(&unrest).to_vec());
        }
        Ok(id)
    }
}
