//! A* over a lattice that is made as it is searched. Its stride is as wide as the room at each point, so open water is
//! crossed in a few, and a wall is felt along for gaps. An edge is cast only when its turn comes.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use glam::{DVec3, IVec3};

use super::room::Room;

/// What is left is reckoned at this many times the dearest toll, which spares most of the search for a little length.
const GREED: f64 = 1.5;
/// A metre costs this much more for each level that it is narrower than the school.
const SQUEEZE: f64 = 0.6;
/// An edge must have this share of the room that both its ends have.
const EDGE_ROOM: f64 = 0.7;

#[derive(Clone, Copy)]
pub struct Waypoint {
    pub point: DVec3,
    pub level: u32,
}

pub enum Outcome {
    /// With its cost, in metres of open water.
    Found(Vec<Waypoint>, f64),
    ShutIn,
    GaveUp,
}

/// What a search settles for.
#[derive(Clone, Copy)]
pub struct Terms {
    /// The room that a way must have, but at its ends.
    pub least_level: u32,
    pub to_beat: f64,
    /// The most points that are visited from each end.
    pub most_points: usize,
}

/// It searches from both ends by turns, and the first to finish has the answer. So one that is shut in is soon known.
pub fn between(room: &Room<'_>, [from, to]: [DVec3; 2], terms: Terms) -> Outcome {
    let [mut out, mut back] = [[from, to], [to, from]].map(|ends| Search::new(room, ends, terms));
    for _ in 0..terms.most_points {
        if let Some(outcome) = out.advance() {
            return outcome;
        }
        match back.advance() {
            Some(Outcome::Found(way, cost)) => return Outcome::Found(way.into_iter().rev().collect(), cost),
            Some(outcome) => return outcome,
            None => {}
        }
    }
    Outcome::GaveUp
}

fn nearest_multiple(key: IVec3, stride: i32) -> IVec3 {
    (key + stride / 2).div_euclid(IVec3::splat(stride)) * stride
}

struct Visit {
    waypoint: Waypoint,
    key: IVec3,
    cost: f64,
    before: usize,
}

struct Search<'a> {
    room: &'a Room<'a>,
    ends: [DVec3; 2],
    terms: Terms,
    visits: Vec<Visit>,
    visited: HashSet<IVec3>,
    levels: HashMap<IVec3, u32>,
    /// An estimate's bits, the visit that the edge is from, and the point that it is to.
    edges: BinaryHeap<Reverse<(u32, u32, [i32; 3])>>,
}

impl<'a> Search<'a> {
    fn new(room: &'a Room<'a>, ends: [DVec3; 2], terms: Terms) -> Self {
        let waypoint = Waypoint { point: ends[0], level: room.level_at(ends[0], room.wide) };
        let visits = vec![Visit { waypoint, key: IVec3::ZERO, cost: 0.0, before: 0 }];
        let (visited, edges) = (HashSet::from([IVec3::ZERO]), BinaryHeap::new());
        Self { room, ends, terms, visits, visited, levels: HashMap::new(), edges }
    }

    fn point(&self, key: IVec3) -> DVec3 {
        self.ends[0] + key.as_dvec3() * self.room.unit
    }

    fn cost(&self, from: usize, to: DVec3) -> f64 {
        let Visit { waypoint, cost, .. } = &self.visits[from];
        cost + waypoint.point.distance(to) * self.toll(waypoint.level)
    }

    fn toll(&self, level: u32) -> f64 {
        1.0 + SQUEEZE * f64::from(self.room.wide.saturating_sub(level))
    }

