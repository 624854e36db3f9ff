//! The model of `docs/model.md` by brute force, in f64 and in metres: no grid, no packing, no fixed point. It
//! covers the first step of fish that were calm, so `rejoin` has a test of its own.

use shoaling::glam::{DVec2, DVec3};
use shoaling::{Fish, Obstacle, School, Simulation, Threat};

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

#[derive(Clone, Copy)]
struct Homing {
    bearing: DVec2,
    rate: f64,
    turns_back: bool,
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
        let (flocking, overlap) = self.flocking(neighbours);
        let (encounters, stranger_overlap) = self.strangers();
        let homing = self.beside_walls(self.homing(neighbours.len()));
        let obstacles: DVec3 = self.world.simulation.obstacles().map(|solid| self.obstacle(&solid, homing)).sum();
        let force = flocking
            + encounters
            + obstacles
            + self.own_will()
            + homing.rate * self.turn_toward(homing.bearing)
            + self.water(homing)
            + self.threats();

        let dt = self.world.simulation.step_rate().recip();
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
        for other in neighbours {
            let offset = other.position - self.fish.position;
            let (toward, distance) = (offset.normalize(), offset.length());
            push -= toward * (m!(self.separation_radius) / distance - 1.0).clamp(0.0, 6.0);
            overlap -= toward * (0.9 * self.length - distance).max(0.0);
            let in_view = saturate(
                1.0 + 4.0
                    * (toward.dot(self.velocity) / self.speed - (n!(self.field_of_view) / 2.0).to_radians().cos()),
            );
            let weight = in_view * (1.0 - (distance / m!(self.perception_radius)).powi(2));
            pull += weight
                * (n!(self.alignment) * (other.velocity.as_dvec3() - self.velocity) + n!(self.cohesion) * offset);
            weights += weight;
        }
        (m!(self.separation) * push + pull / weights.max(1.0), overlap)
    }

    fn strangers(&self) -> (DVec3, DVec3) {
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
            force += from_centre.normalize() * m!(self.fear) * saturate(1.0 - from_centre.length() / fear_radius);
            overlap += away * share * ((0.45 * (self.length + theirs.length)).min(reach) - distance).max(0.0);
        }
        (force, overlap)
    }

    fn seed(&self) -> u32 {
        let seed = self.school.seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let seed = (seed ^ seed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let seed = (seed ^ seed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (seed ^ seed >> 31) as u32
    }

    fn character(&self) -> u32 {
        hash(self.seed().wrapping_add(hash(self.fish.id)))
    }

    /// Pace and wander, in a school's first step.
    fn own_will(&self) -> DVec3 {
        let character = self.character();
        let preferred = m!(self.cruise_speed) * (1.0 + n!(self.speed_variation) * random3(character).y);
        let (knot, along) = (character >> 16, f64::from(character & 0xffff) / 65536.0);
        let noise = random3(character ^ knot)
            .lerp(random3(character ^ ((knot + 1) & 0xffff)), along * along * (3.0 - 2.0 * along));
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

    fn swerve(&self, bearing: DVec2) -> DVec3 {
        self.turn_toward(bearing) - 0.25 * self.velocity.with_y(0.0)
    }

    fn homing(&self, neighbours: usize) -> Homing {
        let (from_home, radius) = (on_map(self.fish.position) - self.school.home, f64::from(self.school.home_radius));
        let homeward = -from_home.normalize();
        let inward = self.bearing.dot(homeward);
        let lead = if inward > 0.0 { 0.35 * radius * inward } else { -0.5 * n!(self.look_ahead) * self.speed * inward };
        let outside = saturate((from_home.length() + lead - radius) / (0.25 * radius));
        let room = saturate(
            2.0 - neighbours as f64 / (8.0 * (n!(self.perception_radius) / n!(self.separation_radius)).powi(3)),
        );
        let wary = n!(self.wariness) > 0.0 && m!(self.fear) * self.stimuli().0.length() > m!(self.cruise_speed);
        let rate = room * n!(self.tether) + n!(self.containment) * outside.max(room * f64::from(wary));
        let mut faces = self.world.simulation.obstacles().map(|solid| self.face(&solid));
        let walled_off =
            faces.any(|(normal, gap)| on_map(normal).dot(from_home) - gap > radius && gap < 2.0 * self.reach());
        let just_left =
            n!(self.containment) * outside > 0.0 && from_home.length() < 1.6 * radius && !wary && !walled_off;
        let farther = if just_left { (from_home.length() - radius).max(0.0) } else { 0.0 };
        if self.sound(homeward, farther).0 >= 1.0 {
            return Homing { bearing: homeward, rate, turns_back: just_left };
        }
        let into_home = if just_left { (radius / from_home.length()).min(1.0).asin().cos() - 1e-3 } else { 2.0 };
        let bearing = self.open_bearing(homeward, farther, homeward.perp_dot(self.bearing).signum(), into_home);
        Homing { bearing, rate, turns_back: bearing.dot(homeward) > into_home }
    }

    fn beside_walls(&self, homing: Homing) -> Homing {
        if !homing.turns_back || self.bearing.dot(homing.bearing) > 0.0 {
            return homing;
        }
        let side = self.bearing.perp() * self.bearing.perp_dot(homing.bearing).signum();
        let [short, long] = [side, -side].map(|beam| {
            let line = level(beam) * 2.0 * self.reach();
            let is_hit = |solid: &Obstacle| {
                let points = (0..=200).map(|step| self.fish.position + line * f64::from(step) / 200.0);
                points.into_iter().any(|point| off_segment(point, solid.a, solid.b).length() < solid.radius.into())
            };
            let hits = self.world.simulation.obstacles().filter(is_hit);
            hits.map(|solid| self.face(&solid).1 / line.length()).fold(self.sound(beam, self.reach()).0, f64::min)
        });
        let goes_round = (long > short + 0.225 || (long >= 1.0 && short < 1.0))
            && on_map(self.fish.position).distance(self.school.home) < 1.15 * f64::from(self.school.home_radius);
        Homing {
            bearing: if goes_round { -side - 0.1 * self.bearing } else { homing.bearing },
            rate: homing.rate * if short.min(long) < 1.0 { 3.0 } else { 1.0 },
            turns_back: true,
        }
    }

    fn reach(&self) -> f64 {
        2.0 * self.length + n!(self.look_ahead) * self.speed.max(m!(self.cruise_speed))
    }

    /// The floor, from the surface.
    fn floor(&self, offset: DVec2) -> f64 {
        self.world
            .simulation
            .floor_height(on_map(self.fish.position) + offset)
            .map_or(1e30, |floor| f64::from(floor - self.school.surface))
    }

    /// The open share of the way ahead, and its highest floor. A heightfield must be a plane, with coarse cells.
    fn sound(&self, bearing: DVec2, farther: f64) -> (f64, f64) {
        let (here, height) = (self.floor(DVec2::ZERO), self.fish.position.y - f64::from(self.school.surface));
        let reach = self.reach() + farther;
        let shallow = -m!(self.shallows).max(0.6 * self.length).min(-0.97 * here);
        let mut highest = here;
        for (share, side) in [(1.0 / 3.0, 0.0), (2.0 / 3.0, 0.5), (1.0, -0.5)] {
            let floor = self.floor(bearing * reach * share + bearing.perp() * side * self.length).max(if side == 0.0 {
                here
            } else {
                f64::MIN
            });
            if floor > shallow.min(height + 0.5 * n!(self.max_pitch).to_radians().sin() * reach * share) {
                return (share - 1.0 / 3.0, highest);
            }
            highest = highest.max(floor);
        }
        (1.0, highest)
    }

    fn open_bearing(&self, blocked: DVec2, farther: f64, side: f64, either_side_above: f64) -> DVec2 {
        let turns = (1..=6).map(|turn| side * f64::from(30 * turn).to_radians());
        let turns = turns.flat_map(|turn| [Some(turn), (turn.cos() > either_side_above).then_some(-turn)]).flatten();
        let bearings = turns.map(|turn| DVec2::from_angle(turn).rotate(blocked));
        let tried = bearings.map(|bearing| (self.sound(bearing, farther).0, bearing));
        tried.fold((0.0, -blocked), |best, next| if next.0 > best.0 { next } else { best }).1
    }

    /// Depth, and the avoidance of floor, surface and shore.
    fn water(&self, homing: Homing) -> DVec3 {
        let ((clear, floor), height) =
            (self.sound(self.bearing, 0.0), self.fish.position.y - f64::from(self.school.surface));
        let own = 1.0 + 0.2 * random3(self.character()).z;
        let top = -m!(self.depth_min).min(-0.3 * floor) * own;
        let bottom = (-m!(self.depth_max) * own).max(floor + m!(self.shallows).min(-0.35 * floor)).min(top);
        let steepest = self.speed * n!(self.max_pitch).to_radians().sin();
        let climb = (0.5 * n!(self.depth_pull) * (height.clamp(bottom, top) - height)).clamp(-steepest, steepest);

        let (margin, soon) =
            ((1.5 * self.length).min(-0.45 * floor), height + 0.25 * n!(self.look_ahead) * self.velocity.y);
        let guard = 8.0 * (soon.clamp(floor + margin, -margin) - soon) / n!(self.look_ahead);
        let side = self.bearing.perp_dot(self.school.home - on_map(self.fish.position)).signum();
        let turn = self.swerve(if homing.turns_back {
            homing.bearing
        } else {
            self.open_bearing(self.bearing, 0.0, side, -2.0)
        });
        DVec3::Y * n!(self.depth_pull) * (climb - self.velocity.y)
            + n!(self.avoidance) * (DVec3::Y * guard + turn * (1.0 - clear) / (0.3 + clear))
    }

    /// The normal that it steers by, and its gap.
    fn face(&self, obstacle: &Obstacle) -> (DVec3, f64) {
        let (offset, radius) = (off_segment(self.fish.position, obstacle.a, obstacle.b), f64::from(obstacle.radius));
        let (normal, gap) = (offset.normalize(), offset.length() - radius - 0.2 * self.length);
        let axis_height = self.fish.position.y - f64::from(self.school.surface) - normal.y * (gap + radius);
        let passage = if normal.y < 0.0 { axis_height - self.floor(DVec2::ZERO) } else { -axis_height } - radius;
        (if passage < 2.0 * self.length { normal.with_y(0.0).normalize() } else { normal }, gap)
    }

    fn obstacle(&self, obstacle: &Obstacle, homing: Homing) -> DVec3 {
        let ((normal, gap), radius) = (self.face(obstacle), f64::from(obstacle.radius));
        let relative = self.velocity - obstacle.velocity.as_dvec3();
        let (closing, sight, margin) =
            (-relative.dot(normal), n!(self.look_ahead) * relative.length(), 1.2 * self.length);
        let axis = (obstacle.b - obstacle.a).normalize_or_zero();
        let aside = normal.reject_from(relative - axis * relative.dot(axis));
        let on_course = saturate(2.0 - 2.0 * (aside.length() * (gap + radius) - radius) / margin);
        let urgency = on_course * saturate(1.0 - gap / (margin + sight));
        let turns_back = homing.turns_back && self.bearing.dot(homing.bearing) < 0.0;

        let around = normal + relative.reject_from(normal).normalize();
        let steer = if closing <= 0.0 {
            0.15 * closing * aside * saturate(1.0 - gap / (margin + 3.0 * sight))
        } else if turns_back {
            urgency * self.swerve(homing.bearing)
        } else {
            urgency * closing * if around.dot(relative) > 0.0 { around.reject_from(relative) } else { around }
        };
        n!(self.avoidance) * (steer + normal * 0.5 * m!(self.cruise_speed) * saturate(1.0 - gap / self.length))
    }

    /// Fright and lure. The nearest point of a threat's sweep is found by trying a hundred moments.
    fn stimuli(&self) -> (DVec3, DVec3) {
        let (mut fright, mut lure) = (DVec3::ZERO, DVec3::ZERO);
        for threat in self.world.threats {
            let sweep = threat.velocity.as_dvec3() / self.world.simulation.step_rate();
            let offsets = (0..=100)
                .map(|moment| off_segment(self.fish.position - sweep * f64::from(moment) / 100.0, threat.a, threat.b));
            let offset = offsets.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap();
            let push = offset.normalize()
                * f64::from(threat.strength)
                * saturate(1.0 - offset.length() / f64::from(threat.fear_radius));
            if threat.strength > 0.0 { fright += push } else { lure += push * saturate(offset.length() / self.length) }
        }
        (fright, lure)
    }

    fn threats(&self) -> DVec3 {
        let (fright, lure) = self.stimuli();
        m!(self.fear) * fright + m!(self.appetite) * lure
    }
}
