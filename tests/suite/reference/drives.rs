//! How a fish hunts, hides and feeds. Lures and refuges are balls at rest here, and no predator bites.

use shoaling::Threat;
use shoaling::glam::DVec3;

use super::subject::*;

/// A goal, as an offset, and how it goes there.
#[derive(Default)]
pub struct Errand {
    pub goal: DVec3,
    pub speed: f64,
    pub share: f64,
    pub heed: f64,
}

fn ticks(seconds: f64) -> u32 {
    (8.0 * seconds + 0.49) as u32
}

impl Subject<'_> {
    /// Its timers after this step, if nothing sets them.
    pub fn drives_run_down(&self) -> Drives {
        let rate = (8.0 * 65536.0 * self.dt) as u32;
        let passed = (self.world.age * rate % 65536 + rate) / 65536;
        let Drives { hiding, feeding, hunting, is_rushing } = self.drives;
        let [hiding, feeding, hunting] = [hiding, feeding, hunting].map(|timer| timer.saturating_sub(passed));
        Drives { hiding, feeding, hunting, is_rushing }
    }

    pub fn is_sheltered(&self) -> bool {
        self.world.threats.iter().any(|refuge| refuge.a.distance(self.fish.position) < refuge.shelter.into())
    }

    pub fn hunt(&self, drives: &mut Drives) -> DVec3 {
        let (is_rushing, drift) = (drives.is_rushing, 65536.0 * self.dt / f64::from(self.wander_rate()));
        let senses = m!(self.perception_radius) + self.fear_radius();
        let range = (0.4 * senses).min(0.3 * drift * m!(self.max_speed));
        let reach = if is_rushing { 1.4 * range } else { senses };
        let is_prey =
            |prey: &Subject<'_>| self.fear_radius() > 0.0 && prey.length < self.length && !prey.is_sheltered();
        let (mut toward, mut nearest) = (DVec3::ZERO, f64::MAX);
        for prey in self.world.subjects().filter(is_prey) {
            let offset = prey.fish.position - self.fish.position;
            let seconds = 1.5 * offset.distance(0.45 * self.length * self.heading) / m!(self.max_speed);
            let way = (offset + prey.velocity * seconds).normalize();
            let in_view = if is_rushing { way.dot(self.heading).max(0.05) } else { 1.0 };
            toward += way * saturate(1.0 - offset.length() / reach).powi(2) * in_view;
            nearest = nearest.min(offset.length());
        }
        let toward = toward.normalize_or_zero();
        let (ahead, aside) = (toward.dot(self.heading), toward.reject_from(self.heading));
        let (is_due, sees_its_chance) = (drives.hunting == 0, nearest < range && ahead > 0.85);
        if (is_rushing && (is_due || ahead < 0.0)) || (is_due && sees_its_chance) {
            (drives.is_rushing, drives.hunting) = (!is_rushing, ticks(if is_rushing { 1.4 } else { 0.6 } * drift));
        }
        let turn = if ahead > 0.0 { aside } else { aside.normalize_or_zero() };
        let excess = (self.speed - m!(self.cruise_speed)).max(0.0) * f64::from(self.drives.hunting > 0);
        match is_rushing {
            true => m!(self.hunt) * ((3.0 * turn).clamp_length_max(1.0) + self.heading * ahead.max(0.0)),
            false => turn * (0.3 * m!(self.hunt)).min(1.6 * self.speed) - self.heading * 2.5 * excess,
        }
    }

    fn nearest_lure(&self, is_a_refuge: bool) -> Option<&Threat> {
        let distance = |lure: &Threat| lure.a.distance(self.fish.position);
        let lures = self.world.threats.iter().filter(|lure| lure.strength < 0.0 && (lure.shelter > 0.0) == is_a_refuge);
        let felt = lures.filter(|lure| distance(lure) < lure.fear_radius.into());
        felt.min_by(|a, b| (distance(a) - f64::from(a.shelter)).total_cmp(&(distance(b) - f64::from(b.shelter))))
    }

    /// Its goals are well within the water.
    pub fn errand(&self, drives: &mut Drives, is_frightened: bool) -> Errand {
        let (startle, cruise) = (f64::from(self.fish.startle).max(is_frightened.into()), m!(self.cruise_speed));
        let refuge = self.nearest_lure(true);
        if refuge.is_some() && startle > 0.25 {
            drives.hiding = ticks(n!(self.hiding) * (1.0 + 0.35 * random3(self.fish_seed().wrapping_add(1)).x));
        }
        if let Some(refuge) = refuge.filter(|_| drives.hiding > 0) {
            let (middle, radius) = (refuge.a - self.fish.position, f64::from(refuge.shelter));
            let goal = middle + random3(self.fish_seed().wrapping_add(4)).clamp_length_max(1.0) * 0.8 * radius;
            let left = (goal.length() - 0.6 * radius).max(middle.length() - 0.8 * radius);
            let speed = (2.0 * left).clamp(0.08 * cruise, cruise * (1.0 + n!(self.dart)));
            let heed = if middle.length() < radius { 0.1 } else { 0.5 };
            return Errand { goal, speed, share: saturate(f64::from(drives.hiding) / 12.0), heed };
        }
        let Some(lure) = self.nearest_lure(false) else { return Errand::default() };
        let (goal, sated) = (lure.a - self.fish.position, ticks((4.0 * n!(self.feeding)).max(2.0)));
        let lengths = goal.length() / self.length;
        if drives.feeding == 0 && lengths < 0.9 {
            drives.feeding = sated;
        }
        let share = (1.0 - smoothstep(2.5, 5.0, lengths)) * (1.0 - startle) * f64::from(n!(self.feeding) > 0.0);
        if drives.feeding > 0 && drives.feeding + ticks(n!(self.feeding)) <= sated {
            return Errand { goal: -goal, speed: cruise, share, heed: 1.0 };
        }
        let eagerness = (lengths - 0.45) / 2.5 + 0.3 * f64::from(drives.feeding == 0);
        Errand { goal, speed: cruise * eagerness.clamp(0.08, 1.0), share, heed: 0.35 }
    }

    /// `ahead` is the open share of its feeler, and `way` the way round.
    pub fn run_errand(&self, errand: &Errand, (ahead, way): (f64, DVec3), sensed: DVec3) -> DVec3 {
        let cruise = m!(self.cruise_speed);
        let open = ahead * (2.0 * self.length + n!(self.look_ahead) * self.speed.max(cruise));
        let is_barred = ahead < 1.0 && open < errand.goal.length() - 0.45 * self.length && errand.speed > 0.08 * cruise;
        let (way, heed) = if is_barred { (way, 1.0) } else { (errand.goal.normalize_or(self.heading), errand.heed) };
        let velocity = way * errand.speed - n!(self.rheotaxis) * self.school.current.as_dvec3();
        let turn_rate = 1.0 + 5.0 * saturate(3.0 * (velocity.length() / cruise - 0.08));
        let push = 6.0 * (velocity.length() - self.speed);
        turn_rate * self.veer_toward(velocity.normalize_or(self.heading)) + self.heading * push + heed * sensed
    }
}
