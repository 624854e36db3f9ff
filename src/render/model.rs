//! A fish of the user's own making.

use std::sync::Arc;

use glam::{Mat3, Vec2, Vec3, Vec4};

use super::clip::{Clip, Frame};
use super::lighting::check_colors;
use super::parts::smooth_normals;
use super::{ModelPart, ModelVertex, Opacity, Paint, Picture};
use crate::error::check;
use crate::{Error, Mesh, Result, limits};

/// Triangles, colours, textures and clips, for [`FishRenderer::set_model`](super::FishRenderer::set_model).
///
/// It may be of any size: it is centred and fitted to the body length. It plays its clip or, with none, swims with a
/// wave. Triangles are drawn from both sides.
#[derive(Clone)]
pub struct Model {
    pub(super) vertices: Vec<ModelVertex>,
    pub(super) parts: Vec<ModelPart>,
    pub(super) clips: Vec<Clip>,
    /// The one that plays, and whether the user has said which.
    pub(super) clip: Option<usize>,
    is_clip_chosen: bool,
    nose: Option<Vec3>,
    pub(super) tints: [Vec3; 2],
    pub(super) distant: Option<Box<Model>>,
}

impl Model {
    /// A white model of these vertices, and of triangles that are three indices each, with its nose toward +Z and its
    /// back toward +Y. Its normals are worked out, unless you give them.
    ///
    /// # Errors
    /// As [`Mesh::new`].
    pub fn new<V: Into<Vec3> + Copy>(vertices: &[V], triangles: &[[u32; 3]]) -> Result<Self> {
        let (positions, triangles) = Mesh::checked(vertices, triangles)?;
        let vertices = positions.iter().zip(smooth_normals(&positions, &triangles)).map(|(position, normal)| {
            ModelVertex { position: position.to_array(), normal: normal.to_array(), uv: [0.0; 2], color: [1.0; 4] }
        });
        Self::of_parts(vertices.collect(), vec![ModelPart::new(triangles, Paint::plain())], Vec::new())
    }

    /// It plays the clip with the shortest name that has "swim" in it, or else its only one.
    pub(crate) fn of_parts(vertices: Vec<ModelVertex>, parts: Vec<ModelPart>, clips: Vec<Clip>) -> Result<Self> {
        let is_finite = |vertex: &ModelVertex| bytemuck::cast::<_, [f32; 12]>(*vertex).iter().all(|x| x.is_finite());
        if let Some(index) = vertices.iter().position(|vertex| !is_finite(vertex)) {
            let vertex = format!("{:?}", vertices[index]);
            return Err(Error::invalid(format_args!("vertices[{index}]"), vertex, "use finite numbers"));
        }
        let swims = (0..clips.len()).filter(|clip| clips[*clip].name.to_lowercase().contains("swim"));
        let clip = swims.min_by_key(|clip| clips[*clip].name.len()).or((clips.len() == 1).then_some(0));
        Ok(Self {
            vertices,
            parts,
            clips,
            clip,
            is_clip_chosen: false,
            nose: None,
            tints: [Vec3::ONE; 2],
            distant: None,
        })
    }

    /// Gives each vertex its normal.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless there is a finite one for each vertex.
    pub fn with_normals<V: Into<Vec3> + Copy>(self, normals: &[V]) -> Result<Self> {
        self.with_each("normals", normals.iter().map(|&normal| normal.into().to_array()), |vertex| &mut vertex.normal)
    }

    /// Gives each vertex its place on a texture that you bind yourself. The distant model keeps to those places.
    ///
    /// # Errors
    /// As [`with_normals`](Self::with_normals).
    pub fn with_uvs<V: Into<Vec2> + Copy>(self, uvs: &[V]) -> Result<Self> {
        self.with_each("uvs", uvs.iter().map(|&uv| uv.into().to_array()), |vertex| &mut vertex.uv)
    }

