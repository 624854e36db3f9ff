//! The host's books: which schools exist, and which slots they own. Work is done per change, and never per step.

mod history;
mod member;
mod order;
mod ranges;
mod work;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use glam::DVec2;

use self::history::Circle;
pub use self::history::History;
pub use self::member::{Member, Whereabouts};
use self::order::Order;
use self::ranges::Ranges;
use self::work::Work;
use crate::gpu::layout::{self, BLOCK_SLOTS, HUNTERS_AN_ENTRY, LONGEST_LEAP, SINGLE_CELL_FISH};
use crate::gpu::mirror::Mirror;
use crate::world::bounds::Bounds;
use crate::{Error, Path, Result, School, SchoolId, limits};

/// With the holes between lists, this many pieces of paths still fit a default binding.
const MAX_PATH_PIECES: u32 = 1 << 20;

/// A position, a record, and the lattice's books, with room for lists to grow.
const HOST_BYTES_PER_FISH: u64 = 128;

#[derive(Default)]
pub struct Roster {
    members: Vec<Option<Member>>,
    vacant: BTreeSet<u32>,
    pub next_serial: u32,
    slots: Ranges,
    order: Order,
    /// The last step in which a school was roused.
    pub roused_at: Option<u64>,
    /// And the last in which one wakes at a home that has moved.
    pub carried_at: Option<u64>,
    /// The schools that may have woken or fallen asleep since the last step.
    stirred: Vec<u32>,
    /// How many fish have each turn.
    fish_by_turn: [u64; LONGEST_LEAP as usize],
    /// The schools that are large enough, and frightening, to need a predator grid.
    predator_grids: u32,
    predators: u32,
    hunters: u32,
    path_pieces: u32,
    pub sleeping_fish: u32,
    /// The schools that have an `inside`.
    pub enclosed: BTreeSet<SchoolId>,
    /// Whether any `inside` may have changed since this was last cleared.
    pub has_new_tanks: bool,
    work: Work,
    /// Where `lists` holds each of its lists.
    listed_work: [Range<u32>; 5],
    /// The slots from the first awake block to the last.
    pub awake_span: Range<u32>,
    list_space: Ranges,
    /// The indices whose records are out of date.
    stale: BTreeSet<u32>,
    pub fish_by_look: BTreeMap<u32, u32>,
}

/// A change that has been checked, and cannot fail.
pub struct Admission {
    pub id: SchoolId,
    pub first: u32,
    pub school: School,
    history: History,
}

impl Roster {
    pub fn get(&self, id: SchoolId) -> Result<&Member> {
        let member = self.members.get(id.index as usize).and_then(Option::as_ref);
        member.filter(|member| member.id == id).ok_or(Error::StaleSchool(id))
    }

    pub fn members_mut(&mut self) -> impl Iterator<Item = &mut Member> {
        self.members.iter_mut().flatten()
    }

    /// Notes that the host has put some of a school's fish within these bounds.
    pub fn note_placed(&mut self, id: SchoolId, points: Bounds, step: u64, step_rate: f64) {
        if let Some(member) = self.members[id.index as usize].as_mut().filter(|member| member.school.count > 0) {
            member.history = member.history_at(step).after_placing(points, &member.school, step_rate);
            (member.since, member.whereabouts) = (step, Whereabouts::Unknown);
            self.stale.insert(id.index);
        }
    }

    /// Notes that the host has said where all of a school's fish are, wherever its home has gone.
    pub fn forget_carry(&mut self, id: SchoolId) {
        self.members[id.index as usize].iter_mut().for_each(|member| member.history.carried = DVec2::ZERO);
    }

    /// Notes that a step has been recorded.
    pub fn step(&mut self) {
        for index in self.stirred.drain(..) {
            self.members[index as usize].iter_mut().for_each(|member| member.was_awake = !member.school.asleep);
            self.stale.insert(index);
        }
    }

    /// Changes only the number of the solid that a school lives in.
    pub fn renumber_inside(&mut self, id: SchoolId, inside: Option<u32>) {
        let member = self.members[id.index as usize].as_mut().filter(|member| member.id == id);
        if let Some(member) = member.filter(|member| member.school.inside != inside) {
            member.school.inside = inside;
            self.enclosed.remove(&id);
            self.enclosed.extend(inside.map(|_| id));
            self.stale.insert(id.index);
            self.has_new_tanks = true;
        }
    }

    /// The solids that a school lives in.
    pub fn tanks(&self) -> BTreeSet<u32> {
        self.enclosed.iter().filter_map(|id| self.get(*id).ok()?.school.inside).collect()
    }

