//! What comes and goes in a scene.

use std::ops::Range;

use crate::random::mix;
use crate::spawn::placement;
use crate::world::heightfield::Floor;
use crate::world::surroundings::Surroundings;
use crate::{Heightfield, Parameter, Path, Result, School, route};

#[derive(Clone)]
pub struct Timed<T> {
    pub item: T,
    pub steps: Range<u64>,
}

#[derive(Clone)]
pub struct SceneSchool {
    pub school: School,
    pub seed: Option<u64>,
    /// A path whose one point is its goal. The way there is found when it spawns.
    pub goal: Option<Path>,
    /// Whether its table gives the radius of that.
    pub has_path_radius: bool,
    /// The numbers that its table gives, and does not leave to the preset.
    pub stated: Vec<&'static Parameter>,
    pub preset_look: u32,
    /// How many earlier schools have the same home, count and start. Copies must not spawn inside each other.
    pub copy: u64,
    /// Where its table is in the text.
    pub offset: usize,
}

impl SceneSchool {
    /// A school's seed does not come from its index, so adding another to the file leaves it as it was. Nor does it
    /// change when the terrain and the home move together.
    pub fn seed_in(&self, scene_seed: u64, start: u64, floor: &Floor) -> u64 {
        let (school, origin) = (&self.school, floor.field().map(Heightfield::origin).unwrap_or_default());
        let own = School::new(school.species.clone(), school.count, school.home - origin, 1.0).seed;
        mix(scene_seed) ^ mix(!self.seed.unwrap_or(own ^ start ^ (self.copy << 40)))
    }

    /// Gives the school a path to its goal, if it has one. That starts in the middle of its home, or as near as may be.
    pub fn on_its_way(&self, school: School, around: &Surroundings, step_rate: f64) -> Result<School> {
        let Some(goal) = &self.goal else { return Ok(school) };
        let start =
            |home_radius| placement::place(&School { count: 1, home_radius, ..school.clone() }, around, step_rate);
        let from = start(0.01).or_else(|_| start(school.home_radius))?.next().map_or(school.anchor(), |(at, _)| at);
        let way = route::find(&school, [from, goal.points[0]], around, step_rate)?;
        let radius = if self.has_path_radius { goal.radius } else { way.radius };
        Ok(school.with_path(Path { radius, duration: goal.duration, ..way }))
    }
}

/// The first item whose start takes the total that is present past `most`, and that total.
pub fn first_past<T>(items: &[Timed<T>], size: fn(&T) -> u32, most: u32) -> Option<(usize, u64)> {
    let changes = items.iter().enumerate().flat_map(|(index, Timed { item, steps })| {
        [(steps.start, true, index, i64::from(size(item))), (steps.end, false, index, -i64::from(size(item)))]
    });
    let mut changes = Vec::from_iter(changes);
    changes.sort_unstable();
    let mut present = 0;
    changes.into_iter().find_map(|(_, _, index, change)| {
        present += change;
        (present > most.into()).then_some((index, present as u64))
    })
}
