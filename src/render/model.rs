//! A fish of the user's own making.

use std::sync::Arc;

use glam::{Mat3, Vec2, Vec3, Vec4};

use super::lighting::check_colors;
use crate::error::check;
use crate::{Error, Mesh, Result, limits};

/// Triangles, a colour and a texture, for [`FishRenderer::set_model`](super::FishRenderer::set_model).
///
/// It needs no rig, and may be of any size: it is centred, fitted to the body length and made to swim. Triangles are
/// drawn from both sides.
#[derive(Clone)]
pub struct Model {
    pub(crate) parts: Vec<Part>,
    nose: Vec3,
    pub(super) tints: [Vec3; 2],
    pub(super) distant: Option<Box<Model>>,
}

/// Triangles with one texture.
#[derive(Clone)]
pub(crate) struct Part {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    pub picture: Option<Arc<Picture>>,
    pub repeats: bool,
    /// What is less opaque than this is cut out.
    pub cutoff: f32,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub uv: [f32; 2],
    pub color: [f32; 4],
}

/// sRGB and alpha, row by row from the top.
pub(crate) struct Picture {
    pub size: [u32; 2],
    pub pixels: Vec<[u8; 4]>,
}

impl Part {
    /// White, with each normal the mean of the triangles' that share its vertex.
    pub fn new<V: Into<Vec3> + Copy>(vertices: &[V], triangles: &[[u32; 3]]) -> Result<Self> {
        let (positions, triangles) = Mesh::checked(vertices, triangles)?;
        let mut normals = vec![glam::DVec3::ZERO; positions.len()];
        for triangle in &triangles {
            let [a, b, c] = triangle.map(|corner| positions[corner as usize].as_dvec3());
            triangle.iter().for_each(|corner| normals[*corner as usize] += (b - a).cross(c - a));
        }
        let vertices = positions.iter().zip(normals).map(|(position, normal)| Vertex {
            position: position.to_array(),
            normal: normal.normalize_or_zero().as_vec3().to_array(),
            uv: [0.0; 2],
            color: [1.0; 4],
        });
        Ok(Self { vertices: vertices.collect(), triangles, picture: None, repeats: true, cutoff: 0.5 })
    }
}

impl Model {
    /// A white model of these vertices, and of triangles that are three indices each, with its nose toward +Z and its
    /// back toward +Y. Its normals are worked out, unless you give them.
    ///
    /// # Errors
    /// As [`Mesh::new`].
    pub fn new<V: Into<Vec3> + Copy>(vertices: &[V], triangles: &[[u32; 3]]) -> Result<Self> {
        Ok(Self::of_parts(vec![Part::new(vertices, triangles)?]))
    }

    pub(crate) fn of_parts(parts: Vec<Part>) -> Self {
        Self { parts, nose: Vec3::Z, tints: [Vec3::ONE; 2], distant: None }
    }

    /// Gives each vertex its normal.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless there is a finite one for each vertex.
    pub fn with_normals<V: Into<Vec3> + Copy>(self, normals: &[V]) -> Result<Self> {
        self.with_each("normals", normals.iter().map(|&normal| normal.into().to_array()), |vertex| &mut vertex.normal)
    }

    /// Gives each vertex its place on a texture of `[width, height]` pixels. Those are four bytes each, of sRGB and
    /// alpha, row by row from the top. Where it is less than half opaque the model is cut out, as round a fin.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless there is a finite place for each vertex and four bytes for each pixel, or for a side
    /// over [`limits::TEXTURE_SIDE`].
    pub fn with_texture<V: Into<Vec2> + Copy>(self, uvs: &[V], size: [u32; 2], rgba: &[u8]) -> Result<Self> {
        size.into_iter().try_for_each(|side| check("size", side, 1..=limits::TEXTURE_SIDE))?;
        if rgba.len() != (4 * size[0] * size[1]) as usize {
            let fix = format!("give 4 bytes for each of {} × {} pixels", size[0], size[1]);
            return Err(Error::invalid("rgba", format!("{} bytes long", rgba.len()), fix));
        }
        let mut model = self.with_each("uvs", uvs.iter().map(|&uv| uv.into().to_array()), |vertex| &mut vertex.uv)?;
        let picture = Arc::new(Picture { size, pixels: rgba.as_chunks().0.to_vec() });
        model.parts.iter_mut().for_each(|part| (part.picture, part.cutoff) = (Some(picture.clone()), 0.5));
        Ok(model)
    }