    pub fn in_spawn_order(&self) -> Vec<&Member> {
        let mut members: Vec<&Member> = self.members.iter().flatten().collect();
        members.sort_by_key(|member| member.id);
        members
    }

    pub fn is_empty(&self) -> bool {
        self.vacant.len() == self.members.len()
    }

    /// One more than the highest index that has been used.
    pub fn indices(&self) -> u32 {
        self.members.len() as u32
    }

    /// No fish lies in this slot or beyond.
    pub fn slot_end(&self) -> u32 {
        self.slots.end()
    }

    pub fn any_predator_grids(&self) -> bool {
        self.predator_grids > 0 && self.listed_work[4].len() > 1
    }

    pub fn any_paths(&self) -> bool {
        self.path_pieces > 0
    }

    pub fn any_predators(&self) -> bool {
        self.predators > 0
    }

    pub fn any_hunters(&self) -> bool {
        self.hunters > 0
    }

    pub fn next_id(&self) -> SchoolId {
        SchoolId { serial: self.next_serial, index: self.vacant.first().copied().unwrap_or(self.indices()) }
    }

    /// Checks that a new school fits.
    pub fn admit(&self, id: SchoolId, school: School, history: History, max_fish: u32) -> Result<Admission> {
        let room = self.slots.room(max_fish);
        if school.count > room {
            return Err(Error::TooManyFish { count: school.count.into(), room });
        }
        self.check(&school, None)?;
        if id.index >= limits::SCHOOLS {
            return Err(Error::invalid("schools", id.index + 1, format!("keep at most {} at a time", limits::SCHOOLS)));
        }
        check_host_memory(school.count)?;
        Ok(Admission { id, first: self.slots.peek(school.count), school, history })
    }

    pub fn add(&mut self, mut admission: Admission, step: u64) {
        let idlest = (0..LONGEST_LEAP).min_by_key(|turn| self.fish_by_turn[*turn as usize]);
        admission.history.turn = admission.history.turn.or(idlest);
        self.slots.take(admission.school.count);
        self.next_serial = self.next_serial.max(admission.id.serial.wrapping_add(1));
        self.vacant.extend(self.indices()..admission.id.index);
        self.vacant.remove(&admission.id.index);
        self.members.resize_with(self.members.len().max(admission.id.index as usize + 1), || None);
        let is_awake = !admission.school.asleep;
        self.enter(admission, step, is_awake);
    }

    pub fn remove(&mut self, id: SchoolId) -> Result<()> {
        let slots = self.get(id)?.slots();
        self.leave(id);
        self.slots.give_back(slots.start, slots.len() as u32);
        self.vacant.insert(id.index);
        Ok(())
    }

    pub fn edit(&mut self, id: SchoolId, school: School, step: u64, step_rate: f64) -> Result<()> {
        let member = self.get(id)?;
        self.check(&school, Some(member))?;
        if school.count != member.school.count {
            let fix = format!("keep it at {}; spawn another school, or remove fish", member.school.count);
            return Err(Error::invalid("count", school.count, fix));
        }
        if school.home.distance(member.school.home) > limits::HOME_RADIUS.into() {
            let fix = format!(
                "move it at most {} m at a time; or despawn the school and spawn it there",
                limits::HOME_RADIUS
            );
            return Err(Error::invalid("home", school.home, fix));
        }
        if school != member.school {
            let history = member.history_at(step).after_edit(&member.school, &school, step_rate)?;
            let (was_awake, is_stirred) = (member.was_awake, school.asleep != member.school.asleep);
            let admission = Admission { id, first: member.first, school, history };
            self.leave(id);
            self.enter(admission, step, was_awake);
            self.stirred.extend(is_stirred.then_some(id.index));
        }
        Ok(())
    }

    fn check(&self, school: &School, replaces: Option<&Member>) -> Result<()> {
        school.validate()?;
        let pieces = self.path_pieces - replaces.map_or(0, |old| path_pieces(&old.school)) + path_pieces(school);
        if pieces > MAX_PATH_PIECES {
            let fix = format!(
                "all paths together may have {MAX_PATH_PIECES} pieces, at eight for each length of a path's shortest \
                 span; use fewer paths, or space their points more evenly"
            );
            return Err(Error::invalid("path", format!("{} pieces long", path_pieces(school)), fix));
        }
        Ok(())
    }

    fn enter(&mut self, admission: Admission, step: u64, was_awake: bool) {
        let Admission { id, first, school, history } = admission;
        let member = Member {
            id,
            school,
            first,
            listed: 0..0,
            history,
            since: step,
            whereabouts: Whereabouts::Unknown,
            was_awake,
        };
        if history.roused == Some(history.total_age()) && !member.school.asleep {
            self.roused_at = Some(step);
            self.carried_at = if history.carried == DVec2::ZERO { self.carried_at } else { Some(step) };
        }
        self.account_for(&member, true);
        self.members[id.index as usize] = Some(member);
    }

