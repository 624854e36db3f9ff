//! The host's books: which schools exist, and which slots they own. Work is done per change, and never per step.

mod history;
mod member;
mod order;
mod ranges;
mod totals;
mod work;

use std::collections::BTreeSet;
use std::ops::Range;

use glam::DVec2;

use self::history::Circle;
pub use self::history::History;
pub use self::member::{Member, Whereabouts};
use self::order::Order;
use self::ranges::Ranges;
use self::totals::Totals;
use self::work::Work;
use crate::gpu::layout::{self, BLOCK_SLOTS, HUNTERS_AN_ENTRY};
use crate::gpu::mirror::Mirror;
use crate::world::bounds::Bounds;
use crate::{Error, Result, School, SchoolId, limits};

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
    pub totals: Totals,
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
            self.members[index as usize].iter_mut().for_each(|member| member.was_awake = !member.sleeps());
            self.stale.insert(index);
        }
    }

    /// Changes only the number of the solid that a school lives in.
    pub fn renumber_inside(&mut self, id: SchoolId, inside: Option<u32>) {
        let member = self.members[id.index as usize].as_mut().filter(|member| member.id == id);
        if let Some(member) = member.filter(|member| member.school.inside != inside) {
            self.totals.count(member, false);
            member.school.inside = inside;
            self.totals.count(member, true);
            self.stale.insert(id.index);
            self.has_new_tanks = true;
        }
    }

    /// Has the sleepers whose tanks move in this step take it too, so that they go along, and lets the others lie.
    pub fn ride_tanks(&mut self, moves: impl Fn(u32) -> bool, step: u64) {
        let sleepers = self.totals.enclosed_sleepers.iter().filter_map(|id| self.get(*id).ok());
        let changed = sleepers.filter(|member| member.is_riding != member.school.inside.is_some_and(&moves));
        for id in Vec::from_iter(changed.map(|member| member.id)) {
            let Some(member) = self.leave(id) else { continue };
            self.enter(Member {
                history: member.history_at(step),
                since: step,
                is_riding: !member.is_riding,
                ..member
            });
            self.stirred.push(id.index);
        }
    }

    /// The solids that a school lives in.
    pub fn tanks(&self) -> BTreeSet<u32> {
        self.totals.enclosed.iter().filter_map(|id| self.get(*id).ok()?.school.inside).collect()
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
        self.totals.predator_grids > 0 && self.listed_work[4].len() > 1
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
        admission.history.turn = admission.history.turn.or(self.totals.idlest_turn());
        self.slots.take(admission.school.count);
        self.next_serial = self.next_serial.max(admission.id.serial.wrapping_add(1));
        self.vacant.extend(self.indices()..admission.id.index);
        self.vacant.remove(&admission.id.index);
        self.members.resize_with(self.members.len().max(admission.id.index as usize + 1), || None);
        let Admission { id, first, school, history } = admission;
        self.enter(Member::new(id, school, first, history, step));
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
            let edited = Member { was_awake: member.was_awake, ..Member::new(id, school, member.first, history, step) };
            self.stirred.extend((edited.sleeps() != member.sleeps()).then_some(id.index));
            self.leave(id);
            self.enter(edited);
        }
        Ok(())
    }

    fn check(&self, school: &School, replaces: Option<&Member>) -> Result<()> {
        school.validate()?;
        let pieces =
            self.totals.path_pieces - replaces.map_or(0, |old| old.school.path_pieces()) + school.path_pieces();
        if pieces > MAX_PATH_PIECES {
            let fix = format!(
                "all paths together may have {MAX_PATH_PIECES} pieces, at eight for each length of a path's shortest \
                 span; use fewer paths, or space their points more evenly"
            );
            return Err(Error::invalid("path", format!("{} pieces long", school.path_pieces()), fix));
        }
        Ok(())
    }

    fn enter(&mut self, member: Member) {
        let (index, history, step) = (member.id.index, member.history, member.since);
        if history.roused == Some(history.total_age()) && !member.sleeps() {
            self.roused_at = Some(step);
            self.carried_at = if history.carried == DVec2::ZERO { self.carried_at } else { Some(step) };
        }
        self.account_for(&member, true);
        self.members[index as usize] = Some(member);
    }

    fn leave(&mut self, id: SchoolId) -> Option<Member> {
        let member = self.members[id.index as usize].take()?;
        self.account_for(&member, false);
        self.list_space.give_back(member.listed.start, member.listed.len() as u32);
        Some(Member { listed: 0..0, whereabouts: Whereabouts::Unknown, ..member })
    }

    /// Counts a member in to, or out of, the lists and the totals.
    fn account_for(&mut self, member: &Member, entering: bool) {
        self.totals.count(member, entering);
        self.has_new_tanks |= member.school.inside.is_some();
        if !member.sleeps() && member.school.count > 0 {
            self.order.toggle(member.id, Circle::of(&member.school).centre);
            self.work.count(member.id.index, member.slots(), member.school.hunts(), entering);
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
