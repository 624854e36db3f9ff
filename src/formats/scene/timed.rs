//! What comes and goes in a scene.

use std::ops::Range;

use crate::{Parameter, Path, School};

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