    /// Gives each vertex its colour, in linear RGB and alpha.
    ///
    /// # Errors
    /// As [`with_normals`](Self::with_normals).
    pub fn with_vertex_colors<V: Into<Vec4> + Copy>(self, colors: &[V]) -> Result<Self> {
        self.with_each("colors", colors.iter().map(|&color| color.into().to_array()), |vertex| &mut vertex.color)
    }

    /// Adds the vertices and the parts of another model after its own, where they stand.
    ///
    /// # Errors
    /// [`Error::Invalid`] if this one has a clip, or the two have over [`limits::TRIANGLES`].
    pub fn with_part(mut self, part: Self) -> Result<Self> {
        if !self.clips.is_empty() {
            return Err(Error::invalid("part", format!("{part:?}"), "add parts before the clip that moves them"));
        }
        let first = self.vertices.len() as u32;
        self.vertices.extend(part.vertices);
        self.parts.extend(part.parts.into_iter().map(|mut part| {
            part.near.as_flattened_mut().iter_mut().for_each(|corner| *corner += first);
            part
        }));
        let triangles = self.parts.iter().map(|part| part.near.len() as u64).sum();
        Mesh::check_size(self.vertices.len() as u64, triangles).map(|()| self)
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
        let mut model = self.with_uvs(uvs)?;
        let picture = Some(Arc::new(Picture { size, rgba: rgba.to_vec() }));
        let paint = Paint { picture, opacity: Opacity::CutOut(0.5), ..Paint::plain() };
        model.parts.iter_mut().for_each(|part| part.paint = paint.clone());
        Ok(model)
    }

    /// Sets the base colour, in linear RGB. A texture multiplies it.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a number below zero or not finite.
    pub fn with_color(mut self, color: impl Into<Vec3>) -> Result<Self> {
        let color = color.into();
        check_colors([("color", color)])?;
        self.vertices.iter_mut().for_each(|vertex| vertex.color = Vec4::from((color, 1.0)).to_array());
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
        Ok(Self { nose: Some(nose.try_normalize().ok_or_else(no_direction)?), ..self })
    }

    /// Chooses the clip of its file that it plays; "" is none. By default it is one with "swim" in its name, or the
    /// only one.
    ///
    /// # Errors
    /// [`Error::Invalid`], with the names that there are.
    pub fn with_clip(self, name: &str) -> Result<Self> {
        let find = |is_it: &dyn Fn(&str) -> bool| self.clips.iter().position(|clip| is_it(&clip.name));
        match find(&|own| own == name).or_else(|| find(&|own| own.eq_ignore_ascii_case(name.trim()))) {
            _ if name.is_empty() => Ok(Self { clip: None, is_clip_chosen: true, ..self }),
            None => Err(Error::invalid("clip", format_args!("{name:.80?}"), format!("use {}", self.choices()))),
            clip => Ok(Self { clip, is_clip_chosen: true, ..self }),
        }
    }

    /// Gives it a clip of your own: each vertex's position at even times over so many seconds, after which the first
    /// frame comes again. Their normals are worked out.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless there are two frames or more, each with a position for each vertex.
    pub fn with_frames<V: Into<Vec3> + Copy>(self, seconds: f32, frames: &[impl AsRef<[V]>]) -> Result<Self> {
        check("seconds", seconds, 1e-3..=1e6)?;
        let count = self.vertices.len();
        if frames.len() < 2 || frames.iter().any(|frame| frame.as_ref().len() != count) {
            let fix = format!("give two or more, each with a position for each of the {count} vertices");
            return Err(Error::invalid("frames", format!("{} long", frames.len()), fix));
        }
        let frames: Vec<Vec<Vec3>> =
            frames.iter().map(|frame| frame.as_ref().iter().map(|&at| at.into()).collect()).collect();
        let triangles = Vec::from_iter(self.parts.iter().flat_map(|part| part.near.iter().copied()));
        let clip = Clip::new("frames".into(), seconds, move |time| {
            let at = time / seconds * frames.len() as f32;
            let [before, after] = [0, 1].map(|next| &frames[(at as usize + next) % frames.len()]);
            let positions = Vec::from_iter(before.iter().zip(after).map(|(from, to)| from.lerp(*to, at.fract())));
            Ok(Frame { normals: smooth_normals(&positions, &triangles), positions })
        });
        Ok(Self { clips: vec![clip], clip: Some(0), ..self })
    }

