//! Where a new school's fish start, and where revived ones come back.

pub mod arrival;
mod ground;
pub mod habitat;
pub mod placement;
