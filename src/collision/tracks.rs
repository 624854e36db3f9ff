//! Follows obstacles and solids from list to list, so that what the host moves by hand is swept and foreseen too.

use std::collections::BTreeMap;
use std::f64::consts::FRAC_PI_2;

use glam::DVec3;

use super::identity::predecessors;
use super::shift::{Body, Shift};
use crate::Solid;
use crate::world::capsule::Capsule;
use crate::world::moving::Moving;
use crate::world::surroundings::Surroundings;

/// A body that is set farther on than this many metres a second would take it has jumped, and sweeps nothing.
const FASTEST: f64 = 45.0;
/// The time between two poses is taken to be within these, in seconds. A track is kept for the longer.
const SHORTEST_FRAME: f64 = 0.1;
const LONGEST_FRAME: f64 = 0.35;
/// A body that is set to more than so many times its size, or its size over this, has jumped too.
const MOST_STRETCH: f64 = 2.0;
/// Fish are freed from a body for so many steps after it appears or jumps.
const FRESH_STEPS: u32 = 3;

/// How a body moves, each in a second.
#[derive(Clone, Copy, Default)]
pub struct Rates {
    pub velocity: DVec3,
    pub spin: DVec3,
    pub growth: f64,
}

/// The last change that the host made to a body.
#[derive(Clone, Copy, Default)]
pub struct Track {
    /// The steps since, and those between it and the change before.
    pub age: u32,
    pub interval: u32,
    pub rates: Rates,
    /// It may have come down on fish.
    pub is_sudden: bool,
}

/// The tracks of one list.
#[derive(Clone)]
pub struct Tracks<T> {
    /// The list as the last step left it, if another has been set since.
    pub before: Option<Moving<T>>,
    /// By their places in the list of the last step.
    pub tracks: BTreeMap<usize, Track>,
}

/// The tracks of one list in the coming step.
pub struct Passage<T> {
    pub tracks: BTreeMap<usize, Track>,
    /// Where the last step left those that the host has moved since, and whether they have jumped from there.
    pub origins: BTreeMap<usize, (T, bool)>,
}

#[derive(Clone, Default)]
pub struct WallTracks {
    pub obstacles: Tracks<Capsule>,
    pub solids: Tracks<Solid>,
}

pub struct Passages {
    pub obstacles: Passage<Capsule>,
    pub solids: Passage<Solid>,
}

impl Rates {
    pub fn of(shift: &Shift, seconds: f64) -> Self {
        let (least, most) = (shift.stretch.min_element().ln(), shift.stretch.max_element().ln());
        let growth = if most > -least { most } else { least };
        Self { velocity: shift.travel / seconds, spin: shift.turn / seconds, growth: growth / seconds }
    }
}

impl Track {
    pub fn is_fresh(&self) -> bool {
        self.is_sudden && self.age < FRESH_STEPS
    }

    /// A body is expected to go on as it went, until its next pose is a frame late.
    pub fn drift(&self) -> Rates {
        if self.age < 2 * self.interval { self.rates } else { Rates::default() }
    }
}

impl<T> Default for Tracks<T> {
    fn default() -> Self {
        Self { before: None, tracks: BTreeMap::new() }
    }
}

impl<T: Body> Tracks<T> {
    /// Sets a new list. With no fish there is nothing to sweep.
    pub fn replace(&mut self, list: &mut Moving<T>, new: Moving<T>, any_fish: bool) {
        self.before.get_or_insert(std::mem::replace(list, new));
        if !any_fish {
            *self = Self::default();
        }
    }

    fn passage(&self, list: &Moving<T>, step_rate: f64) -> Passage<T> {
        let Some(before) = &self.before else {
            return Passage { tracks: self.tracks.clone(), origins: BTreeMap::new() };
        };
        let [old, new] = [before, list].map(|list| Vec::from_iter(list.now(step_rate)));
        let [old_likes, new_likes] = [&old, &new].map(|list| Vec::from_iter(list.iter().map(T::likeness)));
        let mut passage = Passage { tracks: BTreeMap::new(), origins: BTreeMap::new() };
        for (index, earlier) in predecessors(&old_likes, &new_likes).into_iter().enumerate() {
            let Some(earlier) = earlier else {
                passage.tracks.insert(index, Track { is_sudden: true, ..Default::default() });
                continue;
            };
            let (track, is_remade) = (self.tracks.get(&earlier), old_likes[earlier].kind != new_likes[index].kind);
            let shift = (old[earlier] != new[index]).then(|| old[earlier].shift_to(&new[index]));
            let Some(shift) = shift.filter(|shift| is_remade || shift.moves(new[index].reach())) else {
                passage.tracks.extend(track.map(|track| (index, *track)));
                continue;
            };
            let steps = track.map_or(before.age, |track| track.age.into());
            let interval = steps.clamp(1, longest_frame(step_rate).into()) as u32;
            let seconds = f64::from(interval) / step_rate;
            let has_jumped = is_a_jump(&shift, seconds);
            let rates = if has_jumped { Rates::default() } else { Rates::of(&shift, seconds) };
            passage.tracks.insert(index, Track { age: 0, interval, rates, is_sudden: has_jumped || is_remade });
            passage.origins.insert(index, (old[earlier].clone(), has_jumped));
        }
        passage
    }

    /// True if a track has ended.
    fn pass(&mut self, Passage { mut tracks, .. }: Passage<T>, step_rate: f64) -> bool {
        let count = tracks.len();
        tracks.retain(|_, track| {
            track.age += 1;
            track.age <= longest_frame(step_rate).max(FRESH_STEPS)
        });
        *self = Self { before: None, tracks };
        self.tracks.len() < count
    }
}

impl WallTracks {
    /// Whether either list has been set among fish since the last step.
    pub fn any_pending(&self) -> bool {
        self.obstacles.before.is_some() || self.solids.before.is_some()
    }

    pub fn passages(&self, around: &Surroundings, step_rate: f64) -> Passages {
        Passages {
            obstacles: self.obstacles.passage(&around.obstacles, step_rate),
            solids: self.solids.passage(&around.solids, step_rate),
        }
    }

    /// Notes that the step has been recorded. True if a body has come to rest.
    pub fn pass(&mut self, passages: Passages, step_rate: f64) -> bool {
        self.obstacles.pass(passages.obstacles, step_rate) | self.solids.pass(passages.solids, step_rate)
    }
}

fn longest_frame(step_rate: f64) -> u32 {
    (LONGEST_FRAME * step_rate).ceil() as u32
}

fn is_a_jump(shift: &Shift, seconds: f64) -> bool {
    shift.travel.length() > FASTEST * seconds.max(SHORTEST_FRAME)
        || shift.turn.length() > FRAC_PI_2
        || shift.stretch.max_element() > MOST_STRETCH
        || shift.stretch.min_element() < MOST_STRETCH.recip()
}
