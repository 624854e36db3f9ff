//! What a user describes: species, schools, the floor, and what lies in the water. Nothing here knows of wgpu.

pub mod capsule;
pub mod clock;
pub mod flow;
pub mod heightfield;
pub mod mesh;
pub mod path;
pub mod point;
pub mod query;
pub mod school;
pub mod solid;
pub mod species;
pub mod state;
pub mod surroundings;
pub mod tree;
pub mod walls;
