//! Geometry on the host: bounding-volume hierarchies, sweeps, and what is inside what.

pub mod bvh;
pub mod enclosure;
mod floor;
pub mod identity;
mod mesh;
mod shapes;
pub mod walls;
