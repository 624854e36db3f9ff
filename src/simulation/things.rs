//! Threats, obstacles and solids are set and asked about.

use glam::DVec3;

#[cfg(doc)]
use crate::Error;
use crate::collision::walls::Walls;
use crate::error::check;
use crate::world::bounds::Bounds;
use crate::world::capsule::Capsule;
use crate::world::moving::Moving;
use crate::world::point::check_point;
use crate::{Hit, Obstacle, Point, Result, Simulation, Solid, Threat, limits};

/// # Things in the water
///
/// Each list is set whole, as often as you like. What is near a fish costs it time; the length and the order do not.
///
/// An obstacle or a solid is known again from the last step's list, and the next step sweeps it from where it was. One
/// that is new, or is set farther on than 45 m/s would take it, sweeps nothing: the fish within it are put outside.
impl Simulation {
    /// Replaces the threats, lures and refuges, for the steps recorded from now on.
    ///
    /// # Errors
    /// [`Error::Invalid`] for more than [`limits::THREATS`], or a number out of range.
    pub fn set_threats(&mut self, threats: &[Threat]) -> Result<()> {
        self.around.threats = Moving::new("threats", limits::THREATS, threats.iter().map(Threat::to_capsule))?;
        self.bvhs.mark_stale();
        Ok(())
    }

    /// Replaces the obstacles, for the steps recorded and the schools spawned from now on.
    ///
    /// # Errors
    /// [`Error::Invalid`] for more than [`limits::OBSTACLES`], or a number out of range.
    pub fn set_obstacles(&mut self, obstacles: &[Obstacle]) -> Result<()> {
        let obstacles = Moving::new("obstacles", limits::OBSTACLES, obstacles.iter().map(Obstacle::to_capsule))?;
        self.tracks.obstacles.replace(&mut self.around.obstacles, obstacles, !self.roster.is_empty());
        self.bvhs.mark_stale();
        Ok(())
    }

    /// Replaces the solids, for the steps recorded and the schools spawned from now on. A mesh is uploaded when it is
    /// first placed, so moving or removing a solid costs little. A school's [`inside`](crate::School::inside)
    /// follows its solid to its place in the new list, and becomes `None` if it has gone. A solid is known again by its
    /// mesh and by where it is.
    ///
    /// ```
    /// # use shoaling::{Headless, Mesh, School, Simulation, Solid, Species};
    /// # let mut simulation = Simulation::new(Headless::new()?.device(), 60.0)?;
    /// let corners = [[-5.0, 0.0, 0.0], [5.0, 0.0, 0.0], [5.0, -30.0, 0.0], [-5.0, -30.0, 0.0]];
    /// let net = Mesh::new(&corners, &[[0, 1, 2], [0, 2, 3]])?;
    /// simulation.set_solids(&[Solid::new(&net, [0.0, 0.0, 8.0]).with_velocity([0.0, 0.0, -0.5])])?;
    /// # Ok::<(), shoaling::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Invalid`] for more than [`limits::SOLIDS`] or [`limits::TRIANGLES`], or a number out of range.
    pub fn set_solids(&mut self, solids: &[Solid]) -> Result<()> {
        let solids = Moving::of_solids(solids)?;
        self.tanks.follow(&mut self.roster, self.around.solids.now(self.step_rate), &solids.set);
        self.tracks.solids.replace(&mut self.around.solids, solids, !self.roster.is_empty());
        self.bvhs.mark_stale();
        Ok(())
    }

    /// The threats, lures and refuges, where they now are.
    pub fn threats(&self) -> impl Iterator<Item = Threat> {
        let threat = |Capsule { a, b, radius, velocity, strength, affects, shelter }| Threat {
            a,
            b,
            fear_radius: radius,
            velocity,
            strength,
            affects,
            shelter,
        };
        self.around.threats.now(self.step_rate).map(threat)
    }

    /// The obstacles, where they now are.
    pub fn obstacles(&self) -> impl Iterator<Item = Obstacle> {
        self.around.obstacles.now(self.step_rate).map(|Capsule { a, b, radius, velocity, .. }| Obstacle {
            a,
            b,
            radius,
            velocity,
        })
    }

    /// The solids, where they now are.
    pub fn solids(&self) -> impl Iterator<Item = Solid> {
        self.around.solids.now(self.step_rate)
    }

    /// The first wall that a ball of `radius` metres touches on its way from one point to another: an obstacle, a
    /// solid, dry land or, with its lowest point, the floor. The host answers at once, and takes time for every
    /// obstacle and solid, so cast a few times a frame and not for each fish.
    ///
    /// ```
    /// # let mut simulation = shoaling::Simulation::new(shoaling::Headless::new()?.device(), 60.0)?;
    /// simulation.set_floor(-10.0)?;
    /// let sinker = simulation.cast_sphere([0.0, 0.0, 0.0], [0.0, -20.0, 0.0], 0.5)?;
    /// assert_eq!(sinker.map(|hit| hit.centre.y), Some(-9.5));
    /// # Ok::<(), shoaling::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Invalid`] for a point or a radius out of range, or points more than [`limits::LEASH`] apart.
    pub fn cast_sphere(&self, from: impl Into<Point>, to: impl Into<Point>, radius: f32) -> Result<Option<Hit>> {
        let (from, to): (DVec3, DVec3) = (from.into().0, to.into().0);
        check_point("from", from)?;
        check_point("to", to)?;
        check("the distance", from.distance(to), 0.0..=limits::LEASH)?;
        check("radius", radius, 0.0..=limits::SIZE)?;
        let walls = Walls::near(&self.around, Bounds::of_points([from, to]), radius.into(), self.step_rate);
        let touch = walls.sweep(from, to - from, radius.into());
        Ok(touch.map(|(share, normal)| Hit {
            share: share as f32,
            centre: from.lerp(to, share),
            normal: normal.as_vec3(),
        }))
    }
}
