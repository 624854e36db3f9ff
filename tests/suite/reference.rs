//! The model of `docs/model.md` by brute force, in f64 and in metres: no grid, no packing, no fixed point. It
//! covers the first step of fish that were calm, in open water. `rejoin` and the walls have tests of their own.

use shoaling::glam::{DVec2, DVec3};
use shoaling::{Fish, School, Simulation, Threat};

use crate::harness::on_map;

pub struct World<'a> {
    pub simulation: &'a Simulation,
    pub fish: &'a [Fish],
    pub threats: &'a [Threat],
}

/// One fish and its school. `m!` and `n!` read its species' numbers in metres and as they are.
pub struct Subject<'a> {
    world: &'a World<'a>,
    fish: &'a Fish,
    school: &'a School,
    length: f64,
    velocity: DVec3,
    speed: f64,
    bearing: DVec2,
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

fn saturate(value: f64) -> f64 {
    value.clamp(0.0, 1.0)
}

fn level(vector: DVec2) -> DVec3 {
    DVec3::new(vector.x, 0.0, vector.y)
}

fn off_segment(point: DVec3, a: DVec3, b: DVec3) -> DVec3 {
    point - a.lerp(b, saturate((point - a).dot(b - a) / a.distance_squared(b).max(1e-12)))
}

fn hash(value: u32) -> u32 {
    let value = (value ^ value >> 16).wrapping_mul(0x7feb_352d);
    let value = (value ^ value >> 15).wrapping_mul(0x846c_a68b);
    value ^ value >> 16
}

fn random3(key: u32) -> DVec3 {
    DVec3::from([0, 10, 20].map(|shift| (f64::from(hash(key) >> shift & 1023) - 511.5) / 512.0))
}

