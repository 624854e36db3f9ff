//! The description of a school.

use glam::{DVec2, DVec3, Vec3};

use crate::error::check;
use crate::random::mix;
use crate::world::point::{check_height, check_map_point, check_point, check_velocity};
use crate::{Error, Path, Result, Species, limits};

/// Fish of one species with one home. They align and cohere with each other, and only keep clear of other schools.
///
/// All but the count can be changed later, with [`Simulation::edit`](crate::Simulation::edit).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct School {
    /// How its fish behave.
    pub species: Species,
    /// How many fish spawn. Their ids run from zero.
    pub count: u32,
    /// The x and z of the centre of its home, in metres.
    pub home: DVec2,
    /// Beyond this horizontal distance from home, in metres, fish turn back.
    pub home_radius: f32,
    /// The height of its water's surface, in metres. Zero by default.
    pub surface: f32,
    /// The flow that carries its fish, in metres a second. They face into it, and hold their place up to their top
    /// speed.
    pub current: Vec3,
    /// Above zero, its fish are predators: each frightens other schools' fish within this many metres. At zero,
    /// the species' [`menace`](Species::menace) stands in.
    pub fear_radius: f32,
    /// The groups that it is in, a bit for each: the first alone by default. A threat or a predator acts on it only if
    /// it `affects` one of them. A scene's group n is `1 << n`.
    pub groups: u32,
    /// The groups that fear it and that it hunts, if it has a fear radius: all by default.
    pub affects: u32,
    /// The curve that it swims along, and spawns at the start of. When one is given to a live school, fish that are
    /// near it join it there, and the others make for its start.
    pub path: Option<Path>,
    /// The index of the [solid](crate::Simulation::set_solids) that it lives in: a tank, a net pen, a cave. Its fish
    /// spawn there, and use all of its height in place of their depth band. It follows the solid when the list
    /// changes.
    pub inside: Option<u32>,
    /// A sleeping school keeps its state, and is stepped only while the solid that it is inside moves. Other schools do
    /// not sense it; queries and drawing do. If its home is moved, it wakes there.
    pub asleep: bool,
    /// Decides where its fish spawn, and how they vary and wander. By default it is made from the home and the count.
    pub seed: u64,
    /// A number of your own, kept in snapshots, by which to know the school again.
    pub label: u64,
}

impl School {
    /// A school of `count` fish that stay within about `home_radius` metres of `home`, which is x and z.
    pub fn new(species: Species, count: u32, home: impl Into<DVec2>, home_radius: f32) -> Self {
        let home = home.into();
        Self {
            species,
            count,
            home,
            home_radius,
            surface: 0.0,
            current: Vec3::ZERO,
            fear_radius: 0.0,
            groups: 1,
            affects: u32::MAX,
            path: None,
            inside: None,
            asleep: false,
            seed: mix(mix(mix(count.into()) ^ home.x.to_bits()) ^ home.y.to_bits()),
            label: 0,
        }
    }

    /// Sets [`surface`](Self::surface).
    #[must_use]
    pub fn with_surface(self, surface: f32) -> Self {
        Self { surface, ..self }
    }

    /// Sets [`seed`](Self::seed).
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets [`fear_radius`](Self::fear_radius), which makes it a school of predators.
    #[must_use]
    pub fn with_fear_radius(self, fear_radius: f32) -> Self {
        Self { fear_radius, ..self }
    }

    /// Sets [`inside`](Self::inside).
    #[must_use]
    pub fn with_inside(self, solid: u32) -> Self {
        Self { inside: Some(solid), ..self }
    }

    /// Sets [`groups`](Self::groups).
    #[must_use]
    pub fn with_groups(self, groups: u32) -> Self {
        Self { groups, ..self }
    }

    /// Sets [`affects`](Self::affects).
    #[must_use]
    pub fn with_affects(self, affects: u32) -> Self {
        Self { affects, ..self }
    }

    /// Sets [`path`](Self::path).
    #[must_use]
    pub fn with_path(self, path: Path) -> Self {
        Self { path: Some(path), ..self }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        self.species.validate()?;
        if self.count > limits::FISH {
            return Err(Error::invalid("count", self.count, format!("use at most {}", limits::FISH)));
        }
        check_map_point("home", self.home)?;
        check("home_radius", self.home_radius, 0.01..=limits::HOME_RADIUS)?;
        check_height("surface", self.surface)?;
        check_velocity("current", self.current, limits::CURRENT)?;
        self.path.iter().try_for_each(|path| path.validate(self.anchor()))?;
        check("fear_radius", self.fear_radius, 0.0..=1000.0)
    }

    /// Refuses a position that the school's wrapped coordinates cannot hold.
    pub(crate) fn check_position(&self, field: impl std::fmt::Display + Copy, position: DVec3) -> Result<()> {
        check_point(field, position)?;
        if (position - self.anchor()).abs().max_element() > limits::LEASH {
            let fix = format!("keep it within {} m of the school's home at {}", limits::LEASH, self.home);
            return Err(Error::invalid(field, position, fix));
        }
        Ok(())
    }

    /// Whether both have the same curve to follow, or none.
    pub(crate) fn has_the_route_of(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|school| school.path.as_ref().map(|path| (&path.points, path.is_loop)));
        own == theirs
    }

    /// The school as it spawns: with a path, its home is at the start.
    pub(crate) fn at_its_start(&self) -> Self {
        let Some(path) = self.path.as_ref().filter(|_| self.inside.is_none()) else { return self.clone() };
        let home = DVec2::new(path.points[0].x, path.points[0].z);
        Self { home, home_radius: self.home_radius.max(path.radius), ..self.clone() }
    }

    /// The point on the surface above the home.
    pub(crate) fn anchor(&self) -> DVec3 {
        DVec3::new(self.home.x, self.surface.into(), self.home.y)
    }

    /// How far its fish frighten others, in metres.
    pub(crate) fn feared_within(&self) -> f32 {
        if self.fear_radius > 0.0 { self.fear_radius } else { self.species.menace * self.species.body_length }
    }

    pub(crate) fn path_pieces(&self) -> u32 {
        self.path.as_ref().map_or(0, Path::pieces)
    }

    pub(crate) fn hunts(&self) -> bool {
        self.feared_within() > 0.0 && self.species.hunt > 0.0
    }

    /// How far its fish sense each other, in metres.
    pub(crate) fn perception(&self) -> f32 {
        self.species.in_effect().perception_radius * self.species.body_length
    }
}