    /// Goes on from the last visit to the next.
    fn advance(&mut self) -> Option<Outcome> {
        let last = self.visits.len() - 1;
        if let Some(end) = self.end_in_reach(last) {
            let indices = std::iter::successors(Some(last), |at| (*at > 0).then(|| self.visits[*at].before));
            let mut way = Vec::from_iter([end].into_iter().chain(indices.map(|at| self.visits[at].waypoint)));
            way.reverse();
            return Some(Outcome::Found(way, self.cost(last, end.point)));
        }
        let stride = 1 << self.visits[last].waypoint.level;
        let middle = nearest_multiple(self.visits[last].key, stride);
        for index in 0..27 {
            self.add_edge(last, middle + (IVec3::new(index % 3, index / 3 % 3, index / 9) - 1) * stride, u32::MAX);
        }
        while let Some(Reverse((_, from, key))) = self.edges.pop() {
            if self.try_edge(from as usize, key.into()) {
                return None;
            }
        }
        Some(Outcome::ShutIn)
    }

    fn end_in_reach(&self, from: usize) -> Option<Waypoint> {
        let (here, point) = (self.visits[from].waypoint, self.ends[1]);
        let is_near = here.point.distance(point) <= 2.0 * self.room.unit * f64::from(1 << here.level);
        let end = is_near.then(|| Waypoint { point, level: self.room.level_at(point, self.room.wide) })?;
        self.is_open(here, end).then_some(end)
    }

    /// An end may touch a wall.
    fn is_open(&self, from: Waypoint, to: Waypoint) -> bool {
        let level = from.level.min(to.level).min(self.room.wide);
        let is_at_an_end = self.ends.contains(&from.point) || self.ends.contains(&to.point);
        let radius = if level == 0 && is_at_an_end { 0.0 } else { EDGE_ROOM * self.room.radius(level) };
        self.room.is_open(from.point, to.point, radius)
    }

    /// Half an edge, for one whose far end is of no use. So the search closes in on walls and shores.
    fn add_half_edge(&mut self, from: usize, key: IVec3) {
        let (here, length) = (self.visits[from].key, self.visits[from].key.chebyshev_distance(key));
        if length > 1 {
            self.add_edge(from, nearest_multiple(here + (key - here) / 2, 1 << (length.ilog2() - 1)), length);
        }
    }

    /// Its far end is moved up or down into the water, and must then be less than `limit` away along each axis.
    fn add_edge(&mut self, from: usize, key: IVec3, limit: u32) {
        let Visit { waypoint, key: here, .. } = self.visits[from];
        let point = self.room.afloat(self.point(key), waypoint.level);
        let key = point.map_or(key, |point| key.with_y(((point.y - self.ends[0].y) / self.room.unit).round() as i32));
        if here.chebyshev_distance(key) >= limit || self.visited.contains(&key) {
            return;
        }
        let Some(point) = point else { return self.add_half_edge(from, key) };
        let (cost, left) = (self.cost(from, point), point.distance(self.ends[1]));
        if cost + left < self.terms.to_beat {
            let estimate = cost + GREED * self.toll(self.terms.least_level) * left;
            self.edges.push(Reverse(((estimate as f32).to_bits(), from as u32, key.into())));
        }
    }

    /// Visits the far end, if that is new and the edge is open.
    fn try_edge(&mut self, from: usize, key: IVec3) -> bool {
        let Some(point) = self.room.afloat(self.point(key), 0).filter(|_| !self.visited.contains(&key)) else {
            return false;
        };
        let here = self.visits[from].waypoint;
        let level = *self.levels.entry(key).or_insert_with(|| self.room.level_at(point, here.level + 1));
        let waypoint = Waypoint { point, level };
        let by_an_end = 2.0 * self.room.radius(self.room.wide.max(self.terms.least_level));
        let is_wide_enough =
            waypoint.level >= self.terms.least_level || self.ends.iter().any(|end| end.distance(point) < by_an_end);
        if !is_wide_enough || !self.is_open(here, waypoint) {
            if here.level > self.terms.least_level || is_wide_enough {
                self.add_half_edge(from, key);
            }
            return false;
        }
        self.visited.insert(key);
        self.visits.push(Visit { waypoint, key, cost: self.cost(from, point), before: from });
        true
    }
}
