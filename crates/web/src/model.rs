//! A page's triangles, fitted and baked as the library's own models are.

use shoaling::render::{BakedModel, Model};
use wasm_bindgen::prelude::*;

use crate::refusal::{Result, array, items};

#[wasm_bindgen]
pub struct Baked(BakedModel);

#[wasm_bindgen]
impl Baked {
    /// `frames` holds all the positions again, at even times over `seconds`. It is empty for a model with no clip.
    #[wasm_bindgen(constructor)]
    pub fn new(
        positions: &[f32],
        normals: &[f32],
        uvs: &[f32],
        indices: &[u32],
        nose: &[f32],
        frames: &[f32],
        seconds: f32,
    ) -> Result<Baked> {
        let positions = items::<_, 3>("positions", positions)?;
        let mut model = Model::new(positions, items("indices", indices)?)?
            .with_normals(items::<_, 3>("normals", normals)?)?
            // The picture is the page's, but the distant model must keep its seams.
            .with_texture(items::<_, 2>("uvs", uvs)?, [1, 1], &[255; 4])?
            .with_nose(array::<_, 3>("nose", nose)?)?;
        if !frames.is_empty() {
            let frames = Vec::from_iter(items::<_, 3>("frames", frames)?.chunks(positions.len()));
            model = model.with_frames(seconds, &frames)?;
        }
        Ok(Self(model.bake()?))
    }

    pub fn positions(&self) -> Vec<f32> {
        self.0.vertices.iter().flat_map(|vertex| vertex.position).collect()
    }

    pub fn normals(&self) -> Vec<f32> {
        self.0.vertices.iter().flat_map(|vertex| vertex.normal).collect()
    }

    pub fn indices(&self, far: bool) -> Vec<u32> {
        self.0.parts.iter().flat_map(|part| if far { &part.far } else { &part.near }).flatten().copied().collect()
    }

    pub fn radius(&self) -> f32 {
        self.0.radius
    }

    /// Width, height and layers.
    pub fn clip_size(&self) -> Vec<u32> {
        let size = self.0.clip.size;
        vec![size.width, size.height, size.depth_or_array_layers]
    }

    pub fn clip_texels(&self) -> Vec<u32> {
        self.0.clip.bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
    }
}
