//! The model of `docs/model.md` by brute force, in f64 and in metres: no grid, no packing, no fixed point. It has every
//! number of a species but those of a bite, a sloping floor and capsules. Bites, paths, flows, meshes and the backstop
//! have tests of their own.

mod drives;
mod others;
mod subject;
mod swimming;
mod walls;

use shoaling::Fish;
use shoaling::glam::{DVec2, DVec3};

pub use self::subject::World;
use self::subject::*;
use crate::harness::on_map;

/// A fish after a step in which no backstop acts.
#[derive(Clone, Copy, Debug)]
pub struct Next {
    pub position: DVec3,
    pub velocity: DVec3,
    pub startle: f32,
    pub alarm: u32,
    pub drives: Drives,
    pub sees_a_wall: bool,
    /// Something that the step must decide is within its rounding.
    pub is_a_close_call: bool,
}

impl Subject<'_> {
    pub fn step(&self, neighbours: &[&Fish]) -> Next {
        let mut drives = self.drives_run_down();
        let (flocking, overlap) = self.flocking(neighbours);
        let [bodies, stranger_overlap, from_predators] = self.strangers();
        let (fright, lure) = self.stimuli();
        let flight = from_predators + m!(self.fear) * fright;
        let (is_frightened, room, walls) =
            (flight.length() > m!(self.cruise_speed), self.room(neighbours.len()), self.avoid());
        let blocked = saturate(2.0 - 2.0 * walls.ahead) * f64::from(n!(self.avoidance) > 0.0);
        let along_walls = |drive: DVec3| drive.lerp(walls.way * drive.length(), blocked);

        let stays_hidden = self.is_sheltered() && n!(self.hiding) > 0.0;
        let sensed = flocking + bodies + flight * f64::from(!stays_hidden) + self.hunt(&mut drives);
        let [to_mates, fall_in, rejoin] = self.glance(neighbours.len());
        let dodging = saturate(4.0 * walls.force.length() / m!(self.cruise_speed));
        let company = (fall_in + rejoin * f64::from(self.sees(to_mates))) * room * (1.0 - dodging);
        let sensed = if is_frightened { along_walls(sensed) } else { sensed } + walls.force + company;

        let alarm = self.next_alarm(is_frightened);
        let (course, resolve) = self.course();
        let cruising =
            walls.space * m!(self.cruise_speed) * (1.0 + n!(self.speed_variation) * random3(self.fish_seed()).y);
        let ease = 1.0 - resolve * smoothstep(0.4, 0.7, course.length() / m!(self.max_speed));
        let force = sensed
            + along_walls(m!(self.appetite) * lure)
            + self.gait(cruising + (course.length() - cruising) * resolve, ease)
            + self.dart(walls.ahead * f64::from(self.fish.startle), flight)
            + self.drift()
            + self.keep_course((course, resolve))
            + (1.0 - resolve) * self.homing(room, alarm)
            + self.depth(self.floor());

        let errand = self.errand(&mut drives, is_frightened);
        let force = force.lerp(self.run_errand(&errand, (walls.ahead, walls.way), sensed), errand.share);
        let least = m!(self.min_speed).min(if errand.share > 0.5 { 0.08 * m!(self.cruise_speed) } else { f64::MAX });
        let velocity = self.accelerate(force.clamp_length_max(m!(self.max_acceleration)) * self.dt, least);
        let sidestep = (0.5 * (overlap + stranger_overlap)).clamp_length_max(0.5 * m!(self.max_speed) * self.dt);
        Next {
            position: self.fish.position + (velocity + self.school.current.as_dvec3()) * self.dt + sidestep,
            velocity,
            startle: self.next_startle(neighbours, is_frightened),
            alarm: alarm.max(5 * u32::from(dodging == 1.0 && n!(self.wariness) > 0.0)),
            drives,
            sees_a_wall: walls.ahead < 1.0,
            is_a_close_call: walls.is_a_close_call || (flight.length() / m!(self.cruise_speed) - 1.0).abs() < 0.002,
        }
    }

    fn next_alarm(&self, is_frightened: bool) -> u32 {
        match (n!(self.wariness) / self.dt / 15.0).ceil() as u32 {
            0 => 0,
            _ if is_frightened => 15,
            steps => self.alarm.saturating_sub(self.world.age.is_multiple_of(steps).into()),
        }
    }

    fn accelerate(&self, change: DVec3, least_speed: f64) -> DVec3 {
        let (heading, dt) = (self.heading, self.dt);
        let slowest = least_speed.min(self.speed + m!(self.max_acceleration) * dt);
        let speed = (self.speed + change.dot(heading)).clamp(slowest, m!(self.max_speed));
        let wanted = (heading * speed + change.reject_from(heading)).normalize();
        let (most, steepest) = (n!(self.turn_rate).to_radians() * dt, n!(self.max_pitch).to_radians());
        let turn = self.bearing.perp_dot(on_map(wanted)).atan2(self.bearing.dot(on_map(wanted))).clamp(-most, most);
        let pitch = heading.y.asin()
            + (wanted.y.asin().clamp(-steepest, steepest) - heading.y.asin()).clamp(-most / 2.0, most / 2.0);
        (level(DVec2::from_angle(turn).rotate(self.bearing)) * pitch.cos() + DVec3::Y * pitch.sin()) * speed
    }
}
