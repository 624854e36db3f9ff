//! A model as Bevy's meshes, materials and images.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageSampler, ToExtents};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension};
use shoaling::render::{BakedClip, Model, ModelVertex, Opacity, Paint};

use super::component::FishModel;
use super::copies::{Copies, fitted};

pub struct Stores<'a> {
    pub meshes: &'a mut Assets<Mesh>,
    pub materials: &'a mut Assets<StandardMaterial>,
    pub images: &'a mut Assets<Image>,
}

pub struct Shape {
    pub parts: Vec<Part>,
    pub clip: Handle<Image>,
    pub clip_seconds: Option<f32>,
}

pub struct Part {
    pub copies: Copies,
    pub material: Handle<StandardMaterial>,
    /// Where its vertices begin in the clip.
    pub first_vertex: u32,
}

impl Shape {
    /// `None` until its mesh has loaded.
    pub fn of_mesh(wanted: &FishModel, stores: Stores<'_>) -> Option<Result<Self>> {
        let copies = fitted(stores.meshes.get(&wanted.mesh)?, wanted).and_then(|mesh| Copies::of(&mesh, stores.meshes));
        Some(copies.map(|copies| Self {
            parts: vec![Part { copies, material: wanted.material.clone(), first_vertex: 0 }],
            clip: stores.images.add(clip_image(BakedClip::default())),
            clip_seconds: None,
        }))
    }

    pub fn of_file(model: &Model, wanted: &FishModel, stores: Stores<'_>) -> Result<Self> {
        let nose = wanted.given_nose().map(|nose| nose.to_array());
        let model = nose.into_iter().try_fold(model.clone(), Model::with_nose)?;
        let model = wanted.clip.as_deref().into_iter().try_fold(model, Model::with_clip)?;
        model.warnings().iter().for_each(|doubt| warn!("a fish model: {doubt}"));
        let (baked, mut images, mut parts) = (model.bake()?, HashMap::new(), Vec::new());
        for part in &baked.parts {
            let corners = part.near.as_flattened();
            let Some((&first, &last)) = corners.iter().min().zip(corners.iter().max()) else { continue };
            let mesh = mesh_of(&baked.vertices[first as usize..=last as usize])
                .with_inserted_indices(Indices::U32(corners.iter().map(|corner| corner - first).collect()));
            let own = || stores.materials.add(material_of(&part.paint, &mut images, stores.images));
            let material =
                Some(wanted.material.clone()).filter(|given| *given != Handle::default()).unwrap_or_else(own);
            parts.push(Part { copies: Copies::of(&mesh, stores.meshes)?, material, first_vertex: first });
        }
        Ok(Self { parts, clip_seconds: baked.clip.seconds, clip: stores.images.add(clip_image(baked.clip)) })
    }
}

fn mesh_of(vertices: &[ModelVertex]) -> Mesh {
    let all = || vertices.iter();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, Vec::from_iter(all().map(|vertex| vertex.position)))
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, Vec::from_iter(all().map(|vertex| vertex.normal)))
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, Vec::from_iter(all().map(|vertex| vertex.uv)))
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, Vec::from_iter(all().map(|vertex| vertex.color)))
}

/// `known` has the images so far, by their pictures' addresses and their samplers.
fn material_of(
    paint: &Paint,
    known: &mut HashMap<(usize, String), Handle<Image>>,
    images: &mut Assets<Image>,
) -> StandardMaterial {
    let base_color_texture = paint.picture.as_ref().map(|picture| {
        let make = || {
            let size = UVec2::from(picture.size).to_extents();
            let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::RENDER_WORLD);
            let image = Image::new(size, TextureDimension::D2, picture.rgba.clone(), format, usage);
            images.add(Image { sampler: ImageSampler::Descriptor(paint.sampler.clone().into()), ..image })
        };
        known.entry((Arc::as_ptr(picture).addr(), format!("{:?}", paint.sampler))).or_insert_with(make).clone()
    });
    let alpha_mode = match paint.opacity {
        Opacity::Opaque => AlphaMode::Opaque,
        Opacity::CutOut(cutoff) => AlphaMode::Mask(cutoff),
        Opacity::Blended => AlphaMode::Blend,
    };
    StandardMaterial { base_color_texture, alpha_mode, double_sided: true, cull_mode: None, ..default() }
}

fn clip_image(clip: BakedClip) -> Image {
    let image =
        Image::new(clip.size, TextureDimension::D2, clip.bytes, BakedClip::FORMAT, RenderAssetUsages::RENDER_WORLD);
    let layers = TextureViewDescriptor { dimension: Some(TextureViewDimension::D2Array), ..default() };
    Image { texture_view_descriptor: Some(layers), ..image }
}
