//! Schools come, change and go.

use glam::Vec3;

use crate::gpu::Region;
use crate::gpu::buffers::Capacity;
use crate::questions::answers::FishRecord;
use crate::roster::{Admission, History, Member, check_host_memory};
use crate::spawn::habitat::check_inside;
use crate::spawn::placement;
use crate::world::bounds::Bounds;
use crate::world::point::check_velocity;
use crate::{Error, Point, Result, School, SchoolId, Simulation, limits};

/// The progress of a fish that has yet to pass any of its path.
const AT_THE_START: f32 = 1.0;

/// A school's `Steering` and `Timing`, its workgroups and its place in the order.
const LIST_WORDS: u32 = 50;
const LEAST_RESERVED_SCHOOLS: u32 = 64;

/// # Schools
impl Simulation {
    /// Adds a school. Its fish start together near its home: in the water, apart, and outside the obstacles and
    /// solids, but for the one that it is [`inside`](School::inside). So set those, the floor and the surface first.
    /// The buffers grow if they must.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a number out of range, [`Error::TooLittleWater`], [`Error::TooManyFish`] and
    /// [`Error::OutOfMemory`].
    pub fn spawn(&mut self, school: School) -> Result<SchoolId> {
        let history = if self.tracks.any_pending() { History::default().rouse() } else { History::default() };
        let admission = self.roster.admit(self.roster.next_id(), school.clone(), history, self.gpu.max_fish)?;
        // Twins would otherwise start inside each other.
        let seed = school.seed ^ (u64::from(self.roster.totals.twins_of(&school)) << 40);
        let fish = placement::place(&school.clone().with_seed(seed), &self.around, self.step_rate)?;
        self.add(admission, fish.map(|fish| FishRecord { progress: AT_THE_START, ..FishRecord::swimming(fish) }))
    }

    pub(super) fn add(&mut self, admission: Admission, fish: impl Iterator<Item = FishRecord>) -> Result<SchoolId> {
        let Admission { id, first, ref school, .. } = admission;
        self.gpu.make_room(first + school.count, id.index + 1)?;
        let (data, mut progress) = (&mut self.gpu.tables.data, Vec::new());
        let fish = (0..).zip(fish).map(|(number, fish)| {
            if fish.data != data.from(first + number).first().copied().unwrap_or(0) {
                data.write(first + number, &[fish.data]);
            }
            progress.extend(school.path.is_some().then_some(fish.progress.to_bits()));
            fish.to_gpu(id, number)
        });
        self.gpu.journal.write_fish(first, fish);
        self.gpu.write_words(Region::Progress, first, progress);
        self.roster.add(admission, self.steps);
        Ok(id)
    }

    /// Has a school's fish find their places on its path anew.
    fn rejoin_path(&mut self, school: SchoolId) -> Result<()> {
        let Member { school, first, .. } = self.roster.get(school)?;
        let words = vec![0; if school.path.is_some() { school.count as usize } else { 0 }];
        self.gpu.write_words(Region::Progress, *first, words);
        Ok(())
    }

    /// Removes a school. Later schools reuse its room.
    ///
    /// # Errors
    /// [`Error::StaleSchool`].
    pub fn despawn(&mut self, school: SchoolId) -> Result<()> {
        self.roster.remove(school)
    }

