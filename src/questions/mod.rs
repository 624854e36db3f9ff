//! Questions that the GPU answers about the fish, and their answers.

pub mod answers;
pub mod events;
pub mod kernels;
pub mod newsreader;
pub mod pending;
