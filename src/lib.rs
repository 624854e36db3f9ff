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
//! | `render` | `render`: procedural fish, drawn into your pass |
//! | `terrain`, `png`, `geotiff` | `TerrainFile`: ESRI ASCII grids and RAW; PNG; GeoTIFF |
//! | `scene` | `Scene`: scene files |
//! | `cli` | The `shoaling` binary |

mod answers;
mod clock;
mod error;
#[cfg(feature = "terrain")]
mod formats;
mod gpu;
#[cfg(feature = "headless")]
mod headless;
mod heightfield;
mod instances;
pub mod limits;
mod pending;
mod placement;
mod point;
mod presets;
mod query;
#[cfg(feature = "render")]
pub mod render;
mod roster;
mod school;
mod simulation;
mod snapshot;
mod species;
mod threat;

pub use answers::{Census, Fish, FishState, Found, SchoolSummary};
pub use clock::Clock;
pub use error::{Error, Result};
#[cfg(feature = "scene")]
pub use formats::scene::Scene;
#[cfg(feature = "terrain")]
pub use formats::terrain::{TerrainFile, TerrainOptions};
pub use glam;
pub use gpu::compat::wgpu;
#[cfg(feature = "headless")]
pub use headless::Headless;
pub use heightfield::Heightfield;
pub use instances::{Batch, Detail, FishInstance, Instances, View};
pub use pending::Pending;
pub use point::Point;
pub use query::Query;
pub use school::{School, SchoolId};
pub use simulation::Simulation;
pub use snapshot::Snapshot;
pub use species::{Parameter, Species};
pub use threat::{Obstacle, Threat};

#[cfg(all(doctest, feature = "headless", feature = "render"))]
#[doc = concat!(include_str!("../README.md"), include_str!("../docs/embedding.md"))]
struct Manual;
