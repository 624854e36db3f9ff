//! Where a new school's fish start.

pub mod habitat;
pub mod placement;
