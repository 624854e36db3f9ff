//! Lists of things that move on by themselves.

use super::bounds::Bounds;
use crate::{Error, Result};

/// Something that moves on by itself.
pub trait Moves {
    fn after(&self, seconds: f64) -> Self;
    /// In metres.
    fn bounds(&self) -> Bounds;
}

/// Things as they were set, and for how many steps they have been moving since.
#[derive(Clone, Debug, PartialEq)]
pub struct Moving<T> {
    pub set: Vec<T>,
    pub age: u64,
}

impl<T: Moves> Moving<T> {
    pub const NONE: Self = Self { set: Vec::new(), age: 0 };

    pub fn new(field: &str, most: u32, things: impl ExactSizeIterator<Item = Result<T>>) -> Result<Self> {
        if things.len() > most as usize {
            return Err(Error::invalid(field, format!("{} long", things.len()), format!("set at most {most}")));
        }
        let numbered = things.enumerate().map(|(index, thing)| {
            thing.map_err(|error| match error {
                Error::Invalid { field: inner, value, fix } => {
                    Error::invalid(format!("{field}[{index}].{inner}"), value, fix)
                }
                other => other,
            })
        });
        Ok(Self { set: numbered.collect::<Result<_>>()?, age: 0 })
    }

    pub fn one_now(&self, index: usize, step_rate: f64) -> T {
        self.set[index].after(self.age as f64 / step_rate)
    }

    pub fn now(&self, step_rate: f64) -> impl Iterator<Item = T> {
        (0..self.set.len()).map(move |index| self.one_now(index, step_rate))
    }
}
