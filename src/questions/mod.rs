//! Questions that the GPU answers about the fish, and their answers.

pub mod answers;
pub mod kernels;
pub mod pending;
