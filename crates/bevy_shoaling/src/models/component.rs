//! What a user says of a school's model.

use bevy::prelude::*;

use super::file::ModelFile;

/// Beside a [`School`](crate::School): has Bevy draw its fish as this model, in place of the plugin's own.
///
/// They get Bevy's lights, shadows, fog and tone mapping, and are in its prepasses. The model is centred and fitted to
/// the body length. It plays its file's clip or, with none, swims with a wave. Each camera and each shadow map draws
/// only the fish that it sees, and those under 20 of its pixels long with a simpler mesh. There may be as many
/// different models as there are [looks](crate::Species::LOOKS) that no other school has.
#[derive(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FishModel {
    /// A list of triangles. It must be kept in the main world, as it is by default.
    pub mesh: Handle<Mesh>,
    /// For cut-out fins, give it [`AlphaMode::Mask`] and no culling. With a `file`, it takes the place of that file's
    /// materials, unless it is the default handle.
    pub material: Handle<StandardMaterial>,
    /// Which way the mesh's nose points; +Z by default. Its back is toward +Y or, if the nose is along that axis, +Z.
    pub nose: Dir3,
    /// Each fish's colour is multiplied by one of its own, from between these two.
    pub tints: [Color; 2],
    /// A whole file, in place of `mesh`.
    pub file: Option<Handle<ModelFile>>,
    /// The file's clip to play, or "" for none. By default it is one with "swim" in its name, or the only one.
    pub clip: Option<String>,
    /// More meshes, in the same space as `mesh`, each with its own material: fins, or eyes. Not for use with a `file`.
    pub parts: Vec<FishPart>,
    /// What is drawn in the distance, in place of the simpler meshes that are made for it. These are fitted together to
    /// the body length, and take the model's nose, tints and movement.
    pub distant: Vec<FishPart>,
    is_nose_given: bool,
}

/// One mesh of a [`FishModel`], and its material.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FishPart {
    /// As [`FishModel::mesh`].
    pub mesh: Handle<Mesh>,
    /// As [`FishModel::material`].
    pub material: Handle<StandardMaterial>,
}

impl FishModel {
    /// A model with its nose toward +Z, and no tint.
    pub fn new(mesh: Handle<Mesh>, material: Handle<StandardMaterial>) -> Self {
        Self {
            mesh,
            material,
            nose: Dir3::Z,
            tints: [Color::WHITE; 2],
            file: None,
            clip: None,
            parts: Vec::new(),
            distant: Vec::new(),
            is_nose_given: false,
        }
    }

    /// All the parts of a file, with their base colours and textures, playing its clip.
    pub fn from_file(file: Handle<ModelFile>) -> Self {
        Self { file: Some(file), ..Self::new(Handle::default(), Handle::default()) }
    }

    /// Adds to [`parts`](Self::parts).
    #[must_use]
    pub fn with_part(mut self, mesh: Handle<Mesh>, material: Handle<StandardMaterial>) -> Self {
        self.parts.push(FishPart { mesh, material });
        self
    }

    /// Adds to [`distant`](Self::distant).
    #[must_use]
    pub fn with_distant(mut self, mesh: Handle<Mesh>, material: Handle<StandardMaterial>) -> Self {
        self.distant.push(FishPart { mesh, material });
        self
    }

    pub(super) fn meshes(&self) -> impl Iterator<Item = &Handle<Mesh>> {
        self.parts.iter().chain(&self.distant).map(|part| &part.mesh).chain([&self.mesh])
    }

    /// Sets [`clip`](Self::clip).
    #[must_use]
    pub fn with_clip(self, name: impl Into<String>) -> Self {
        Self { clip: Some(name.into()), ..self }
    }

    pub(super) fn given_nose(&self) -> Option<Dir3> {
        (self.is_nose_given || self.nose != Dir3::Z).then_some(self.nose)
    }

    /// Sets [`nose`](Self::nose).
    #[must_use]
    pub fn with_nose(self, nose: Dir3) -> Self {
        Self { nose, is_nose_given: true, ..self }
    }

    /// Sets [`tints`](Self::tints).
    #[must_use]
    pub fn with_tints(self, first: impl Into<Color>, second: impl Into<Color>) -> Self {
        Self { tints: [first.into(), second.into()], ..self }
    }
}
