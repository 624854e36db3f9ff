//! A fish as the reference sees it, and the small functions that every term uses.

use std::collections::HashMap;

use shoaling::glam::{DVec2, DVec3};
use shoaling::{Fish, School, SchoolId, Simulation, Threat};

use crate::harness::on_map;

pub struct World<'a> {
    /// For the step rate, the floor and the obstacles, which must be at rest.
    pub simulation: &'a Simulation,
    pub schools: HashMap<SchoolId, School>,
    pub threats: &'a [Threat],
    /// The steps that every school has taken.
    pub age: u32,
    pub fish: &'a [Fish],
    /// Each fish's, from 0 to 15. No read-back has it, so the reference keeps its own.
    pub alarms: Vec<u32>,
    pub drives: Vec<Drives>,
}

/// Timers in eighths of a second, which no read-back has either.
#[derive(Clone, Copy, Debug, Default)]
pub struct Drives {
    pub hiding: u32,
    pub feeding: u32,
    pub hunting: u32,
    pub is_rushing: bool,
}

/// One fish and its school. `m!` and `n!` read its species' numbers in metres and as they are.
pub struct Subject<'a> {
    pub world: &'a World<'a>,
    pub fish: &'a Fish,
    pub school: &'a School,
    pub alarm: u32,
    pub drives: Drives,
    pub length: f64,
    pub dt: f64,
    pub velocity: DVec3,
    pub speed: f64,
    pub heading: DVec3,
    pub bearing: DVec2,
    pub from_home: DVec2,
}

macro_rules! n {
    ($self:ident.$name:ident) => {
        f64::from($self.school.species.$name)
    };
}
macro_rules! m {
    ($self:ident.$name:ident) => {
        n!($self.$name) * $self.length
    };
}

pub(super) use {m, n};

pub fn saturate(value: f64) -> f64 {
    value.clamp(0.0, 1.0)
}

pub fn level(vector: DVec2) -> DVec3 {
    DVec3::new(vector.x, 0.0, vector.y)
}

pub fn off_segment(point: DVec3, a: DVec3, b: DVec3) -> DVec3 {
    point - a.lerp(b, saturate((point - a).dot(b - a) / a.distance_squared(b).max(1e-12)))
}

pub fn hash(value: u32) -> u32 {
    let value = (value ^ value >> 16).wrapping_mul(0x7feb_352d);
    let value = (value ^ value >> 15).wrapping_mul(0x846c_a68b);
    value ^ value >> 16
}

pub fn random3(key: u32) -> DVec3 {
    DVec3::from([0, 10, 20].map(|shift| (f64::from(hash(key) >> shift & 1023) - 511.5) / 512.0))
}

pub fn smoothstep(low: f64, high: f64, value: f64) -> f64 {
    let share = saturate((value - low) / (high - low));
    share * share * (3.0 - 2.0 * share)
}

impl<'a> World<'a> {
    /// Calm fish, before their first step.
    pub fn new(simulation: &'a Simulation, fish: &'a [Fish], threats: &'a [Threat]) -> Self {
        let schools = simulation.schools().map(|(id, school)| (id, school.clone())).collect();
        Self {
            simulation,
            schools,
            threats,
            age: 0,
            fish,
            alarms: vec![0; fish.len()],
            drives: vec![Drives::default(); fish.len()],
        }
    }

    pub fn subjects(&'a self) -> impl Iterator<Item = Subject<'a>> {
        self.fish.iter().zip(&self.alarms).zip(&self.drives).map(|((fish, &alarm), &drives)| {
            let (school, velocity) = (&self.schools[&fish.school], fish.velocity.as_dvec3());
            Subject {
                world: self,
                fish,
                school,
                alarm,
                drives,
                length: school.species.body_length.into(),
                dt: self.simulation.step_rate().recip(),
                velocity,
                speed: velocity.length(),
                heading: velocity.normalize(),
                bearing: on_map(velocity).normalize(),
                from_home: on_map(fish.position) - school.home,
            }
        })
    }
}

impl Subject<'_> {
    pub fn seed(&self) -> u32 {
        let seed = self.school.seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let seed = (seed ^ seed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let seed = (seed ^ seed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (seed ^ seed >> 31) as u32
    }

    pub fn fish_seed(&self) -> u32 {
        hash(self.seed().wrapping_add(hash(self.fish.id)))
    }

    pub fn fear_radius(&self) -> f64 {
        if self.school.fear_radius > 0.0 { self.school.fear_radius.into() } else { m!(self.menace) }
    }

    pub fn turn_toward(&self, bearing: DVec2) -> DVec3 {
        let sine = self.bearing.perp_dot(bearing);
        level(self.bearing.perp()) * self.speed * if self.bearing.dot(bearing) > 0.0 { sine } else { sine.signum() }
    }

    pub fn matched(&self, velocity: DVec3) -> DVec3 {
        velocity.lerp(velocity.normalize() * m!(self.cruise_speed), n!(self.heading_match))
    }

    /// The way to flee something that is so far behind it, and moves so.
    pub fn way_to_flee(&self, offset: DVec3, fear_radius: f64, velocity: DVec3) -> DVec3 {
        let widest = n!(self.fountain).to_radians() * saturate(offset.length() / fear_radius);
        let angle = widest * saturate(2.0 * velocity.length() / m!(self.cruise_speed));
        offset.normalize() * angle.cos() - velocity.reject_from(offset).normalize_or_zero() * angle.sin()
    }

    /// Knots of the wander in a step, in 65,536ths.
    pub fn wander_rate(&self) -> u32 {
        (65536.0 * self.dt / n!(self.wander_period)).round() as u32
    }

    /// A wave through the water that neighbours share, with so many crests a body length, and so many drifts long.
    pub fn slow_wave(&self, waves: DVec2, drifts: f32) -> f64 {
        let rate = (self.wander_rate() as f32 * (65536.0 / drifts)) as u32;
        let time = self.world.age.wrapping_mul(rate).wrapping_add(self.seed().wrapping_mul((drifts * 256.0) as u32));
        -(std::f64::consts::TAU * (self.from_home.dot(waves) / self.length + f64::from(time) / 2f64.powi(32))).sin()
    }

    /// A turn toward a direction, and the climb to it.
    pub fn veer_toward(&self, way: DVec3) -> DVec3 {
        self.turn_toward(on_map(way).normalize()) + DVec3::Y * (way.y * self.speed - self.velocity.y)
    }
}