    /// Changes a live school: its species' numbers, its home for a migration, its path, its surface for a tide, or its
    /// sleep.
    /// Fish swim to a home that has moved. Those that are asleep wake there.
    ///
    /// ```
    /// # use shoaling::{Headless, School, Simulation, Species};
    /// # let mut simulation = Simulation::new(Headless::new()?.device(), 60.0)?;
    /// let koi = simulation.spawn(School::new(Species::koi(), 7, [0.0, 0.0], 4.0))?;
    /// simulation.edit(koi, |school| school.species.cruise_speed = 1.0)?;
    /// # Ok::<(), shoaling::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::StaleSchool`], or [`Error::Invalid`] for a number out of range, another count, or a home that has moved
    /// more than [`limits::HOME_RADIUS`] at once, or to beyond [`limits::LEASH`] from where its fish may be.
    pub fn edit(&mut self, school: SchoolId, change: impl FnOnce(&mut School)) -> Result<()> {
        let mut changed = self.school(school)?.clone();
        change(&mut changed);
        let is_rehoused = changed.inside != self.school(school)?.inside;
        if let Some(solid) = changed.inside.filter(|_| is_rehoused) {
            check_inside(solid, self.around.solids.set.len())?;
        }
        let keeps_route = changed.has_the_route_of(self.school(school)?);
        self.roster.edit(school, changed, self.steps, self.step_rate)?;
        if is_rehoused {
            self.tanks.leave_to_the_host(school);
        }
        if keeps_route { Ok(()) } else { self.rejoin_path(school) }
    }

    /// A live school's description.
    ///
    /// # Errors
    /// [`Error::StaleSchool`].
    pub fn school(&self, school: SchoolId) -> Result<&School> {
        Ok(&self.roster.get(school)?.school)
    }

    /// Every live school, in spawn order.
    pub fn schools(&self) -> impl Iterator<Item = (SchoolId, &School)> {
        self.roster.in_spawn_order().into_iter().map(|member| (member.id, &member.school))
    }

    /// Gives every fish of a school a position and a velocity, in id order. Removed fish come back, and held ones are
    /// let go. Positions are rounded to 1/65,536 m, and need not be in the water.
    ///
    /// # Errors
    /// [`Error::StaleSchool`], or [`Error::Invalid`] unless there is one finite pair for each fish, within
    /// [`limits::LEASH`] of the home.
    pub fn place_fish<P, V>(&mut self, school: SchoolId, fish: &[(P, V)]) -> Result<()>
    where
        P: Into<Point> + Copy,
        V: Into<Vec3> + Copy,
    {
        let member = self.roster.get(school)?;
        if fish.len() != member.school.count as usize {
            let fix = format!("give a position and a velocity for each of the school's {} fish", member.school.count);
            return Err(Error::invalid("fish", format!("{} long", fish.len()), fix));
        }
        let records =
            fish.iter().map(|&(position, velocity)| FishRecord::swimming((position.into().0, velocity.into())));
        for (id, record) in records.clone().enumerate() {
            member.school.check_position(format_args!("fish[{id}].position"), record.position)?;
            check_velocity(format_args!("fish[{id}].velocity"), record.velocity, limits::SPEED)?;
        }
        check_host_memory(member.school.count)?;
        let placed = Bounds::of_points(records.clone().map(|record| record.position));
        self.gpu.journal.write_fish(member.first, (0..).zip(records).map(|(id, fish)| fish.to_gpu(school, id)));
        self.roster.note_placed(school, placed, self.steps, self.step_rate);
        self.roster.forget_carry(school);
        self.rejoin_path(school)
    }

    /// How many fish the buffers have room for now. They never shrink.
    pub fn capacity(&self) -> u32 {
        self.gpu.buffers.capacity.slots
    }

    /// Makes room for this many fish in all, so that spawning them later allocates and copies nothing. That holds for
    /// up to one school to every 256 fish. The first lure or predator adds four bytes a fish, once.
    ///
    /// # Errors
    /// [`Error::TooManyFish`].
    pub fn reserve(&mut self, fish: u32) -> Result<()> {
        if fish > self.gpu.max_fish {
            return Err(Error::TooManyFish { count: fish.into(), room: self.gpu.max_fish });
        }
        let schools = (fish / limits::BLOCK_SLOTS).max(fish.min(LEAST_RESERVED_SCHOOLS));
        self.gpu.resize(Capacity { slots: fish, schools, list_words: schools * LIST_WORDS, ..Capacity::LEAST })
    }
}
