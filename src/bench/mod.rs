//! The standard workloads and how they are timed, which `shoaling bench` and `cargo bench` share.
//!
//! This is public only so that they can. It is no part of the API, and may change in any release.

#![allow(missing_docs)]

mod attachment;
pub mod measure;
pub mod reef;
mod timestamps;
pub mod workloads;

pub use self::attachment::attachment;
