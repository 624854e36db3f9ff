//! A material's base colour, texture and opacity.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec4};

use super::file::File;
use super::schema::{Material, Sampler, Texture, item};
use crate::render::{Opacity, Paint, Picture};
use crate::{limits, wgpu};

const MOST_PIXELS: u64 = 1 << 27;
/// How much of what is behind it shows through clear glass, such as the lens of an eye.
const CLEAREST: f32 = 0.85;

const NEAREST: u32 = 9728;
const LINEAR: u32 = 9729;
const NEAREST_MIPMAP_NEAREST: u32 = 9984;
const LINEAR_MIPMAP_NEAREST: u32 = 9985;
const NEAREST_MIPMAP_LINEAR: u32 = 9986;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

pub struct Surface {
    pub paint: Paint,
    /// What it does to its vertices' colours, and to their places on the texture.
    pub color: Vec4,
    pub placing: Affine2,
}

/// The images that have been decoded.
#[derive(Default)]
pub struct Pictures {
    known: HashMap<usize, Arc<Picture>>,
    pixels: u64,
}

impl Surface {
    pub fn read(file: &File<'_>, material: Option<usize>, pictures: &mut Pictures) -> Result<Self, String> {
        let (root, plain) = (&file.root, Material::default());
        let material = material.map_or(Ok(&plain), |material| item(&root.materials, "material", material))?;
        let mut color = material.base_color().base_color_factor.map_or(Vec4::ONE, Vec4::from);
        let clearness = CLEAREST * material.extensions.transmission.transmission_factor.clamp(0.0, 1.0);
        let opacity = match material.alpha_mode.as_str() {
            "MASK" => Opacity::CutOut(material.alpha_cutoff.unwrap_or(0.5)),
            mode if mode == "BLEND" || clearness > 0.0 => {
                color.w *= 1.0 - clearness;
                Opacity::Blended
            }
            _ => Opacity::Opaque,
        };
        let mut surface = Self { paint: Paint { opacity, ..Paint::plain() }, color, placing: Affine2::IDENTITY };
        let Some(usage) = &material.base_color().base_color_texture else { return Ok(surface) };
        let (texture, placing) = (item(&root.textures, "texture", usage.index)?, &usage.extensions.transform);
        let scale = placing.scale.map_or(Vec2::ONE, Vec2::from);
        surface.placing = Affine2::from_scale_angle_translation(scale, -placing.rotation, placing.offset.into());
        surface.paint.picture = image_of(texture)?.map(|image| pictures.get(file, image)).transpose()?;
        if let Some(sampler) = texture.sampler {
            surface.paint.sampler = descriptor(item(&root.samplers, "sampler", sampler)?);
        }
        Ok(surface)
    }
}

fn image_of(texture: &Texture) -> Result<Option<usize>, String> {
    let webp = texture.extensions.get("EXT_texture_webp").and_then(|webp| webp.source);
    match (texture.source.or(webp), texture.extensions.iter().find(|(_, other)| other.source.is_some())) {
        (None, Some((name, _))) => Err(format!("its textures need {name:.80}: export them as PNG, JPEG or WebP")),
        (image, _) => Ok(image),
    }
}

fn descriptor(sampler: &Sampler) -> wgpu::SamplerDescriptor<'static> {
    let edges = |wrap| match wrap {
        CLAMP_TO_EDGE => wgpu::AddressMode::ClampToEdge,
        MIRRORED_REPEAT => wgpu::AddressMode::MirrorRepeat,
        _ => wgpu::AddressMode::Repeat,
    };
    let filter = |code| match code {
        NEAREST | NEAREST_MIPMAP_NEAREST | NEAREST_MIPMAP_LINEAR => wgpu::FilterMode::Nearest,
        _ => wgpu::FilterMode::Linear,
    };
    let plain = Paint::plain().sampler;
    wgpu::SamplerDescriptor {
        address_mode_u: edges(sampler.wrap_s),
        address_mode_v: edges(sampler.wrap_t),
        mag_filter: filter(sampler.mag_filter),
        min_filter: filter(sampler.min_filter),
        mipmap_filter: match sampler.min_filter {
            NEAREST | LINEAR | NEAREST_MIPMAP_NEAREST | LINEAR_MIPMAP_NEAREST => wgpu::MipmapFilterMode::Nearest,
            _ => wgpu::MipmapFilterMode::Linear,
        },
        // Above zero, so that the filter for shrinking is still chosen, and too little to reach the first mipmap.
        lod_max_clamp: if matches!(sampler.min_filter, NEAREST | LINEAR) { 0.25 } else { plain.lod_max_clamp },
        ..plain
    }
}

impl Pictures {
    fn get(&mut self, file: &File<'_>, index: usize) -> Result<Arc<Picture>, String> {
        if let Some(known) = self.known.get(&index) {
            return Ok(known.clone());
        }
        let picture = self.decode(file, index).map_err(|cause| format!("its image {index}: {cause}"))?;
        Ok(self.known.entry(index).or_insert(Arc::new(picture)).clone())
    }

    fn decode(&mut self, file: &File<'_>, index: usize) -> Result<Picture, String> {
        let image = item(&file.root.images, "image", index)?;
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => file.fetch(uri)?,
            (None, view) => file.view(view.ok_or("it has no bytes")?)?,
        };
        let reader = || image::ImageReader::new(std::io::Cursor::new(&*bytes)).with_guessed_format();
        let unreadable = |cause: image::ImageError| format!("it is not a whole PNG, JPEG or WebP: {cause}");
        let size = reader().map_err(Into::into).and_then(image::ImageReader::into_dimensions).map_err(unreadable)?;
        let (size, side): ([u32; 2], _) = (size.into(), limits::TEXTURE_SIDE);
        self.pixels = self.pixels.saturating_add(u64::from(size[0]) * u64::from(size[1]));
        if self.pixels > MOST_PIXELS || size.iter().any(|length| !(1..=side).contains(length)) {
            return Err(format!("it is {size:?} pixels: use at most {side} a side, and {MOST_PIXELS} in all"));
        }
        let pixels =
            reader().map_err(Into::into).and_then(image::ImageReader::decode).map_err(unreadable)?.into_rgba8();
        Ok(Picture { size: pixels.dimensions().into(), rgba: pixels.into_raw() })
    }
}
