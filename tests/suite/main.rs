//! Tests through the public API, on a real adapter. Those marked `ignore` are long; `scripts/full-check` runs them.

#[cfg(feature = "cli")]
mod animals;
mod casts;
mod character;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod cli_events;
#[cfg(feature = "cli")]
mod cli_files;
mod clock;
mod eating;
mod encounters;
mod events;
mod every_number;
mod far;
mod feeding;
#[cfg(feature = "cli")]
mod film;
#[cfg(feature = "cli")]
mod film_usd;
mod fine_meshes;
mod forces;
#[cfg(feature = "cli")]
mod gltf_files;
mod groups;
mod hard_cases;
mod harness;
mod hiding;
mod home;
mod host;
mod instances;
mod lifecycle;
mod lifelike;
#[cfg(feature = "cli")]
mod mesh_files;
mod metrics;
#[cfg(feature = "cli")]
mod models;
mod moving_walls;
mod nets;
mod open_water;
mod own_force;
mod paths;
mod pinning;
mod questions;
mod random_calls;
mod random_walls;
mod reference;
mod refusals;
#[cfg(feature = "cli")]
mod released;
#[cfg(feature = "render")]
mod render;
mod rivers;
mod routes;
#[cfg(feature = "cli")]
mod scenes;
mod schooling;
mod shapes;
mod snapshots;
mod solids;
mod spawning;
mod startle;
mod streaming;
mod swim;
mod tanks;
#[cfg(feature = "cli")]
mod terrain_declared;
#[cfg(feature = "cli")]
mod terrain_files;
#[cfg(feature = "cli")]
mod terrain_kinds;
mod water;
