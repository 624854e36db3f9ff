//! A model as Bevy's meshes, materials and images.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::image::{ImageSampler, ToExtents};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension};
use shoaling::Detail;
use shoaling::render::{BakedClip, BakedModel, Model, ModelVertex, Opacity, Paint};

use super::component::{FishModel, FishPart};
use super::file::ModelFile;
use super::source::Source;

#[derive(SystemParam)]
pub struct Stores<'w> {
    files: Res<'w, Assets<ModelFile>>,
    meshes: ResMut<'w, Assets<Mesh>>,
    pub materials: ResMut<'w, Assets<StandardMaterial>>,
    images: ResMut<'w, Assets<Image>>,
}

pub struct Shape {
    /// The near ones come first.
    pub pieces: Vec<Piece>,
    pub clip: Handle<Image>,
    pub clip_seconds: Option<f32>,
    /// Of a ball that holds it in every pose, in body lengths.
    pub radius: f32,
    pub tints: [LinearRgba; 2],
}

/// One part at one level of detail: a draw in each pass.
pub struct Piece {
    pub detail: Detail,
    pub mesh: Handle<Mesh>,
    pub material: Handle<StandardMaterial>,
    /// Where its vertices begin in the clip.
    pub first_vertex: u32,
}

impl Shape {
    /// `None` until its meshes and its file have loaded.
    pub fn new(wanted: &FishModel, stores: &mut Stores<'_>) -> Option<Result<Self>> {
        let Stores { files, meshes, materials, images } = stores;
        let load = |field: &str, parts: &[FishPart]| -> Option<Vec<Source>> {
            parts.iter().enumerate().map(|(at, part)| Source::new(format!("{field}[{at}]"), part, meshes)).collect()
        };
        let (mut sources, distant) = (load("parts", &wanted.parts)?, load("distant", &wanted.distant)?);
        let mut file = None;
        if let Some(handle) = &wanted.file {
            file = Some(&files.get(handle)?.0);
        } else {
            let body = FishPart { mesh: wanted.mesh.clone(), material: wanted.material.clone() };
            sources.insert(0, Source::new("mesh".into(), &body, meshes)?);
        }
        let baked = match bake(wanted, file, &sources, &distant) {
            Ok(baked) => baked,
            Err(error) => return Some(Err(error)),
        };
        sources.extend(distant);

        // The sources' parts and vertices are the last of the baked model's. Those before them are the file's.
        let of_file = baked.parts.len() - sources.len();
        let mut start = baked.vertices.len() - sources.iter().map(|source| source.mesh.count_vertices()).sum::<usize>();
        let (mut pictures, mut made) = (HashMap::new(), Vec::new());
        for (index, part) in baked.parts.iter().enumerate() {
            let source = index.checked_sub(of_file).map(|index| &sources[index]);
            let material = match source {
                Some(source) => source.material.clone(),
                None if wanted.material != Handle::default() => wanted.material.clone(),
                None => materials.add(material_of(&part.paint, &mut pictures, images)),
            };
            for (detail, triangles) in [(Detail::Near, &part.near), (Detail::Far, &part.far)] {
                let corners = triangles.as_flattened();
                let Some((&first, &last)) = corners.iter().min().zip(corners.iter().max()) else { continue };
                let mut mesh = mesh_of(&baked.vertices[first as usize..=last as usize])
                    .with_inserted_indices(Indices::U32(corners.iter().map(|corner| corner - first).collect()));
                if let Some(source) = source {
                    source.complete(&mut mesh, first as usize - start..=last as usize - start, wanted.nose);
                }
                made.push((detail, mesh, material.clone(), first));
            }
            start += source.map_or(0, |source| source.mesh.count_vertices());
        }
        made.sort_by_key(|(detail, ..)| *detail != Detail::Near);
        let pieces = Vec::from_iter(made.into_iter().map(|(detail, mesh, material, first_vertex)| Piece {
            detail,
            mesh: meshes.add(mesh),
            material,
            first_vertex,
        }));
        let tints = [0, 1].map(|end| {
            LinearRgba::from_vec4(wanted.tints[end].to_linear().to_vec4() * Vec3::from(baked.tints[end]).extend(1.0))
        });
        let (clip_seconds, radius) = (baked.clip.seconds, baked.radius);
        Some(Ok(Self { pieces, clip: images.add(clip_image(baked.clip)), clip_seconds, radius, tints }))
    }
}

fn bake(wanted: &FishModel, file: Option<&Model>, near: &[Source], distant: &[Source]) -> Result<BakedModel> {
    let model = match (file, Source::join(near)?) {
        (Some(file), None) => wanted.clip.as_deref().into_iter().try_fold(file.clone(), Model::with_clip)?,
        (None, Some(meshes)) => meshes,
        _ => return Err(format!("`parts` is {} long beside a `file`: put them in the file", near.len()).into()),
    };
    let model = wanted.given_nose().map(|nose| nose.to_array()).into_iter().try_fold(model, Model::with_nose)?;
    model.warnings().iter().for_each(|doubt| warn!("a fish model: {doubt}"));
    Ok(Source::join(distant)?.into_iter().fold(model, Model::with_distant).bake()?)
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
