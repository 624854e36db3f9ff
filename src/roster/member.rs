//! One live school, and its record on the GPU.

use std::ops::Range;

use glam::{DVec2, DVec3};

use super::history::History;
use crate::gpu::fixed;
use crate::gpu::layout::{self, MAX_ALARM, UNITS_PER_METRE, UNITS_PER_RADIUS};
use crate::random::mix;
use crate::world::species::Storage;
use crate::world::viewpoint::longest_leap;
use crate::{Error, Result, School, SchoolId, Species};

/// The width of a cell of the predator grid in fear radii: two, and slack for rounding.
const PREDATOR_CELL: f64 = 2.02;

/// A home radius that no fish can be outside of.
const EVERYWHERE: f32 = 1e9;

/// What is known of where a sleeping school's fish are.
#[derive(Clone, Copy, PartialEq)]
pub enum Whereabouts {
    Unknown,
    Asked,
    /// A centre and a radius, in metres.
    Within(DVec3, f64),
}

pub struct Member {
    pub id: SchoolId,
    pub school: School,
    pub first: u32,
    /// Where `lists` holds its [`list`](Self::list).
    pub listed: Range<u32>,
    /// Its history as of the step `since`.
    pub history: History,
    pub since: u64,
    pub whereabouts: Whereabouts,
    /// Whether it was awake in the last step, and so is drawn on its way through that.
    pub was_awake: bool,
    /// Whether it is stepped in its sleep, since its tank moves.
    pub is_riding: bool,
}

impl Member {
    pub fn new(id: SchoolId, school: School, first: u32, history: History, since: u64) -> Self {
        let (whereabouts, was_awake) = (Whereabouts::Unknown, !school.asleep);
        Self { id, school, first, listed: 0..0, history, since, whereabouts, was_awake, is_riding: false }
    }

    pub fn sleeps(&self) -> bool {
        self.school.asleep && !self.is_riding
    }

    pub fn slots(&self) -> Range<u32> {
        self.first..self.first + self.school.count
    }

    pub fn check_id(&self, id: u32) -> Result<()> {
        if id >= self.school.count {
            return Err(Error::invalid("id", id, format!("use one below the school's count of {}", self.school.count)));
        }
        Ok(())
    }

    pub fn history_at(&self, step: u64) -> History {
        let awake = if self.sleeps() { 0 } else { step.wrapping_sub(self.since) };
        let carried = if awake > 0 { DVec2::ZERO } else { self.history.carried };
        History { unedited: self.history.unedited.wrapping_add(awake), carried, ..self.history }
    }

    /// What `lists` holds for it.
    pub fn list(&self, step_rate: f64) -> Vec<u32> {
        let mut words = Vec::from_iter(self.school.species.numbers_in(Storage::Listed).map(f32::to_bits));
        words.extend(bytemuck::cast::<_, [u32; 6]>(self.timing(step_rate)));
        if let Some(path) = &self.school.path {
            let (ends, piece) = path.curve();
            let numbers = [piece as f32, path.radius, path.duration.unwrap_or(0.0)].map(f32::to_bits);
            words.extend(
                numbers.into_iter().chain([u32::from(path.is_loop && piece > 0.0), self.history.path_age as u32]),
            );
            words.extend(
                ends.iter().flat_map(|end| (end - self.school.anchor()).as_vec3().to_array().map(f32::to_bits)),
            );
        }
        words
    }

    fn timing(&self, step_rate: f64) -> layout::Timing {
        let (species, History { turn, placings, carried, .. }) = (&self.school.species, self.history);
        let [x, _, z] = fixed::wrap(DVec3::new(carried.x, 0.0, carried.y));
        layout::Timing {
            calming_steps: (f64::from(species.wariness) * step_rate / f64::from(MAX_ALARM)).ceil() as u32,
            longest_leap: longest_leap(species, step_rate),
            turn: turn.unwrap_or(0),
            placings,
            carried: [x, z],
        }
    }

    pub fn to_gpu(&self, step_rate: f64) -> layout::School {
        let (school, species) = (&self.school, &self.school.species);
        let (metres, _) = fixed::split(school.anchor());
        let birth = self.since.wrapping_sub(self.history.total_age()) as u32;
        layout::School {
            home: fixed::wrap(school.anchor()),
            first: self.first,
            current: school.current.to_array(),
            count: school.count,
            home_metres: [metres[0], metres[2]],
            home_radius: if school.path.is_some() { EVERYWHERE } else { school.home_radius },
            grid_scale: (UNITS_PER_RADIUS / UNITS_PER_METRE / f64::from(school.perception())) as f32,
            leap: u32::from(!self.sleeps()),
            seed: mix(school.seed) as u32,
            birth,
            serial: self.id.serial,
            steering_at: self.listed.start,
            roused_at: self.history.roused.map_or(birth.wrapping_sub(1), |age| birth.wrapping_add(age as u32)),
            fear_radius: school.feared_within(),
            fear_scale: (PREDATOR_CELL * f64::from(school.feared_within()) * UNITS_PER_METRE).max(1.0).recip() as f32,
            look: species.look,
            tan_quarter_turn: ((f64::from(species.turn_rate) / step_rate).min(90.0) / 4.0).to_radians().tan() as f32,
            sin_max_pitch: species.max_pitch.to_radians().sin(),
            cos_half_view: (species.field_of_view / 2.0).to_radians().cos(),
            drawn_leap: self.was_awake.into(),
            wander_rate: (65536.0 / (f64::from(species.wander_period) * step_rate)).round() as u32,
            inside: school.inside.unwrap_or(u32::MAX),
            burst_rate: burst_rate(species, step_rate),
            species: species.into(),
            groups: school.groups,
            affects: school.affects,
            path_pieces: school.path_pieces(),
            ..Default::default()
        }
    }
}

/// A burst and its glide take at least four steps, so that no burst falls between two.
fn burst_rate(species: &Species, step_rate: f64) -> u32 {
    let steps = (f64::from(species.burst_period) * step_rate).max(4.0);
    if species.burst > 0.0 && species.burst_period > 0.0 { (65536.0 / steps).ceil() as u32 } else { 0 }
}