impl<'a> World<'a> {
    pub fn subject(&'a self, fish: &'a Fish) -> Subject<'a> {
        let (school, velocity) = (self.simulation.school(fish.school).unwrap(), fish.velocity.as_dvec3());
        let length = school.species.body_length.into();
        Subject {
            world: self,
            fish,
            school,
            length,
            velocity,
            speed: velocity.length(),
            bearing: on_map(velocity).normalize(),
        }
    }
}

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

    /// Its next position and velocity, where no backstop acts.
    pub fn step(&self, neighbours: &[&Fish]) -> (DVec3, DVec3) {
        let dt = self.world.simulation.step_rate().recip();
        let (flocking, overlap) = self.flocking(neighbours);
        let (encounters, stranger_overlap) = self.strangers(dt);
        let force = flocking
            + encounters
            + self.own_will()
            + self.containment(neighbours.len())
            + self.depth()
            + self.threats();

        let velocity = self.accelerate(force.clamp_length_max(m!(self.max_acceleration)) * dt, dt);
        let sidestep = (0.5 * (overlap + stranger_overlap)).clamp_length_max(0.5 * m!(self.max_speed) * dt);
        (self.fish.position + (velocity + self.school.current.as_dvec3()) * dt + sidestep, velocity)
    }

    fn accelerate(&self, change: DVec3, dt: f64) -> DVec3 {
        let heading = self.velocity / self.speed;
        let speed = (self.speed + change.dot(heading)).clamp(m!(self.min_speed), m!(self.max_speed));
        let wanted = (heading * speed + change.reject_from(heading)).normalize();
        let (most, steepest) = (n!(self.turn_rate).to_radians() * dt, n!(self.max_pitch).to_radians());
        let turn = self.bearing.perp_dot(on_map(wanted)).atan2(self.bearing.dot(on_map(wanted))).clamp(-most, most);
        let pitch = heading.y.asin()
            + (wanted.y.asin().clamp(-steepest, steepest) - heading.y.asin()).clamp(-most / 2.0, most / 2.0);
        (level(DVec2::from_angle(turn).rotate(self.bearing)) * pitch.cos() + DVec3::Y * pitch.sin()) * speed
    }

    fn flocking(&self, neighbours: &[&Fish]) -> (DVec3, DVec3) {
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

    fn matched(&self, velocity: DVec3) -> DVec3 {
        velocity.lerp(velocity.normalize() * m!(self.cruise_speed), n!(self.heading_match))
    }

    /// The way to flee something that is so far behind it, and moves so.
    fn way_to_flee(&self, offset: DVec3, fear_radius: f64, velocity: DVec3) -> DVec3 {
        let widest = n!(self.fountain).to_radians() * saturate(offset.length() / fear_radius);
        let angle = widest * saturate(2.0 * velocity.length() / m!(self.cruise_speed));
        offset.normalize() * angle.cos() - velocity.reject_from(offset).normalize_or_zero() * angle.sin()
    }

    fn strangers(&self, dt: f64) -> (DVec3, DVec3) {
        let (mut force, mut overlap) = (DVec3::ZERO, DVec3::ZERO);
        for other in self.world.fish.iter().filter(|other| other.school != self.fish.school) {
            let theirs = self.world.subject(other);
            let half_body = 0.4 * (theirs.length - self.length).max(0.0);
            let spine = theirs.velocity / theirs.speed * half_body;
            let from_body = off_segment(self.fish.position, other.position - spine, other.position + spine);
            let (away, distance) = (from_body.normalize(), from_body.length());
            let fear_radius = f64::from(theirs.school.fear_radius);
            let reach = m!(theirs.perception_radius) - half_body;
            let berth = (0.5 * (m!(self.separation_radius) + m!(theirs.separation_radius))).min(reach);
            let share = 2.0 / (1.0 + (self.length / theirs.length).powi(3));
            force += away * m!(self.separation) * share * (berth / distance - 1.0).clamp(0.0, 6.0);
            let from_centre = self.fish.position - other.position;
            force += self.way_to_flee(from_centre, fear_radius, theirs.velocity)
                * m!(self.fear)
                * saturate(1.0 - from_centre.length() / fear_radius);
            let contact = (0.45 * (self.length + theirs.length)).min(reach);
            let closing = (theirs.matched(theirs.velocity) - self.velocity).dot(away) * dt;
            overlap += away * share * (contact - distance + closing.min(berth - contact).max(0.0)).clamp(0.0, contact);
        }
        (force, overlap)
    }

    fn seed(&self) -> u32 {
        let seed = self.school.seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let seed = (seed ^ seed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let seed = (seed ^ seed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (seed ^ seed >> 31) as u32
    }

    fn fish_seed(&self) -> u32 {
        hash(self.seed().wrapping_add(hash(self.fish.id)))
    }

    /// Pace and wander, in a school's first step.
    fn own_will(&self) -> DVec3 {
        let fish_seed = self.fish_seed();
        let preferred = m!(self.cruise_speed) * (1.0 + n!(self.speed_variation) * random3(fish_seed).y);
        let (knot, along) = (fish_seed >> 16, f64::from(fish_seed & 0xffff) / 65536.0);
        let noise = random3(fish_seed ^ knot)
            .lerp(random3(fish_seed ^ ((knot + 1) & 0xffff)), along * along * (3.0 - 2.0 * along));
        let along_wave =
            (on_map(self.fish.position) - self.school.home).dot(DVec2::new(0.8, 0.6)) / (400.0 * self.length);
        let meander =
            -0.08 * (std::f64::consts::TAU * (along_wave + f64::from(self.seed() & 0xfffff) / 1_048_576.0)).sin();
        let wander = level(self.bearing.perp()) * (noise.x + meander) + DVec3::Y * 0.3 * noise.y;
        self.velocity / self.speed * n!(self.pace) * (preferred - self.speed) + m!(self.wander) * wander
    }

    fn turn_toward(&self, bearing: DVec2) -> DVec3 {
        let sine = self.bearing.perp_dot(bearing);
        level(self.bearing.perp()) * self.speed * if self.bearing.dot(bearing) > 0.0 { sine } else { sine.signum() }
    }

    fn containment(&self, neighbours: usize) -> DVec3 {
        let (from_home, radius) = (on_map(self.fish.position) - self.school.home, f64::from(self.school.home_radius));
        let outward = self.bearing.dot(from_home.normalize());
        let farther = if outward > 0.0 { n!(self.look_ahead) * self.speed / 2.0 } else { -0.35 * radius } * outward;
        let outside = saturate(((from_home.length() + farther) / radius - 1.0) * 4.0);
        let full = 8.0 * (n!(self.perception_radius) / n!(self.separation_radius)).powi(3);
        let room = 1.0 - saturate((neighbours as f64 - full) / full);
        let outside = outside * (1.0 - n!(self.elbow_room) * (1.0 - room));
        let is_frightened = m!(self.fear) * self.stimuli().0.length() > m!(self.cruise_speed);
        let fright = f64::from(is_frightened && n!(self.wariness) > 0.0);
        (room * n!(self.tether) + n!(self.containment) * outside.max(room * fright))
            * self.turn_toward(-from_home.normalize())
            + n!(self.spin).abs()
                * self.turn_toward(on_map(DVec3::Y.cross(level(from_home)) * n!(self.spin)).normalize_or_zero())
    }

    /// The terms "depth" and "floor and surface", in depths below the surface.
    fn depth(&self) -> DVec3 {
        let water = f64::from(self.school.surface - self.world.simulation.floor_height(self.school.home).unwrap());
        let (depth, sinking) = (f64::from(self.school.surface) - self.fish.position.y, -self.velocity.y);
        let own = 1.0 + 0.2 * random3(self.fish_seed()).z;
        let bottom = (own * m!(self.depth_max)).min(water - m!(self.shallows).min(0.35 * water));
        let lifted = bottom - own * (m!(self.depth_max) - m!(self.depth_min));
        let top = (own * m!(self.depth_min)).min(lifted.max(own * 0.3 * water));
        let bottom = bottom.max(top);
        let steepest = self.speed * n!(self.max_pitch).to_radians().sin();
        let dive = (n!(self.depth_pull) / 2.0 * (depth.clamp(top, bottom) - depth)).clamp(-steepest, steepest);

        let (margin, soon) = ((1.5 * self.length).min(0.45 * water), depth + sinking * n!(self.look_ahead) / 4.0);
        let pull_out = 8.0 * n!(self.avoidance) / n!(self.look_ahead) * (soon.clamp(margin, water - margin) - soon);
        DVec3::NEG_Y * (n!(self.depth_pull) * (dive - sinking) + pull_out)
    }

    /// Fright and lure. The nearest point of a threat's sweep is found by trying a hundred moments.
    fn stimuli(&self) -> (DVec3, DVec3) {
        let (mut fright, mut lure) = (DVec3::ZERO, DVec3::ZERO);
        for threat in self.world.threats {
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

    fn threats(&self) -> DVec3 {
        let (fright, lure) = self.stimuli();
        m!(self.fear) * fright + m!(self.appetite) * lure
    }
}
