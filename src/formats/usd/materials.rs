//! Preview surfaces, and the files of their textures.

use std::io::{self, Write};

use glam::{Vec3, Vec4};

use super::text::{Number, tuple};
use crate::random::mix;
use crate::render::{Opacity, Paint, Picture};
use crate::wgpu::AddressMode;

pub const BINDS: &str = "prepend apiSchemas = [\"MaterialBindingAPI\"]";

pub struct Material<'a> {
    /// Linear RGB and alpha. A picture multiplies it.
    pub color: Vec4,
    /// Whether the mesh's own colours take the place of that, where there is no picture.
    pub is_on_vertices: bool,
    /// From 0 for matt to 1 for silver.
    pub shine: f32,
    pub paint: &'a Paint,
}

pub fn bind(out: &mut dyn Write, name: &str) -> io::Result<()> {
    writeln!(out, "  rel material:binding = </World/Materials/{name}>")
}

/// From the stage's folder. It is named for its pixels, so that stages can share the folder, and so that no name of
/// the user's has to pass for a path in USD.
pub fn file_of(picture: &Picture) -> String {
    let pixels = picture.rgba.as_chunks().0.iter().map(|pixel| u32::from_le_bytes(*pixel));
    let hash = picture.size.into_iter().chain(pixels).fold(0, |hash, word| mix(hash ^ u64::from(word)));
    format!("textures/fish-{hash:016x}.png")
}

pub fn encode(picture: &Picture) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.size[0], picture.size[1]);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&picture.rgba)?;
    writer.finish()?;
    Ok(bytes)
}

impl Material<'_> {
    pub fn write(&self, out: &mut dyn Write, name: &str) -> io::Result<()> {
        let (own, has_picture) = (format!("/World/Materials/{name}"), self.paint.picture.is_some());
        writeln!(out, "def Material \"{name}\" {{\n  token outputs:surface.connect = <{own}/Surface.outputs:surface>")?;
        shader(out, "Surface", "UsdPreviewSurface", "token outputs:surface")?;
        writeln!(out, "    float inputs:roughness = {}", Number((0.7 - 0.4 * self.shine).into()))?;
        writeln!(out, "    float inputs:metallic = {}", Number((0.4 * self.shine).into()))?;
        writeln!(out, "    color3f inputs:diffuseColor = {}", tuple(Vec3::from_slice(self.color.as_ref())))?;
        if has_picture || self.is_on_vertices {
            let source = if has_picture { "Picture.outputs:rgb" } else { "Colors.outputs:result" };
            writeln!(out, "    color3f inputs:diffuseColor.connect = <{own}/{source}>")?;
        }
        if let Opacity::CutOut(cutoff) = self.paint.opacity {
            writeln!(out, "    float inputs:opacityThreshold = {}", Number(cutoff.into()))?;
        }
        match self.paint.opacity {
            Opacity::Opaque => Ok(()),
            _ if has_picture => writeln!(out, "    float inputs:opacity.connect = <{own}/Picture.outputs:a>"),
            _ => writeln!(out, "    float inputs:opacity = {}", Number(self.color.w.into())),
        }?;
        writeln!(out, "  }}")?;

        if let Some(picture) = &self.paint.picture {
            shader(out, "Places", "UsdPrimvarReader_float2", "float2 outputs:result")?;
            writeln!(out, "    string inputs:varname = \"st\"\n  }}")?;
            shader(out, "Picture", "UsdUVTexture", "float3 outputs:rgb\n    float outputs:a")?;
            writeln!(out, "    asset inputs:file = @./{}@", file_of(picture))?;
            writeln!(out, "    token inputs:sourceColorSpace = \"sRGB\"")?;
            writeln!(out, "    token inputs:wrapS = \"{}\"", wrap(self.paint.sampler.address_mode_u))?;
            writeln!(out, "    token inputs:wrapT = \"{}\"", wrap(self.paint.sampler.address_mode_v))?;
            writeln!(out, "    float4 inputs:scale = {}", tuple(self.color))?;
            writeln!(out, "    float2 inputs:st.connect = <{own}/Places.outputs:result>\n  }}")?;
        } else if self.is_on_vertices {
            shader(out, "Colors", "UsdPrimvarReader_float3", "float3 outputs:result")?;
            writeln!(out, "    string inputs:varname = \"displayColor\"\n  }}")?;
        }
        writeln!(out, "}}")
    }
}

/// It is left open for its inputs.
fn shader(out: &mut dyn Write, name: &str, id: &str, outputs: &str) -> io::Result<()> {
    writeln!(out, "  def Shader \"{name}\" {{\n    uniform token info:id = \"{id}\"\n    {outputs}")
}

fn wrap(mode: AddressMode) -> &'static str {
    match mode {
        AddressMode::Repeat => "repeat",
        AddressMode::MirrorRepeat => "mirror",
        _ => "clamp",
    }
}
