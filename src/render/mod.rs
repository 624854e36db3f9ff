//! Ready-made drawing: fish, procedural or from your models, and a seabed to show them over.
//!
//! Both draw into your render pass, in the formats that you name with a [`Target`]. They use the simulation only
//! through its public API, so their source is also an example of drawing with [`Instances`](crate::Instances).

mod backdrop;
mod baked;
pub(crate) mod clip;
mod distant;
mod fish;
mod lighting;
mod look;
mod mesh;
mod model;
mod painter;
mod parts;
mod picture;
#[cfg(feature = "usd")]
pub(crate) mod posing;
#[cfg(feature = "usd")]
mod sculpt;
mod solids;
mod target;

pub use self::backdrop::Backdrop;
pub use self::baked::{BakedClip, BakedModel};
pub use self::fish::FishRenderer;
pub use self::lighting::Lighting;
pub use self::look::Look;
pub use self::model::Model;
pub use self::parts::{ModelPart, ModelVertex, Opacity, Paint};
pub use self::picture::Picture;
pub use self::target::Target;

#[cfg(test)]
pub(crate) const TWINS: [crate::tests::shaders::Twin; 3] =
    [painter::Coat::TWIN, lighting::Scenery::TWIN, look::uniform::Look::TWIN];
