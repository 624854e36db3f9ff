//! What a fish's feelers find of capsules, and of a floor that is smooth, deep and gentle enough to be no wall.

use shoaling::glam::{DVec2, DVec3};

use super::subject::*;
use crate::harness::on_map;

const MOMENTS: u32 = 400;

/// What lies ahead of a fish, and what it does about it.
pub struct Avoidance {
    /// The open shares of the line ahead and of the best way.
    pub ahead: f64,
    pub space: f64,
    pub way: DVec3,
    pub force: DVec3,
    /// A feeler only grazes a capsule, or two ways are as good, so that the step may rightly decide otherwise.
    pub is_a_close_call: bool,
}

/// A feeler's open share, the capsule's normal there, and the least gap between the two.
struct Felt {
    share: f64,
    normal: DVec3,
    least_gap: f64,
}

impl Subject<'_> {
    /// A ball that grows from one radius to another as it goes, tried at so many moments.
    fn feel(&self, travel: DVec3, radii: [f64; 2]) -> Felt {
        let gap_at = |share: f64| {
            let gaps = self.world.simulation.obstacles().map(|capsule| {
                let offset = off_segment(self.fish.position + travel * share, capsule.a, capsule.b);
                (offset.length() - f64::from(capsule.radius), offset.normalize())
            });
            let (gap, normal) = gaps.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f64::INFINITY, DVec3::ZERO));
            (gap - radii[0] - (radii[1] - radii[0]) * share, normal)
        };
        if gap_at(0.0).0 > travel.length() + radii[1] {
            return Felt { share: 1.0, normal: DVec3::ZERO, least_gap: f64::INFINITY };
        }
        let gaps = Vec::from_iter((0..=MOMENTS).map(|moment| gap_at(f64::from(moment) / f64::from(MOMENTS)).0));
        let touch = gaps.windows(2).zip(0..).find(|(pair, _)| pair[1] <= 0.0);
        let share =
            touch.map_or(1.0, |(pair, at)| (f64::from(at) + pair[0] / (pair[0] - pair[1])) / f64::from(MOMENTS));
        Felt { share, normal: gap_at(share).1, least_gap: gaps.into_iter().fold(f64::INFINITY, f64::min) }
    }

    pub fn sees(&self, offset: DVec3) -> bool {
        self.feel(offset, [0.0; 2]).share == 1.0
    }

    /// It stays half a body under the surface.
    fn feeler(&self, way: DVec3) -> DVec3 {
        let line = way * (2.0 * self.length + n!(self.look_ahead) * self.speed.max(m!(self.cruise_speed)));
        line.with_y(line.y.min((f64::from(self.school.surface) - self.fish.position.y - self.length / 2.0).max(0.0)))
    }

    /// The floor under the fish, raised toward the highest that its feeler finds to either side.
    pub fn floor(&self) -> f64 {
        let at =
            |offset: DVec2| f64::from(self.world.simulation.floor_height(on_map(self.fish.position) + offset).unwrap());
        let (line, aside) = (on_map(self.feeler(self.heading)), self.bearing.perp() * 0.85 * self.length);
        let (under, ahead) = (at(DVec2::ZERO), at(line * 2.0 / 3.0 + aside).max(at(line - aside)));
        let pressing = self.fish.position.y - m!(self.shallows).max(1.5 * self.length);
        under + (ahead - under).max(0.0) * saturate(1.0 + (ahead - pressing) / (2.0 * self.length))
    }

    /// The ways round a wall in the order that they are tried, each with what it is worth if it is open.
    fn ways_round(&self, normal: DVec3, skew: f64) -> Vec<(DVec3, f64)> {
        let side = self.bearing.perp_dot(on_map(normal) - 0.02 * self.from_home.normalize()).signum();
        let turned = |turns: f64| level(DVec2::from_angle(0.518 * (turns * side + skew)).rotate(self.bearing));
        let pitched = |up: f64| {
            let steepest = n!(self.max_pitch).to_radians().sin();
            let rise = (self.heading.y + up * normal.y.signum() * 0.518f64.sin()).clamp(-steepest, steepest);
            (level(self.bearing) * (1.0 - rise * rise).sqrt()).with_y(rise)
        };
        let mut ways = Vec::from_iter(
            (1..=6).map(f64::from).flat_map(|turns| [turns, -turns].map(|to| (turned(to), 1.0 - 0.06 * turns))),
        );
        let place = if normal.y.abs() > self.bearing.perp_dot(on_map(normal)).abs() { 0 } else { 2 };
        ways.splice(place..place, [1.0, -1.0].map(|up| (pitched(up), 0.94)));
        ways
    }

    pub fn avoid(&self) -> Avoidance {
        let feel = |way: DVec3| self.feel(self.feeler(way), [0.15 * self.length, self.length]);
        let grazes = |felt: &Felt| felt.least_gap.abs() < 0.05 * self.length;
        let ahead = feel(self.heading);
        let (mut way, mut space, mut best, mut is_a_close_call) =
            (self.heading, ahead.share, ahead.share, grazes(&ahead));
        if ahead.share == 1.0 {
            return Avoidance { ahead: 1.0, space, way, force: DVec3::ZERO, is_a_close_call };
        }
        assert_eq!(self.outside(), 0.0, "the way home past a wall is not modelled");
        let room = 0.85 * self.length * ahead.share - (self.feeler(self.heading) * ahead.share).dot(ahead.normal);
        let to_wall = if room < self.length { self.bearing.angle_to(-on_map(ahead.normal)) / 0.518 } else { 0.0 };
        let skew = to_wall - to_wall.round();
        is_a_close_call |= skew.abs() > 0.49 || (room / self.length - 1.0).abs() < 0.01;
        for (other, worth) in self.ways_round(ahead.normal, skew) {
            if worth > best {
                let felt = feel(other);
                is_a_close_call |= grazes(&felt) || (felt.share * worth - best).abs() < 0.002;
                if felt.share * worth > best {
                    (way, space, best) = (other, felt.share, felt.share * worth);
                }
            }
        }
        let clear = ahead.share / space;
        let recoil = ahead.normal * 1.5 * m!(self.cruise_speed) * saturate(1.0 - room.max(0.0) / self.length);
        let turn = way.reject_from(self.heading).normalize_or_zero();
        let vigour = (0.25 * m!(self.cruise_speed) / self.velocity.length()).max(1.0);
        let swerve = (1.0 - clear) / (0.3 + clear) * (vigour * self.veer_toward(way) - self.velocity.with_y(0.0) / 4.0);
        let force = n!(self.avoidance) * (swerve + recoil - turn * recoil.dot(turn).min(0.0));
        Avoidance { ahead: ahead.share, space, way, force, is_a_close_call }
    }
}
