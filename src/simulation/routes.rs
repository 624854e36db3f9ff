//! The host finds a school's way.

use crate::world::surroundings::Surroundings;
use crate::{Path, Point, Result, School, Simulation, route};

/// # Routes
impl Simulation {
    /// A path for this school from one point to another, round the ground, the obstacles and the solids as they now
    /// stand. It keeps the school's own width from them where there is room, and takes gaps down to two body lengths
    /// where that is much shorter. A point that is over the water or under the floor is brought into the water.
    /// Fish that cannot pitch get a way at the height of its start.
    ///
    /// The host searches at once, within 150 m of the two points, or twice their distance if that is more.
    ///
    /// ```
    /// # use shoaling::{Headless, Obstacle, School, Simulation, Species};
    /// # let mut simulation = Simulation::new(Headless::new()?.device(), 60.0)?;
    /// simulation.set_obstacles(&[Obstacle::capsule([20.0, -30.0, 0.0], [20.0, 5.0, 0.0], 8.0)])?;
    /// let shoal = simulation.spawn(School::new(Species::shoal(), 200, [0.0, 0.0], 5.0))?;
    /// let path = simulation.find_route(simulation.school(shoal)?, [0.0, -4.0, 0.0], [40.0, -4.0, 0.0])?;
    /// simulation.edit(shoal, |school| school.path = Some(path))?;
    /// # Ok::<(), shoaling::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NoRoute`](crate::Error::NoRoute), with the cause, and [`Error::Invalid`](crate::Error::Invalid) for a
    /// number out of range, or a point that is farther from the school's home than a path may go.
    pub fn find_route(&self, school: &School, from: impl Into<Point>, to: impl Into<Point>) -> Result<Path> {
        route::find(school, [from.into().0, to.into().0], &self.around, self.step_rate)
    }

    #[cfg_attr(not(feature = "scene"), expect(dead_code))]
    pub(crate) fn surroundings(&self) -> &Surroundings {
        &self.around
    }
}
