//! How a fish swims of its own accord: its pace and its gait, its home, its depth and the current.

use shoaling::glam::{DVec2, DVec3};

use super::subject::*;
use crate::harness::on_map;

/// Noise from -1 to 1, with a knot at every 65,536 of its phase.
fn noise(seed: u32, phase: u32) -> DVec3 {
    let [from, to] = [0, 1].map(|knot| random3(seed ^ (((phase >> 16) + knot) & 0xffff)));
    from.lerp(to, smoothstep(0.0, 65536.0, f64::from(phase & 0xffff)))
}

impl Subject<'_> {
    fn aside(&self, sideways: f64, upward: f64) -> DVec3 {
        level(self.bearing.perp()) * sideways + DVec3::Y * 0.3 * upward
    }

    /// Pace, and burst and coast. `ease` is how much it can afford to glide.
    pub fn gait(&self, preferred: f64, ease: f64) -> DVec3 {
        let pace = self.heading * (1.0 - n!(self.burst)) * n!(self.pace) * (preferred - self.speed);
        if n!(self.burst) == 0.0 {
            return pace;
        }
        let (seed, rate) = (self.fish_seed(), (65536.0 * self.dt / n!(self.burst_period)).ceil());
        let phase = (self.world.age * rate as u32).wrapping_add(hash(seed));
        let draw = random3(seed.wrapping_add(65536 + (phase >> 16)));
        let (since, step) = (f64::from(phase & 0xffff) / 65536.0 - (0.5 + 0.25 * draw.z), rate / 65536.0);
        let bursting = (since + step).clamp(0.0, 0.21) - since.clamp(0.0, 0.21);

        let mood = n!(self.mood) * (2.0 * noise(hash(seed.wrapping_add(3)), phase >> 2).x - n!(self.mood) / 2.0);
        let goal = preferred * (1.0 + 0.72 * n!(self.burst)) * mood.exp();
        let thrust = (goal - self.speed).max(0.0) * (1.0 - (-9.0 * bursting).exp());
        let drag = self.speed * (1.0 - (-1.12 * n!(self.burst) * (step - bursting)).exp());
        let veer = 3f64.sqrt() * n!(self.veer).to_radians() * self.speed * bursting / 0.21;
        pace + ease * (self.heading * (thrust - drag) + veer * self.aside(draw.x, draw.y)) / self.dt
    }

    pub fn dart(&self, startle: f64, flight: DVec3) -> DVec3 {
        let startle = startle * f64::from(self.heading.dot(flight.normalize_or_zero()) >= -0.125);
        let goal = m!(self.cruise_speed) * (1.0 + n!(self.dart) * startle);
        self.heading * 6.0 * saturate(2.0 * startle) * (goal - self.speed).max(0.0)
    }

    /// Wander and meander.
    pub fn drift(&self) -> DVec3 {
        let own = noise(self.fish_seed(), (self.world.age * self.wander_rate()).wrapping_add(self.fish_seed()));
        let sway = 0.08 * self.slow_wave(DVec2::new(0.8, 0.6) / 400.0, 16.0);
        let eddies = self.slow_wave(DVec2::new(0.28, 0.96) / 110.0, 11.0)
            + self.slow_wave(DVec2::new(-1.2, 0.5) / 110.0, 1.618 * 11.0);
        m!(self.wander) * self.aside(own.x + sway, own.y) + m!(self.meander) * self.aside(eddies / 2.0, 0.0)
    }

    /// Its course through the school's current, and its resolve.
    pub fn course(&self) -> (DVec3, f64) {
        let current = self.school.current.as_dvec3();
        let stray = saturate(2.0 * self.from_home.length() / f64::from(self.school.home_radius) - 1.0);
        let wish = level(-self.from_home.normalize()) * stray * m!(self.cruise_speed);
        let resolve = n!(self.rheotaxis) * smoothstep(0.15, 0.8, current.length() / m!(self.cruise_speed));
        (wish - n!(self.rheotaxis) * current, resolve)
    }

    pub fn keep_course(&self, (course, resolve): (DVec3, f64)) -> DVec3 {
        let turn = self.veer_toward(course.normalize_or(self.heading));
        resolve * (4.0 * turn + 3.0 * self.heading * (course.length() - self.speed))
    }

    pub fn room(&self, neighbours: usize) -> f64 {
        let full = 8.0 * (n!(self.perception_radius) / n!(self.separation_radius)).powi(3);
        1.0 - saturate((neighbours as f64 - full) / full)
    }

    pub fn outside(&self) -> f64 {
        let (radius, outward) = (f64::from(self.school.home_radius), self.bearing.dot(self.from_home.normalize()));
        let farther = if outward > 0.0 { n!(self.look_ahead) * self.speed / 2.0 } else { -0.35 * radius } * outward;
        saturate(((self.from_home.length() + farther) / radius - 1.0) * 4.0)
    }

    /// Containment and spin.
    pub fn homing(&self, room: f64, alarm: u32) -> DVec3 {
        let outside = self.outside() * (1.0 - n!(self.elbow_room) * (1.0 - room));
        let fright = f64::from(alarm.saturating_sub(5)) / 10.0;
        let round = on_map(DVec3::Y.cross(level(self.from_home)) * n!(self.spin)).normalize_or_zero();
        (room * n!(self.tether) + n!(self.containment) * outside.max(room * fright))
            * self.turn_toward(-self.from_home.normalize())
            + n!(self.spin).abs() * self.turn_toward(round)
    }

    /// The terms "depth" and "floor and surface", in depths below the surface.
    pub fn depth(&self, floor: f64) -> DVec3 {
        let water = f64::from(self.school.surface) - floor;
        let (depth, sinking) = (f64::from(self.school.surface) - self.fish.position.y, -self.velocity.y);
        let own = 1.0 + 0.2 * random3(self.fish_seed()).z;
        let bottom = (own * m!(self.depth_max)).min(water - m!(self.shallows).min(0.35 * water));
        let lifted = bottom - own * (m!(self.depth_max) - m!(self.depth_min));
        let top = (own * m!(self.depth_min)).min(lifted.max(own * 0.3 * water));
        let wave = self.slow_wave(DVec2::new(0.6, -0.8) / 170.0, 37.0);
        let drifting = bottom.max(top) + (top - bottom.max(top)) * saturate(wave / 2.0 + own - 0.5);
        let [top, bottom] = [top, bottom.max(top)].map(|edge| edge + (drifting - edge) * n!(self.rise));
        let steepest = self.speed * n!(self.max_pitch).to_radians().sin();
        let dive = (n!(self.depth_pull) / 2.0 * (depth.max(top).min(bottom) - depth)).clamp(-steepest, steepest);

        let (margin, soon) = ((1.5 * self.length).min(0.45 * water), depth + sinking * n!(self.look_ahead) / 4.0);
        let pull_out = 8.0 * n!(self.avoidance) / n!(self.look_ahead) * (soon.clamp(margin, water - margin) - soon);
        DVec3::NEG_Y * (n!(self.depth_pull) * (dive - sinking) + pull_out)
    }
}
