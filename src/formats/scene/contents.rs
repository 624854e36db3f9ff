//! The one view of a scene that an export has.

use std::ops::Range;
use std::path::Path;

use super::Scene;
use super::timed::Timed;
use crate::render::{BakedModel, Look};
use crate::world::heightfield::Floor;
use crate::{Obstacle, School, Solid};

/// All that a scene ever holds. What is timed is as it is at its start, with the steps that it is there for.
pub struct Contents<'a> {
    pub path: &'a Path,
    pub step_rate: f64,
    pub floor: &'a Floor,
    pub schools: Vec<&'a School>,
    /// Each with the file that its table names.
    pub solids: Vec<(&'a Solid, Range<u64>, &'a str)>,
    pub obstacles: Vec<(&'a Obstacle, Range<u64>)>,
}

impl Scene {
    pub(crate) fn contents(&self) -> Contents<'_> {
        let solids = self.solids.iter().zip(&self.solid_files);
        Contents {
            path: &self.path,
            step_rate: self.step_rate,
            floor: &self.floor,
            schools: self.schools.iter().map(|timed| &timed.item.school).collect(),
            solids: solids.map(|(Timed { item, steps }, file)| (item, steps.clone(), file.as_str())).collect(),
            obstacles: self.obstacles.iter().map(|Timed { item, steps }| (item, steps.clone())).collect(),
        }
    }

    /// How a look is drawn: its numbers and, if it has one, its model and that model's file.
    pub(crate) fn dress_of(&self, look: u32) -> (Look, Option<(&BakedModel, &Path)>) {
        let dress = self.dresses.iter().find(|dress| dress.look == look);
        (Look::at_first(dress.map_or(look, |dress| dress.description.base)), dress.and_then(|dress| dress.model()))
    }
}
