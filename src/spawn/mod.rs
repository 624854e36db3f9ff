//! Where a new school's fish start.

mod ground;
pub mod habitat;
pub mod placement;
