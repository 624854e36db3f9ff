//! What read-backs and queries return, and how each is decoded.

use glam::{DVec3, IVec3, UVec3, Vec3};

use crate::gpu::fixed;
use crate::gpu::layout::{
    self, ALARM_SHIFT, HEADING_UNITS, ID_MASK, MAX_ALARM, MAX_STARTLE, MOST_TICKS, PHASE_SHIFT, STARTLE_SHIFT,
    STATE_SHIFT, UNITS_PER_METRE,
};
use crate::{FishState, SchoolId};

/// One fish, as it was when it was read.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fish {
    /// Its school.
    pub school: SchoolId,
    /// Its number within the school, which never changes.
    pub id: u32,
    /// Of its centre or, while it is held, of its mouth. In metres, to 1/65,536.
    pub position: DVec3,
    /// Through the water, in metres a second: a current adds to it. Zero unless the fish is swimming.
    pub velocity: Vec3,
    /// What it is doing.
    pub state: FishState,
    /// From 0 to 1: how much it is darting, at a fright of its own or of a neighbour.
    pub startle: f32,
    /// The word that [`set_fish_data`](crate::Simulation::set_fish_data) gave it.
    pub data: u32,
}

/// A fish's whole state, free of the buffers' layout. Its id is its place in a list.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FishRecord {
    pub position: DVec3,
    /// Kept while the fish is not swimming, as the way that it faces.
    pub velocity: Vec3,
    /// How wary it still is, from 0 to 1.
    pub alarm: f32,
    pub startle: f32,
    pub data: u32,
    /// One more than the pieces of its school's path that it has passed, or zero until it has joined that. It is
    /// below zero while the fish is turned back.
    pub progress: f32,
    pub drives: Drives,
    /// `None` once it is removed.
    pub state: Option<FishState>,
}

/// What a fish is busy with, as `wgsl/shared/drives.wgsl` packs it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Drives(pub u32);

impl Drives {
    const TIMER_SHIFTS: [u32; 3] = [0, 10, 20];

    /// The timers are for hiding, feeding and hunting, in eighths of a second.
    pub fn new(timers: [u32; 3], phase: u32) -> Self {
        let timers = timers.into_iter().zip(Self::TIMER_SHIFTS).map(|(ticks, shift)| ticks << shift);
        Self(timers.sum::<u32>() | phase << PHASE_SHIFT)
    }

    pub fn timers(self) -> [u32; 3] {
        Self::TIMER_SHIFTS.map(|shift| self.0 >> shift & MOST_TICKS)
    }

    pub fn phase(self) -> u32 {
        self.0 >> PHASE_SHIFT
    }
}

/// In the order of the state bits of a tag.
const STATES: [Option<FishState>; 4] =
    [Some(FishState::Swimming), Some(FishState::Stranded), Some(FishState::Held), None];

pub(crate) fn state_bits(state: Option<FishState>) -> u32 {
    STATES.iter().position(|known| *known == state).unwrap_or_default() as u32
}

impl FishRecord {
    pub fn swimming((position, velocity): (DVec3, Vec3)) -> Self {
        Self { position, velocity, state: Some(FishState::Swimming), ..Default::default() }
    }

    /// The record and its id. `near` is the school's home.
    pub fn from_gpu(position: layout::Position, motion: layout::Motion, near: DVec3) -> (u32, Self) {
        let state = STATES[(motion.tag >> STATE_SHIFT) as usize];
        let alarm = ((motion.tag >> ALARM_SHIFT) & MAX_ALARM) as f32 / MAX_ALARM as f32;
        let startle = (position.owner >> STARTLE_SHIFT) as f32 / MAX_STARTLE as f32;
        (
            motion.tag & ID_MASK,
            Self {
                position: fixed::unwrap(position.fixed, near),
                velocity: motion.velocity.into(),
                alarm,
                startle,
                state,
                ..Default::default()
            },
        )
    }

    pub fn to_gpu(self, school: SchoolId, id: u32) -> (layout::Position, layout::Motion) {
        let state = state_bits(self.state);
        let alarm = (self.alarm * MAX_ALARM as f32).round() as u32;
        let startle = (self.startle * MAX_STARTLE as f32).round() as u32;
        (
            layout::Position { fixed: fixed::wrap(self.position), owner: school.index | (startle << STARTLE_SHIFT) },
            layout::Motion {
                velocity: self.velocity.to_array(),
                tag: id | (alarm << ALARM_SHIFT) | (state << STATE_SHIFT),
            },
        )
    }

