//! What has happened to the fish, and the form in which the GPU lists it.

use glam::{DVec3, IVec3};

use super::answers::records;
use crate::SchoolId;
use crate::gpu::fixed;
use crate::gpu::layout::{self, AGROUND, EATEN, EVENTS, LURED, Name, NewsHead, STARTLED};

/// Something that happened to a fish in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What [`Simulation::steps`](crate::Simulation::steps) was just after that step.
    pub step: u64,
    /// What happened.
    pub kind: EventKind,
    /// The fish's school, which may since have been despawned.
    pub school: SchoolId,
    /// Its number within the school.
    pub id: u32,
    /// Where it was, in metres.
    pub position: DVec3,
}

/// What happened to a fish.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// A predator ate it, and it is removed.
    Eaten {
        /// The predator's school.
        by_school: SchoolId,
        /// Its number within that.
        by_id: u32,
    },
    /// It took fright, in a school where none had for 3 s. Of several in one step, it has the least id.
    Startled,
    /// It reached a lure. It must swim off, and be hungry again, to do so twice.
    Lured,
    /// Its water went, and it is now [stranded](crate::FishState::Stranded).
    Stranded,
}

/// All that has happened since the last [`take_events`](crate::Simulation::take_events).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Events {
    /// By step, kind, school and id.
    pub list: Vec<Event>,
    /// How many more there were. The step that passes [`limits::EVENTS`](crate::limits::EVENTS), and each after it,
    /// is only counted.
    pub lost: u64,
}

/// The GPU keeps so many bits of a step's number.
const STEP_BITS: u32 = 30;

fn name(school: SchoolId, id: u32) -> Name {
    Name { serial: school.serial, school: school.index, id }
}

fn school_in(name: Name) -> SchoolId {
    SchoolId { serial: name.serial, index: name.school }
}

impl Event {
    /// `steps` have been taken in all.
    fn from_gpu(event: layout::Event, steps: u64) -> Self {
        let ago = (steps as u32).wrapping_sub((event.step_and_kind >> 2) + 1) % (1 << STEP_BITS);
        let home = IVec3::new(event.home_metres[0], 0, event.home_metres[1]).as_dvec3();
        Self {
            step: steps.saturating_sub(ago.into()),
            kind: match event.step_and_kind & 3 {
                EATEN => EventKind::Eaten { by_school: school_in(event.by), by_id: event.by.id },
                STARTLED => EventKind::Startled,
                LURED => EventKind::Lured,
                _ => EventKind::Stranded,
            },
            school: school_in(event.fish),
            id: event.fish.id,
            position: fixed::unwrap(event.fixed, home),
        }
    }

    fn to_gpu(self) -> layout::Event {
        let (kind, by) = self.kind.code();
        let [x, _, z] = fixed::split(self.position).0;
        layout::Event {
            fixed: fixed::wrap(self.position),
            step_and_kind: (self.step as u32).wrapping_sub(1) << 2 | kind,
            home_metres: [x, z],
            fish: name(self.school, self.id),
            by: by.map_or_else(Name::default, |(school, id)| name(school, id)),
        }
    }
}

impl EventKind {
    /// Its number, which also orders the kinds, and the other fish in it.
    pub(crate) fn code(self) -> (u32, Option<(SchoolId, u32)>) {
        match self {
            Self::Eaten { by_school, by_id } => (EATEN, Some((by_school, by_id))),
            Self::Startled => (STARTLED, None),
            Self::Lured => (LURED, None),
            Self::Stranded => (AGROUND, None),
        }
    }
}

impl Events {
    pub(crate) fn decode(bytes: &[u8], steps: u64) -> Self {
        let (head, entries) = bytes.split_at(size_of::<NewsHead>());
        let head: NewsHead = bytemuck::pod_read_unaligned(head);
        // Which events of the step that overflowed got into the list was a race.
        let is_whole = |event: &layout::Event| head.written <= EVENTS || event.step_and_kind & !3 != head.overflow;
        let entries = records(entries).take(head.written as usize).filter(is_whole);
        let mut list = Vec::from_iter(entries.map(|event| Event::from_gpu(event, steps)));
        let left_out = head.written.min(EVENTS) - list.len() as u32;
        let lost = (u64::from(head.lost_high) << 32 | u64::from(head.lost_low)) + u64::from(left_out);
        list.sort_by_key(|event| (event.step, event.kind.code().0, event.school, event.id));
        Self { list, lost }
    }

    pub(crate) fn to_words(&self) -> Vec<u32> {
        let (written, lost_low, lost_high) = (self.list.len() as u32, self.lost as u32, (self.lost >> 32) as u32);
        let head: [u32; 4] = bytemuck::cast(NewsHead { written, lost_low, lost_high, overflow: 0 });
        head.into_iter()
            .chain(self.list.iter().flat_map(|event| bytemuck::cast::<_, [u32; 12]>(event.to_gpu())))
            .collect()
    }
}
