//! What a user describes: species, schools, the floor, and what lies in the water. Nothing here knows of the GPU.

pub mod clock;
pub mod heightfield;
pub mod point;
pub mod query;
pub mod school;
pub mod species;
pub mod state;
pub mod threat;
