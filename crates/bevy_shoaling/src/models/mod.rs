//! Fish that Bevy draws, from the user's meshes and materials.
//!
//! Each piece of a model is one entity, so Bevy makes its pipelines and puts it in every pass that it belongs in. Only
//! the draw command is the plugin's. In a frame, `pose` poses the fish once, `cull` lists those that each camera and
//! each shadow map sees, and `command` draws a piece for each fish of a list, indirectly. An `Instances` for each view
//! would need no kernel here, but would pose every fish again for each, and keep 192 bytes a fish where a list has 8.

mod command;
mod component;
mod cull;
mod file;
mod kinds;
mod material;
mod pose;
mod shape;
mod source;
#[cfg(test)]
mod tests;

pub use self::command::install as install_drawing;
pub use self::component::{FishModel, FishPart};
pub use self::file::ModelFile;
pub use self::kinds::{Models, assign_looks, build};
pub use self::material::install;
pub use self::pose::Posed;