    /// Has this drawn beyond the view's [`detail_distance`](crate::View::detail_distance), in place of the simpler
    /// model that is made for it. It takes this one's nose, tints and movement.
    #[must_use]
    pub fn with_distant(self, distant: Self) -> Self {
        Self { distant: Some(Box::new(distant)), ..self }
    }

    /// Reasons to think that it will not swim as its maker meant. Show these to the user.
    pub fn warnings(&self) -> Vec<String> {
        let [low, high] = bounds(self.turn(), &self.vertices, &self.parts);
        let (size, nose) = (high - low, self.nose());
        // A ray is wider than it is long, so a nose that is given is doubted only across the body's thinnest way.
        let is_thinnest = 1.5 * size.z < size.x.min(size.y);
        let is_sideways = if self.nose.is_some() { is_thinnest } else { 1.02 * size.z < size.max_element() };
        let longest =
            (self.turn().transpose() * Vec3::AXES[size.max_position()]).abs().map(|x| (100.0 * x).round() / 100.0);
        let sideways = format!(
            "its longest side is along {longest}, and its nose toward {nose}: \
             say which way it faces with `mesh_nose` (or `with_nose`)"
        );
        let unplayed = format!("none of its clips is played: give `mesh_clip` (or `with_clip`) {}", self.choices());
        let is_unplayed = !self.is_clip_chosen && self.clip.is_none() && !self.clips.is_empty();
        [is_sideways.then_some(sideways), is_unplayed.then_some(unplayed)].into_iter().flatten().collect()
    }

    fn choices(&self) -> String {
        let names = self.clips.iter().take(20).map(|clip| format!("{:.40?}, ", clip.name));
        format!("{}{}\"\" for none", String::from_iter(names), if self.clips.is_empty() { "" } else { "or " })
    }

    pub(super) fn nose(&self) -> Vec3 {
        self.nose.unwrap_or(Vec3::Z)
    }

    /// Takes its nose to +Z, and its back to +Y.
    pub(super) fn turn(&self) -> Mat3 {
        let nose = self.nose();
        let side = if nose.y.abs() > 0.99 { Vec3::Z } else { Vec3::Y }.cross(nose).normalize();
        Mat3::from_cols(side, nose.cross(side), nose).transpose()
    }

    fn with_each<const N: usize>(
        mut self,
        field: &str,
        values: impl ExactSizeIterator<Item = [f32; N]>,
        pick: fn(&mut ModelVertex) -> &mut [f32; N],
    ) -> Result<Self> {
        let count = self.vertices.len();
        if values.len() != count {
            let fix = format!("give one for each of the {count} vertices");
            return Err(Error::invalid(field, format!("{} long", values.len()), fix));
        }
        for (index, (vertex, value)) in self.vertices.iter_mut().zip(values).enumerate() {
            if !value.iter().all(|number| number.is_finite()) {
                return Err(Error::invalid(format!("{field}[{index}]"), format!("{value:?}"), "use finite numbers"));
            }
            *pick(vertex) = value;
        }
        Ok(self)
    }
}

/// The corners of the box round these parts, once they are turned.
pub(super) fn bounds(turn: Mat3, vertices: &[ModelVertex], parts: &[ModelPart]) -> [Vec3; 2] {
    let used = parts.iter().flat_map(|part| part.near.as_flattened()).map(|corner| vertices[*corner as usize].position);
    used.map(|point| turn * Vec3::from(point))
        .fold([Vec3::MAX, Vec3::MIN], |[low, high], at| [low.min(at), high.max(at)])
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Model({} triangles)", self.parts.iter().map(|part| part.near.len()).sum::<usize>())
    }
}
