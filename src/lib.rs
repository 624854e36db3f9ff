//! Schools of fish, simulated on the GPU with wgpu.
//!
//! A [`Simulation`] lives on your device and records its work in your command encoder. Add [`School`]s, give it a
//! [`Heightfield`] and [`Threat`]s, and call [`Simulation::step`]. [`Instances`] turns the fish into something to draw,
//! and questions such as [`Simulation::read_fish`] come back later as a [`Pending`] answer.
//!
//! Units are metres and seconds. Axes are right-handed, with Y up.
//!
//! ```
//! use shoaling::{Headless, School, Simulation, Species};
//!
//! let gpu = Headless::new()?;
//! let mut simulation = Simulation::new(gpu.device(), 60.0)?;
//! simulation.set_floor(-12.0)?;
//! simulation.spawn(School::new(Species::shoal(), 500, [0.0, 0.0], 15.0))?;
//!
//! gpu.step(&mut simulation, 60)?;
//! assert!(gpu.read_fish(&mut simulation)?.iter().all(|fish| fish.position.y < 0.0));
//! # Ok::<(), shoaling::Error>(())
//! ```
//!
//! | feature | adds |
//! |---|---|
//! | `wgpu-29`, `wgpu-30`, `wgpu-31` (default) | The major of [`wgpu`]. One that is asked for beats the default |
//! | `headless` (default) | `Headless`, with wgpu's native back ends |
//! | `render` | `render`: procedural fish or your models, drawn into your pass |
//! | `terrain`, `png`, `geotiff` | `TerrainFile`: ESRI ASCII grids and RAW; PNG; GeoTIFF |
//! | `mesh` | `Mesh::read`: glTF and OBJ files, and `[[solid]]` in scenes. With `render`, `Model::read` and clips |
//! | `scene` | `Scene`, `SceneTable`: scene files, and their tables alone |
//! | `usd` | `UsdStage`: a scene and its fish, as a USD file |
//! | `cli` | The `shoaling` binary |

// Each layer uses only those above it, and no files use each other in a circle. `tests/layers.rs` checks both.
mod compat;
mod error;
mod id;
pub mod limits;
mod random;

mod world;

mod collision;
mod shaders;

mod gpu;
mod route;
mod spawn;

mod roster;

mod step;

mod questions;

mod simulation;

#[cfg(feature = "headless")]
mod headless;
mod instances;

#[cfg(feature = "render")]
pub mod render;

mod formats;

#[cfg(test)]
mod tests;

pub use compat::wgpu;
pub use error::{Error, Result};
#[cfg(feature = "mesh")]
pub use formats::mesh::MeshFile;
#[cfg(feature = "scene")]
pub use formats::scene::{Scene, SceneCamera, single::SceneTable};
#[cfg(feature = "terrain")]
pub use formats::terrain::{TerrainFile, TerrainOptions};
#[cfg(feature = "usd")]
pub use formats::usd::UsdStage;
pub use glam;
#[cfg(feature = "headless")]
pub use headless::Headless;
pub use id::SchoolId;
pub use instances::poses::Pose;
pub use instances::{Batch, Detail, FishInstance, Instances, View};
pub use questions::answers::{Census, Fish, Found, Hit, SchoolSummary};
pub use questions::events::{Event, EventKind, Events};
pub use questions::pending::Pending;
pub use simulation::Simulation;
pub use simulation::pipelines::Pipelines;
pub use simulation::snapshot::Snapshot;
pub use world::arrival::Arrival;
pub use world::capsule::{Obstacle, Threat};
pub use world::clock::Clock;
pub use world::flow::Flow;
pub use world::heightfield::Heightfield;
pub use world::mesh::Mesh;
pub use world::path::Path;
pub use world::point::Point;
pub use world::query::Query;
pub use world::school::School;
pub use world::solid::Solid;
pub use world::species::{Parameter, Species};
pub use world::state::FishState;
pub use world::viewpoint::Viewpoint;

#[cfg(all(doctest, feature = "headless", feature = "render", feature = "mesh"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/embedding.md")]
#[doc = include_str!("../docs/recipes.md")]
struct Manual;

#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../docs/film.md")]
struct Film;
