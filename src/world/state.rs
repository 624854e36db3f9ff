//! What a fish may be doing.

/// What a fish is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FishState {
    /// It is free, and in the water.
    Swimming,
    /// Its water has gone. It lies on the ground, or stays put where there is none, until the water comes back.
    Stranded,
    /// It is where [`Simulation::hold_fish`](crate::Simulation::hold_fish) put it.
    Held,
}
