//! What a school remembers besides its description and its fish.
//!
//! Positions wrap, and the home says which wrap a fish is in. So the host, which never sees the fish, reckons how far
//! from home they may be, and refuses to move a home so far from them that they would be taken for another wrap.

use glam::{DVec2, Vec3Swizzles};

use crate::world::bounds::Bounds;
use crate::{Error, Result, School, limits};

/// Fish are reckoned to catch up with their home at this share of their cruising speed.
const CATCHING_UP: f64 = 0.25;
/// A fish that is left this far from its home is dragged along, in metres. It is a little short of the wrap.
const WRAPPING: f64 = 32_000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct History {
    /// The steps that it had been awake for, when it was last edited.
    pub age: u64,
    /// The steps since then.
    pub unedited: u64,
    /// The circle that its fish may then have been in, from that of its home: how much wider, and how far aside, in
    /// metres.
    pub lag: f64,
    pub aside: DVec2,
    /// Its age when its path was set or timed.
    pub path_age: u64,
    /// Its age when it last woke or came among walls that were being moved.
    pub roused: Option<u64>,
    /// How far its home has moved in its sleep, in metres. Its fish follow in the next step that they take.
    pub carried: DVec2,
    /// Which of every eight steps its leaps start in. The roster gives a new school one.
    pub turn: Option<u32>,
    /// How many times the host has moved any of its fish.
    pub placings: u32,
}

#[derive(Clone, Copy)]
pub struct Circle {
    pub centre: DVec2,
    pub radius: f64,
}

impl Circle {
    /// The water that a school's fish keep to, once they have caught up with every edit.
    pub fn of(school: &School) -> Self {
        let Some(path) = &school.path else {
            return Self { centre: school.home, radius: f64::from(1.5 * school.home_radius) };
        };
        let centre = Bounds::of_points(path.points.iter().copied()).centre().xz();
        let farthest = path.points.iter().map(|point| point.xz().distance(centre)).fold(0.0, f64::max);
        Self { centre, radius: farthest + path.bulge() + f64::from(2.0 * path.radius) }
    }

    /// The least circle that holds both.
    fn around_both(self, other: Self) -> Self {
        let apart = self.centre.distance(other.centre);
        let radius = ((apart + self.radius + other.radius) / 2.0).max(self.radius).max(other.radius);
        Self { centre: self.centre.move_towards(other.centre, radius - self.radius), radius }
    }

    fn moved(self, by: DVec2) -> Self {
        Self { centre: self.centre + by, ..self }
    }

    fn farthest_from(self, point: DVec2) -> f64 {
        (self.centre - point).abs().max_element() + self.radius
    }
}

fn cruise_speed(school: &School) -> f64 {
    f64::from(school.species.cruise_speed * school.species.body_length)
}

impl History {
    pub fn total_age(&self) -> u64 {
        self.age.wrapping_add(self.unedited)
    }

    /// The same, with its fish about to be checked against every solid.
    pub fn rouse(self) -> Self {
        Self { roused: Some(self.total_age()), ..self }
    }

    /// The circle that its fish may now be in.
    fn fish(&self, school: &School, step_rate: f64) -> Circle {
        let caught_up = CATCHING_UP * cruise_speed(school) * self.unedited as f64 / step_rate;
        let behind = (1.0 - caught_up / (self.lag + self.aside.length()).max(1e-9)).max(0.0);
        let home = Circle::of(school);
        Circle { centre: home.centre + behind * self.aside, radius: home.radius + behind * self.lag }
    }

    fn with_fish(&self, fish: Circle, school: &School) -> Self {
        let home = Circle::of(school);
        let both = fish.around_both(home);
        let (lag, aside) = ((both.radius - home.radius).max(0.0), both.centre - home.centre);
        Self { age: self.total_age(), unedited: 0, lag, aside, ..*self }
    }

    /// What it is once the host has put fish at these points.
    pub fn after_placing(&self, points: Bounds, school: &School, step_rate: f64) -> Self {
        let placed = Circle { centre: points.centre().xz(), radius: points.min.xz().distance(points.max.xz()) / 2.0 };
        let history = self.with_fish(self.fish(school, step_rate).around_both(placed), school);
        Self { placings: self.placings.wrapping_add(1), ..history }
    }

    /// What it is once the school is edited.
    pub fn after_edit(&self, old: &School, new: &School, step_rate: f64) -> Result<Self> {
        let is_carried = (old.asleep || new.asleep) && new.path.is_none() && old.path.is_none() && new.inside.is_none();
        let carry = if is_carried { new.home - old.home } else { DVec2::ZERO };
        let fish = self.fish(old, step_rate);
        let (fish, lying) = (fish.moved(carry), fish.moved(-self.carried));
        let current = old.current.xz().as_dvec2();
        let carried = (current - current.clamp_length_max(cruise_speed(old))) * self.total_age() as f64 / step_rate;
        let downstream = old.home + carried.clamp(DVec2::splat(-limits::LEASH), DVec2::splat(limits::LEASH));
        let (behind, washed) = (lying.farthest_from(new.home), (downstream - new.home).abs().max_element());
        if behind > limits::LEASH.max(lying.farthest_from(old.home)) || washed > WRAPPING {
            let fix = format!(
                "its fish could be left {:.0} m behind; let them catch up, or despawn the school and spawn it there",
                behind.max(washed)
            );
            return Err(Error::invalid("home", new.home, fix));
        }

        let duration = |school: &School| school.path.as_ref().map(|path| path.duration);
        let is_on_time = old.has_the_route_of(new) && duration(old) == duration(new);
        let path_age = if is_on_time { self.path_age } else { self.total_age() };
        let history = Self { path_age, carried: self.carried + carry, ..self.with_fish(fish, new) };
        Ok(if old.asleep { history.rouse() } else { history })
    }
}
