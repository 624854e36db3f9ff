//! Finds which circles overlap, among many of very different sizes.
//!
//! Each circle is filed by its centre, in a grid whose cells are the power of two above its diameter.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use crate::SchoolId;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circle {
    pub centre: DVec2,
    pub radius: f64,
}

impl Circle {
    pub fn overlaps(self, other: Self) -> bool {
        self.centre.distance(other.centre) < self.radius + other.radius
    }

    /// The least circle that holds both.
    pub fn around_both(self, other: Self) -> Self {
        let apart = self.centre.distance(other.centre);
        let radius = ((apart + self.radius + other.radius) / 2.0).max(self.radius).max(other.radius);
        Self { centre: self.centre.move_towards(other.centre, radius - self.radius), radius }
    }

    fn level(self) -> i32 {
        (2.0 * self.radius).log2().ceil() as i32
    }
}

type Cell = [i64; 2];

fn cell(point: DVec2, level: i32) -> Cell {
    (point / 2f64.powi(level)).floor().to_array().map(|cell| cell as i64)
}

#[derive(Default)]
pub struct Territories {
    levels: BTreeMap<i32, BTreeSet<(Cell, SchoolId)>>,
}

impl Territories {
    pub fn insert(&mut self, school: SchoolId, circle: Circle) {
        self.levels.entry(circle.level()).or_default().insert((cell(circle.centre, circle.level()), school));
    }

    pub fn remove(&mut self, school: SchoolId, circle: Circle) {
        self.levels.entry(circle.level()).or_default().remove(&(cell(circle.centre, circle.level()), school));
    }

    /// Every school that may overlap the circle, and some that do not.
    pub fn near(&self, circle: Circle) -> Vec<SchoolId> {
        let mut found = Vec::new();
        for (&level, filed) in &self.levels {
            let reach = circle.radius + 2f64.powi(level - 1);
            let (low, high) = (cell(circle.centre - reach, level), cell(circle.centre + reach, level));
            // Hop from one occupied column to the next: a wide circle may span millions of empty ones.
            let mut column = low[0];
            while column <= high[0] {
                let start = ([column, low[1]], SchoolId { serial: 0, index: 0 });
                let mut next = high[0] + 1;
                for &([x, z], school) in filed.range(start..) {
                    if x != column || z > high[1] {
                        next = x.max(column + 1);
                        break;
                    }
                    found.push(school);
                }
                column = next;
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::mix;

    #[test]
    fn every_overlap_is_found() {
        let unit = |key: u32| (mix(key.into()) >> 11) as f64 / 2f64.powi(53);
        let circle = |index: u32| Circle {
            centre: DVec2::new(unit(3 * index), unit(3 * index + 1)) * 2000.0 - 1000.0,
            radius: 0.1 * 5000f64.powf(unit(3 * index + 2)),
        };
        let id = |index| SchoolId { serial: index, index };
        let mut territories = Territories::default();
        (0..500).for_each(|index| territories.insert(id(index), circle(index)));
        for index in 0..500 {
            let near = territories.near(circle(index));
            assert!(
                (0..500).filter(|other| circle(index).overlaps(circle(*other))).all(|other| near.contains(&id(other)))
            );
        }
    }
}
