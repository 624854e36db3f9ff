//! Obstacles and solids as `wgsl/collision/bodies.wgsl` reads them, each with the box that its step needs.

use glam::{DMat3, DVec3, Quat};

use crate::Solid;
use crate::collision::shift::Body;
use crate::collision::tracks::{Passage, Rates, Track};
use crate::gpu::fixed;
use crate::gpu::layout::{self, CLEAR, FORESEEN_TURN, Movement, OPAQUE, OPAQUE_FROM_WITHOUT};
use crate::world::bounds::Bounds;
use crate::world::capsule::Capsule;
use crate::world::moving::Moving;

/// A foreseen turn and growth together take a point at most this share of the body's reach.
const MOST_FORESEEN: f64 = 1.6 * FORESEEN_TURN as f64;
/// About as long as fish look ahead. A body that gets so far sooner has a wider box in place of a speed.
const FORESIGHT_SECONDS: f64 = 4.0;

/// One list in the coming step.
pub struct Stepping<'a, T> {
    pub list: &'a Moving<T>,
    pub passage: &'a Passage<T>,
    pub step_rate: f64,
}

impl<T: Body> Stepping<'_, T> {
    pub fn is_moving(&self, index: usize) -> bool {
        self.list.set[index].moves_by_itself() || self.passage.tracks.contains_key(&index)
    }

    pub fn any_fresh(&self) -> bool {
        self.passage.tracks.values().any(Track::is_fresh)
    }

    /// Where the step leaves a body.
    pub fn end(&self, index: usize) -> T {
        self.list.set[index].after((self.list.age + 1) as f64 / self.step_rate)
    }

    pub fn movement(&self, index: usize) -> (Bounds, Movement) {
        let (now, end) = (self.list.one_now(index, self.step_rate), self.end(index));
        let (start, has_jumped) = self.passage.origins.get(&index).map_or((&now, false), |(at, jumped)| (at, *jumped));
        let track = self.passage.tracks.get(&index).copied().unwrap_or_default();
        let (own, drift, reach) = (Rates::of(&now.shift_to(&end), self.step_rate.recip()), track.drift(), end.reach());
        let (velocity, spin) = (own.velocity + drift.velocity, own.spin + drift.spin);

        let shift = start.shift_to(&end);
        let (linear, constant) = (shift.map - DMat3::IDENTITY, shift.map * shift.travel);
        let [carry_x, carry_y, carry_z] =
            [0, 1, 2].map(|axis| linear.row(axis).extend(constant[axis]).as_vec4().to_array());
        // What is swept bulges out from between the two poses, as an arc does from its chord.
        let bulge = linear.to_cols_array().map(|term| term * term).iter().sum::<f64>() / 4.0;
        let swept = if has_jumped { end.bounds() } else { end.bounds().union(start.bounds()).widened(bulge * reach) };
        let sway = 1.05 * spin.length() + drift.growth.abs();
        let (width, sway) = if sway * FORESIGHT_SECONDS < MOST_FORESEEN { (0.0, sway) } else { (MOST_FORESEEN, 0.0) };
        let movement = Movement {
            velocity: velocity.as_vec3().to_array(),
            reach: reach as f32,
            spin: spin.as_vec3().to_array(),
            growth: drift.growth as f32,
            carry_x,
            carry_y,
            carry_z,
            padding: [0; 2],
            has_jumped: has_jumped.into(),
            is_fresh: track.is_fresh().into(),
        };
        (Bounds { speed: velocity.abs().max_element() + sway * reach, ..swept.widened(width * reach) }, movement)
    }
}

fn body_at(centre: DVec3, rotation: Quat, size: DVec3) -> layout::Body {
    let ((metres, fraction), size) = (fixed::split(centre), size.as_vec3().to_array());
    layout::Body { metres, fraction, size, rotation: rotation.to_array(), ..Default::default() }
}

pub fn of_capsule(&Capsule { a, b, radius, .. }: &Capsule) -> layout::Body {
    layout::Body { radius, ..body_at(a.midpoint(b), Quat::IDENTITY, (b - a) / 2.0) }
}

pub fn of_solid(solid: &Solid, mesh_at: u32, is_a_tank: bool) -> layout::Body {
    let radius = match solid.opaque {
        Some(true) => OPAQUE,
        None if !is_a_tank => OPAQUE_FROM_WITHOUT,
        _ => CLEAR,
    };
    let mesh_end = mesh_at + solid.mesh.bvh().len() as u32;
    layout::Body { mesh_at, mesh_end, radius, ..body_at(solid.centre(), solid.turn().as_quat(), solid.unit()) }
}
