//! Geometry on the host: bounding-volume hierarchies, sweeps, and what is inside what.

pub mod bvh;
pub mod enclosure;
pub mod floor;
mod hull;
pub mod identity;
mod mesh;
mod shapes;
pub mod shift;
pub mod tracks;
pub mod walls;