    /// Sets the base colour, in linear RGB. A texture multiplies it.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a number below zero or not finite.
    pub fn with_color(mut self, color: impl Into<Vec3>) -> Result<Self> {
        let color = color.into();
        check_colors([("color", color)])?;
        self.vertices_mut().for_each(|vertex| vertex.color = Vec4::from((color, 1.0)).to_array());
        Ok(self)
    }

    /// Multiplies each fish's colour by one of its own, from between these two.
    ///
    /// # Errors
    /// As [`with_color`](Self::with_color).
    pub fn with_tints(self, first: impl Into<Vec3>, second: impl Into<Vec3>) -> Result<Self> {
        let tints = [first.into(), second.into()];
        check_colors(tints.map(|tint| ("tints", tint)))?;
        Ok(Self { tints, ..self })
    }

    /// Says which way its nose points. Its back is then toward +Y or, if the nose is along that axis, toward +Z.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a vector that is zero or not finite.
    pub fn with_nose(self, nose: impl Into<Vec3>) -> Result<Self> {
        let nose = nose.into();
        let no_direction = || Error::invalid("nose", nose, "use a finite vector that is not zero");
        Ok(Self { nose: nose.try_normalize().ok_or_else(no_direction)?, ..self })
    }

    /// Has a simpler model drawn beyond the view's [`detail_distance`](crate::View::detail_distance). It takes this
    /// one's nose and tints.
    #[must_use]
    pub fn with_distant(self, distant: Self) -> Self {
        Self { distant: Some(Box::new(distant)), ..self }
    }

    fn vertices_mut(&mut self) -> impl Iterator<Item = &mut Vertex> {
        self.parts.iter_mut().flat_map(|part| &mut part.vertices)
    }

    fn with_each<const N: usize>(
        mut self,
        field: &str,
        values: impl ExactSizeIterator<Item = [f32; N]>,
        pick: fn(&mut Vertex) -> &mut [f32; N],
    ) -> Result<Self> {
        let count = self.vertices_mut().count();
        if values.len() != count {
            let fix = format!("give one for each of the {count} vertices");
            return Err(Error::invalid(field, format!("{} long", values.len()), fix));
        }
        for (index, (vertex, value)) in self.vertices_mut().zip(values).enumerate() {
            if !value.iter().all(|number| number.is_finite()) {
                return Err(Error::invalid(format!("{field}[{index}]"), format!("{value:?}"), "use finite numbers"));
            }
            *pick(vertex) = value;
        }
        Ok(self)
    }

    /// These parts as an instance needs them: one unit long and centred, with the nose toward +Z.
    pub(crate) fn fit(&self, parts: &[Part]) -> Result<Vec<Part>> {
        let side = if self.nose.y.abs() > 0.99 { Vec3::Z } else { Vec3::Y }.cross(self.nose).normalize();
        let turn = Mat3::from_cols(side, self.nose.cross(side), self.nose).transpose();
        let used =
            parts.iter().flat_map(|part| part.triangles.as_flattened().iter().map(|at| part.vertices[*at as usize]));
        let turned = used.map(|vertex| turn * Vec3::from(vertex.position));
        let (low, high) = turned.fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(point), high.max(point)));
        let size = high - low;
        if !(size.is_finite() && size.z > 1e-3 * size.max_element()) {
            return Err(Error::invalid(
                "nose",
                self.nose,
                "the model has no length that way: say where its nose points",
            ));
        }
        let mut parts = parts.to_vec();
        for vertex in parts.iter_mut().flat_map(|part| &mut part.vertices) {
            vertex.position = ((turn * Vec3::from(vertex.position) - low.midpoint(high)) / size.z).to_array();
            vertex.normal = (turn * Vec3::from(vertex.normal)).normalize_or_zero().to_array();
        }
        Ok(parts)
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Model({} triangles)", self.parts.iter().map(|part| part.triangles.len()).sum::<usize>())
    }
}
