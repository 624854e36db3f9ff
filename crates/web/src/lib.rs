//! The library as wasm. `ts/` is the package's API, and checks the types of what it passes here.
//!
//! Descriptions arrive as the TOML of a scene's tables, so a page gets a scene's keys and errors. Answers leave as rows
//! of numbers, which `ts/answers.ts` names.

mod gpu;
mod instances;
mod model;
mod questions;
mod refusal;
mod sea;
mod surroundings;
mod viewpoints;