    pub fn to_fish(self, school: SchoolId, id: u32) -> Option<Fish> {
        let velocity = if self.state? == FishState::Swimming { self.velocity } else { Vec3::ZERO };
        Some(Fish {
            school,
            id,
            position: self.position,
            velocity,
            state: self.state?,
            startle: self.startle,
            data: self.data,
        })
    }
}

/// The answer to a [`Query`](crate::Query).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Found {
    /// How many fish matched.
    pub count: u32,
    /// Those fish, by school and id. If they were more than the cap, only the nearest to the centre are here.
    pub fish: Vec<Fish>,
}

impl Found {
    /// Whether the cap left some fish out.
    pub fn overflowed(&self) -> bool {
        self.count as usize > self.fish.len()
    }

    pub(crate) fn decode(bytes: &[u8]) -> Self {
        let (head, entries) = bytes.split_at(size_of::<layout::AnswerHead>());
        let head: layout::AnswerHead = bytemuck::pod_read_unaligned(head);
        let entries = records::<layout::FoundFish>(entries).take(head.written as usize).filter_map(|entry| {
            let near = IVec3::new(entry.home_metres[0], 0, entry.home_metres[1]).as_dvec3();
            let (id, record) = FishRecord::from_gpu(entry.position, entry.motion, near);
            FishRecord { data: entry.data, ..record }
                .to_fish(SchoolId { serial: entry.serial, index: entry.position.owner % (1 << STARTLE_SHIFT) }, id)
        });
        let mut fish: Vec<Fish> = entries.collect();
        fish.sort_by_key(|fish| (fish.school, fish.id));
        Self { count: head.matched, fish }
    }
}

/// Where a [cast](crate::Simulation::cast_sphere) ball touches a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// How much of its way it has come, from 0 to 1. It is zero if it touches where it starts.
    pub share: f32,
    /// Where its centre then is, in metres.
    pub centre: DVec3,
    /// The unit vector away from the wall.
    pub normal: Vec3,
}

/// Every school in a few numbers, and how the simulation is coping.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Census {
    /// The number of steps before it was taken.
    pub step: u64,
    /// One for each school, in spawn order.
    pub schools: Vec<SchoolSummary>,
    /// The most fish, in any one step so far, whose neighbours were sampled instead of all counted.
    pub sampled_fish: u32,
    /// How many times so far a backstop has changed a fish's move: at the floor, the surface, a shore or an obstacle.
    pub clamps: u64,
}

/// One school in a few numbers. Held and stranded fish count, with no heading. With no fish left, its positions are its
/// home's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SchoolSummary {
    /// The school.
    pub school: SchoolId,
    /// Its fish that have not been removed.
    pub count: u32,
    /// How many of those are [stranded](FishState::Stranded).
    pub stranded: u32,
    /// Their mean position, in metres.
    pub centre: DVec3,
    /// The low corner of the box around their centres.
    pub min: DVec3,
    /// The high corner of that box.
    pub max: DVec3,
    /// The length of their mean heading: 1 when all swim one way.
    pub polarisation: f32,
    /// The mean number of schoolmates within the perception radius in the last step, in view or not.
    pub mean_neighbours: f32,
}

impl SchoolSummary {
    pub(crate) fn decode(school: SchoolId, anchor: DVec3, tally: &layout::Tally) -> Self {
        let mean =
            |[low, high]: [u32; 2]| (f64::from(high) * 2f64.powi(32) + f64::from(low)) / f64::from(tally.count.max(1));
        let position = |biased: DVec3| match tally.count {
            0 => anchor,
            _ => (fixed::units(anchor).as_dvec3() + biased - 2f64.powi(31)) / UNITS_PER_METRE,
        };
        let heading = DVec3::from(tally.heading.map(mean)) / HEADING_UNITS - 1.0;
        Self {
            school,
            count: tally.count,
            stranded: tally.stranded,
            centre: position(tally.position.map(mean).into()),
            min: position((!UVec3::from(tally.not_low)).as_dvec3()),
            max: position(UVec3::from(tally.high).as_dvec3()),
            polarisation: if tally.count == 0 { 0.0 } else { heading.length().min(1.0) as f32 },
            mean_neighbours: mean(tally.neighbours) as f32,
        }
    }
}

/// Mapped memory is not aligned on the web, so records are copied out and not cast.
pub(crate) fn records<T: bytemuck::Pod>(bytes: &[u8]) -> impl Iterator<Item = T> {
    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
}