    fn leave(&mut self, id: SchoolId) {
        let Some(member) = self.members[id.index as usize].take() else { return };
        self.account_for(&member, false);
        self.list_space.give_back(member.listed.start, member.listed.len() as u32);
    }

    /// Counts a member in to, or out of, the lists and the totals.
    fn account_for(&mut self, member: &Member, entering: bool) {
        let fish = self.fish_by_look.entry(member.school.species.look).or_default();
        let in_its_turn = &mut self.fish_by_turn[member.history.turn.unwrap_or(0) as usize];
        let predators = u32::from(member.school.feared_within() > 0.0);
        let predator_grids = predators * u32::from(member.school.count > SINGLE_CELL_FISH);
        let hunters = u32::from(member.school.hunts());
        self.has_new_tanks |= member.school.inside.is_some();
        if entering {
            self.enclosed.extend(member.school.inside.map(|_| member.id));
            self.path_pieces += path_pieces(&member.school);
            self.hunters += hunters;
            self.predators += predators;
            self.predator_grids += predator_grids;
            *fish += member.school.count;
            *in_its_turn += u64::from(member.school.count);
        } else {
            self.enclosed.remove(&member.id);
            self.path_pieces -= path_pieces(&member.school);
            self.hunters -= hunters;
            self.predators -= predators;
            self.predator_grids -= predator_grids;
            *fish -= member.school.count;
            *in_its_turn -= u64::from(member.school.count);
        }
        if !member.school.asleep && member.school.count > 0 {
            self.order.toggle(member.id, Circle::of(&member.school).centre);
        }
        match (member.school.asleep, entering) {
            (false, _) => self.work.count(member.id.index, member.slots(), member.school.hunts(), entering),
            (true, true) => self.sleeping_fish += member.school.count,
            (true, false) => self.sleeping_fish -= member.school.count,
        }
        self.stale.insert(member.id.index);
    }

    /// Brings the tables up to date with the changes since the last call.
    pub fn update_tables(&mut self, records: &mut Mirror<layout::School>, lists: &mut Mirror<u32>, step_rate: f64) {
        let mut relist = |listed: &mut Range<u32>, words: &[u32]| {
            self.list_space.give_back(listed.start, listed.len() as u32);
            let start = if words.is_empty() { 0 } else { self.list_space.take(words.len() as u32) };
            *listed = start..start + words.len() as u32;
            lists.update(start, words);
        };
        if let Some(work) = self.work.take_changes() {
            self.listed_work.iter_mut().zip(&work).for_each(|(listed, words)| relist(listed, words));
            self.awake_span = work[0]
                .first()
                .zip(work[0].last())
                .map_or(0..0, |(first, last)| first * BLOCK_SLOTS..(last + 1) * BLOCK_SLOTS);
        }
        if let Some(order) = self.order.take_changes() {
            relist(&mut self.listed_work[4], &order);
        }
        for index in std::mem::take(&mut self.stale) {
            let record = self.members[index as usize].as_mut().map(|member| {
                let list = member.list(step_rate);
                relist(&mut member.listed, &list);
                member.to_gpu(step_rate)
            });
            records.write(index, &[record.unwrap_or_default()]);
        }
    }

    /// The frame's `awake_blocks`, `small_blocks`, `large_groups`, `hunters` and `school_order`.
    pub fn work(&self) -> [[u32; 2]; 5] {
        let [awake, small, large, hunters, order] =
            self.listed_work.clone().map(|listed| (listed.start, listed.len() as u32));
        let unused = self.awake_span.end.saturating_sub(self.slot_end());
        [
            [awake.0, (awake.1 * BLOCK_SLOTS).saturating_sub(unused)],
            [small.0, small.1 * BLOCK_SLOTS],
            [large.0, large.1 / 2],
            [hunters.0, hunters.1 / 2 * HUNTERS_AN_ENTRY],
            order.into(),
        ]
    }
}

/// A failed allocation would abort, so as much as placing and uploading so many fish takes is first asked for politely.
pub fn check_host_memory(fish: u32) -> Result<()> {
    let (mut room, bytes) = (Vec::<u8>::new(), u64::from(fish) * HOST_BYTES_PER_FISH);
    let is_there = usize::try_from(bytes).is_ok_and(|bytes| room.try_reserve_exact(bytes).is_ok());
    std::hint::black_box(room);
    if is_there { Ok(()) } else { Err(Error::OutOfMemory { bytes }) }
}

fn path_pieces(school: &School) -> u32 {
    school.path.as_ref().map_or(0, Path::pieces)
}
