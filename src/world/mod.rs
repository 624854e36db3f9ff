//! What a user describes: species, schools, the floor, and what lies in the water. It is plain data, with its checks.

pub mod arrival;
pub mod bounds;
pub mod capsule;
pub mod clock;
pub mod flow;
pub mod heightfield;
pub mod mesh;
pub mod moving;
pub mod path;
pub mod point;
pub mod query;
pub mod school;
pub mod solid;
pub mod species;
pub mod state;
pub mod surroundings;
pub mod viewpoint;
