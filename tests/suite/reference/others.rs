//! How a fish answers other fish and threats.

use shoaling::Fish;
use shoaling::glam::DVec3;

use super::subject::*;

impl Subject<'_> {
    /// Its schoolmates within the perception radius.
    pub fn neighbours(&self) -> Vec<&Fish> {
        let near = |other: &&Fish| other.position.distance(self.fish.position) < m!(self.perception_radius);
        self.world
            .fish
            .iter()
            .filter(|other| other.school == self.fish.school && other.id != self.fish.id)
            .filter(near)
            .collect()
    }

    pub fn flocking(&self, neighbours: &[&Fish]) -> (DVec3, DVec3) {
        let (mut push, mut overlap, mut pull, mut weights) = (DVec3::ZERO, DVec3::ZERO, DVec3::ZERO, 0.0);
        let contact = (0.9 - 0.35 * n!(self.slenderness)) * self.length;
        for other in neighbours {
            let offset = other.position - self.fish.position;
            let (toward, distance) = (offset.normalize(), offset.length());
            push -= toward * (m!(self.separation_radius) / distance - 1.0).clamp(0.0, 6.0);
            let rod = self.velocity / self.speed * 0.8 * n!(self.slenderness) * self.length;
            let gap = off_segment(offset, -rod, rod);
            overlap -= gap.normalize_or_zero() * (contact - gap.length()).max(0.0);
            let in_view = saturate(
                1.0 + 4.0
                    * (toward.dot(self.velocity) / self.speed - (n!(self.field_of_view) / 2.0).to_radians().cos()),
            );
            let weight = in_view * (1.0 - (distance / m!(self.perception_radius)).powi(2));
            pull += weight
                * (n!(self.alignment) * (self.matched(other.velocity.as_dvec3()) - self.matched(self.velocity))
                    + n!(self.cohesion) * offset);
            weights += weight;
        }
        let jostle = 50.0 * m!(self.slenderness) * overlap / contact;
        (m!(self.separation) * push + pull / weights.max(1.0) + jostle, overlap * (1.0 - 0.7 * n!(self.slenderness)))
    }

    /// The push of other schools' bodies, the overlap with them, and the flight from predators.
    pub fn strangers(&self) -> [DVec3; 3] {
        let [mut force, mut overlap, mut flight] = [DVec3::ZERO; 3];
        for theirs in self.world.subjects().filter(|theirs| theirs.fish.school != self.fish.school) {
            let other = theirs.fish;
            let half_body = 0.4 * (theirs.length - self.length).max(0.0);
            let spine = theirs.velocity / theirs.speed * half_body;
            let from_body = off_segment(self.fish.position, other.position - spine, other.position + spine);
            let (away, distance) = (from_body.normalize(), from_body.length());
            let fear_radius = theirs.fear_radius();
            let reach = m!(theirs.perception_radius) - half_body;
            let berth = (0.5 * (m!(self.separation_radius) + m!(theirs.separation_radius))).min(reach);
            let share = 2.0 / (1.0 + (self.length / theirs.length).powi(3));
            force += away * m!(self.separation) * share * (berth / distance - 1.0).clamp(0.0, 6.0);
            let from_centre = self.fish.position - other.position;
            // Which side to pass a predator on is ill-conditioned when it comes head on, so this does have the packing.
            let unit = m!(theirs.max_speed) / 255.0;
            flight +=
                self.way_to_flee(from_centre, fear_radius, (theirs.matched(theirs.velocity) / unit).round() * unit)
                    * m!(self.fear)
                    * saturate(1.0 - from_centre.length() / fear_radius);
            let contact = (0.45 * (self.length + theirs.length)).min(reach);
            let closing = (theirs.matched(theirs.velocity) - self.velocity).dot(away) * self.dt;
            overlap += away * share * (contact - distance + closing.min(berth - contact).max(0.0)).clamp(0.0, contact);
        }
        [force, overlap, flight]
    }

    /// The offset to the far schoolmates that it glances at in this step, how it falls in with them, and how it
    /// rejoins.
    pub fn glance(&self, neighbours: usize) -> [DVec3; 3] {
        let lonely = 3.0 - 2.0 * saturate(neighbours as f64 / 20.0);
        let (attention, turns) = if self.alarm > 0 { (1.0, 2) } else { (n!(self.gathering) * lonely, 8) };
        if attention == 0.0 || !self.world.age.is_multiple_of(turns) {
            return [DVec3::ZERO; 3];
        }
        assert!(self.school.count <= 16 && self.dt < 0.02, "a larger school is glanced at by sample");
        let (mut offset, mut course, mut seen) = (DVec3::ZERO, DVec3::ZERO, 0.0);
        for mate in self.world.fish.iter().filter(|mate| mate.school == self.fish.school) {
            let radii = mate.position.distance(self.fish.position) / m!(self.perception_radius);
            let in_sight = smoothstep(2.0, 3.5, radii) - smoothstep(10.0, 12.0, radii);
            offset += in_sight * (mate.position - self.fish.position);
            course += in_sight * self.matched(mate.velocity.as_dvec3());
            seen += in_sight;
        }
        let [offset, course] = [offset, course].map(|sum| sum / seen.max(1e-9));
        let strength = attention * f64::from(turns) * m!(self.cohesion) * seen / f64::from(self.school.count);
        let mismatch = ((course - self.matched(self.velocity)) / m!(self.cruise_speed)).clamp_length_max(2.0);
        let toward = offset.normalize_or_zero();
        [offset, strength * 0.8 * mismatch, strength * (toward + 2.0 * toward.project_onto(self.heading))]
    }

    pub fn next_startle(&self, neighbours: &[&Fish], is_frightened: bool) -> f32 {
        let level = |fish: &Fish| (31.0 * fish.startle).round();
        let caught =
            (self.school.species.contagion * neighbours.iter().map(|mate| level(mate)).fold(0.0, f32::max)).floor();
        let goal = f64::from(if is_frightened { 31.0 } else { caught }) * f64::from(n!(self.dart) > 0.0);
        let (own, rounding) =
            (f64::from(level(self.fish)), f64::from(self.world.age.wrapping_mul(0x9e37_79b9) >> 16) / 65536.0);
        let next = match goal > own {
            true => (own + (goal + 1.0 - own) * 7.0 * self.dt + rounding).floor().min(goal),
            false => (own - (own + 1.0) * 1.5 * self.dt + rounding).floor().max(goal),
        };
        next as f32 / 31.0
    }

    /// Fright and lure. The nearest point of a threat's sweep is found by trying a hundred moments.
    pub fn stimuli(&self) -> (DVec3, DVec3) {
        let (mut fright, mut lure) = (DVec3::ZERO, DVec3::ZERO);
        for threat in self.world.threats.iter().filter(|threat| threat.shelter == 0.0) {
            let sweep = threat.velocity.as_dvec3() / self.world.simulation.step_rate();
            let offsets = (0..=100)
                .map(|moment| off_segment(self.fish.position - sweep * f64::from(moment) / 100.0, threat.a, threat.b));
            let offset = offsets.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap();
            let lures = threat.strength < 0.0;
            let push = self.way_to_flee(
                offset,
                threat.fear_radius.into(),
                if lures { DVec3::ZERO } else { threat.velocity.as_dvec3() },
            ) * f64::from(threat.strength)
                * saturate(1.0 - offset.length() / f64::from(threat.fear_radius));
            if !lures { fright += push } else { lure += push * saturate(offset.length() / self.length) }
        }
        (fright, lure)
    }
}
