//! A glTF file as a fish's model: its triangles, with their normals, base colours and textures.

use std::collections::hash_map::{Entry, HashMap};
use std::path::Path;
use std::sync::Arc;

use glam::{Affine2, Mat3, Mat4, Vec2, Vec3, Vec4};
use gltf::accessor::{DataType, Dimensions};
use gltf::material::AlphaMode;
use gltf::{Primitive, Semantic};

use super::gltf::{File, add_primitive, check_accessor};
use super::parts::{NO_TRIANGLES, Parts, extension_of};
use crate::formats::file::{Fault, read_file};
use crate::render::Model;
use crate::render::model::{Part, Picture};
use crate::{Mesh, Result, limits};

/// Each part is a draw of its own.
const MOST_PARTS: usize = 256;
const MOST_PIXELS: u64 = 1 << 27;
const SHARES: &[DataType] = &[DataType::U8, DataType::U16, DataType::F32];

impl Model {
    /// Reads a glTF file (`.glb`, `.gltf`), with its base colours and its PNG or JPEG textures; a rig is ignored. Of a
    /// Wavefront file (`.obj`) it takes only the shape.
    ///
    /// # Errors
    /// [`Error::File`](crate::Error::File), which names the cause.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if !matches!(extension_of(path).as_str(), "glb" | "gltf") {
            return Mesh::read(path).and_then(|mesh| Self::new(mesh.vertices(), mesh.triangles()));
        }
        read_parts(&read_file(path, limits::MESH_FILE_BYTES)?, path)
            .map(Self::of_parts)
            .map_err(|fault| fault.in_file(path))
    }
}

/// Most extensions of materials only add to the base colour.
fn can_do(extension: &str) -> bool {
    (extension.contains("_materials_") && !extension.ends_with("SpecularGlossiness"))
        || extension.contains("_lights_")
        || extension == "KHR_texture_transform"
}

fn read_parts(bytes: &[u8], path: &Path) -> Result<Vec<Part>, Fault> {
    let file = File::open(bytes, path, can_do)?;
    let (mut parts, mut pictures, mut pixels_left) = (Vec::<Part>::new(), HashMap::new(), MOST_PIXELS);
    for (primitive, transform) in file.primitives()? {
        let mut shape = Parts::default();
        add_primitive(&mut shape, &primitive, transform, &file)?;
        if shape.triangles.is_empty() {
            continue;
        }
        let mut part = Part::new(&shape.vertices, &shape.triangles).map_err(Fault::new)?;
        add_attributes(&mut part, &primitive, transform, &file)?;
        let material = primitive.material();
        part.cutoff =
            if material.alpha_mode() == AlphaMode::Opaque { 0.0 } else { material.alpha_cutoff().unwrap_or(0.5) };
        if let Some(texture) = material.pbr_metallic_roughness().base_color_texture().map(|info| info.texture()) {
            part.repeats = texture.sampler().wrap_s() != gltf::texture::WrappingMode::ClampToEdge;
            part.picture = Some(Arc::clone(match pictures.entry(texture.source().index()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(Arc::new(picture(&file, &texture.source(), &mut pixels_left)?)),
            }));
        }
        parts.push(part);
        let total = |count: fn(&Part) -> usize| parts.iter().map(count).sum::<usize>() as u64;
        Mesh::check_size(total(|part| part.vertices.len()), total(|part| part.triangles.len())).map_err(Fault::new)?;
        if parts.len() > MOST_PARTS {
            return Err(Fault::new(format!("it has more than {MOST_PARTS} parts: join those that share a material")));
        }
    }
    if parts.is_empty() { Err(Fault::new(NO_TRIANGLES)) } else { Ok(parts) }
}

fn add_attributes(part: &mut Part, primitive: &Primitive<'_>, transform: Mat4, file: &File<'_>) -> Result<(), Fault> {
    let material = primitive.material().pbr_metallic_roughness();
    let texture = material.base_color_texture();
    let placing = texture.as_ref().and_then(|texture| texture.texture_transform());
    let set = placing
        .as_ref()
        .and_then(|placing| placing.tex_coord())
        .or(texture.as_ref().map(|texture| texture.tex_coord()));
    let set = set.unwrap_or(0);
    for (semantic, accessor) in primitive.attributes() {
        match semantic {
            Semantic::Normals => check_accessor(&accessor, Dimensions::Vec3, &[DataType::F32])?,
            Semantic::TexCoords(used) if used == set => check_accessor(&accessor, Dimensions::Vec2, SHARES)?,
            Semantic::Colors(0) if accessor.dimensions() == Dimensions::Vec3 => {
                check_accessor(&accessor, Dimensions::Vec3, SHARES)?
            }
            Semantic::Colors(0) => check_accessor(&accessor, Dimensions::Vec4, SHARES)?,
            _ => {}
        }
    }

    let reader = primitive.reader(|buffer| file.buffer(&buffer));
    let turn = Mat3::from_mat4(transform).inverse().transpose();
    for (vertex, normal) in part.vertices.iter_mut().zip(reader.read_normals().into_iter().flatten()) {
        vertex.normal = (turn * Vec3::from(normal)).normalize_or_zero().to_array();
    }
    let placing = placing.map_or(Affine2::IDENTITY, |placing| {
        Affine2::from_scale_angle_translation(placing.scale().into(), -placing.rotation(), placing.offset().into())
    });
    for (vertex, uv) in
        part.vertices.iter_mut().zip(reader.read_tex_coords(set).into_iter().flat_map(|uvs| uvs.into_f32()))
    {
        vertex.uv = placing.transform_point2(Vec2::from(uv)).to_array();
    }
    let colors = reader.read_colors(0).into_iter().flat_map(|colors| colors.into_rgba_f32());
    for (vertex, color) in part.vertices.iter_mut().zip(colors.chain(std::iter::repeat([1.0; 4]))) {
        vertex.color = (Vec4::from(color) * Vec4::from(material.base_color_factor())).to_array();
    }
    Ok(())
}

fn picture(file: &File<'_>, image: &gltf::Image<'_>, pixels_left: &mut u64) -> Result<Picture, Fault> {
    let fault = |cause: &dyn std::fmt::Display| Fault::new(format!("its image {}: {cause}", image.index()));
    let bytes = file.image(image.index()).map_err(|cause| fault(&cause))?;
    let reader =
        || image::ImageReader::new(std::io::Cursor::new(&bytes)).with_guessed_format().map_err(|cause| fault(&cause));
    let unreadable = |cause| fault(&format_args!("it is not a whole PNG or JPEG: {cause}"));
    let size: [u32; 2] = reader()?.into_dimensions().map_err(unreadable)?.into();
    let fits = size.iter().all(|side| (1..=limits::TEXTURE_SIDE).contains(side));
    *pixels_left =
        pixels_left.checked_sub(u64::from(size[0]) * u64::from(size[1])).filter(|_| fits).ok_or_else(|| {
            fault(&format_args!(
                "it is {size:?} pixels: use at most {} a side, and {MOST_PIXELS} in all",
                limits::TEXTURE_SIDE
            ))
        })?;
    let pixels = reader()?.decode().map_err(unreadable)?.into_rgba8();
    Ok(Picture { size: pixels.dimensions().into(), pixels: pixels.as_chunks().0.to_vec() })
}
