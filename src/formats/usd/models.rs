//! A look's model: what its postures share, its materials, and a prototype for each posture.

use std::borrow::Cow;
use std::io::{self, Write};

use glam::{Vec3, Vec4};

use super::materials::{BINDS, Material, bind};
use super::repertoire::Repertoire;
use super::text::{Number, Quoted, array, faces, points, tuple};
use crate::Scene;
use crate::render::{BakedModel, Look, ModelPart, ModelVertex};

pub struct Figure<'a> {
    index: u32,
    look: Look,
    model: Cow<'a, BakedModel>,
    file: Option<Cow<'a, str>>,
    /// Those after these are only for the distance.
    vertices: usize,
    pub repertoire: Repertoire,
}

impl<'a> Figure<'a> {
    pub fn new(scene: &'a Scene, index: u32) -> Self {
        let (look, own) = scene.dress_of(index);
        let model = own.map_or_else(|| Cow::Owned(look.sculpt()), |(model, _)| Cow::Borrowed(model));
        let last = model.parts.iter().flat_map(|part| part.near.as_flattened()).max();
        let vertices = last.map_or(0, |last| *last as usize + 1);
        let clip_frames = model.clip.seconds.map(|_| model.clip.size.depth_or_array_layers as usize);
        let file = own.and_then(|(_, path)| path.file_name()).map(|name| name.to_string_lossy());
        Self { index, repertoire: Repertoire::new(vertices, clip_frames, look.sway), look, model, file, vertices }
    }

    pub fn parts(&self) -> impl Iterator<Item = &ModelPart> + Clone {
        self.model.parts.iter().filter(|part| !part.near.is_empty())
    }

    /// How far it reaches from its middle in any posture, in body lengths.
    pub fn radius(&self) -> f32 {
        self.model.radius
    }

    /// Every fish has the tint that is half-way between the model's two.
    fn color(&self, vertex: &ModelVertex) -> Vec4 {
        let [first, second] = self.model.tints.map(Vec3::from);
        Vec4::from(vertex.color) * first.midpoint(second).extend(1.0)
    }

    pub fn write_class(&self, out: &mut dyn Write) -> io::Result<()> {
        let (index, vertices) = (self.index, &self.model.vertices[..self.vertices]);
        writeln!(out, "class Mesh \"Look_{index}\" ({BINDS}) {{")?;
        faces(out, self.parts().flat_map(|part| part.near.iter().copied()))?;
        let colors = vertices.iter().map(|vertex| tuple(self.color(vertex).truncate()));
        array(out, "color3f[] primvars:displayColor", true, colors)?;
        if self.parts().any(|part| part.paint.picture.is_some()) {
            // USD counts a picture's rows from the bottom.
            let places = vertices.iter().map(|vertex| tuple([vertex.uv[0], 1.0 - vertex.uv[1]]));
            array(out, "texCoord2f[] primvars:st", true, places)?;
        }
        bind(out, &format!("Look_{index}_0"))?;
        if self.parts().count() > 1 {
            writeln!(out, "  uniform token subsetFamily:materialBind:familyType = \"partition\"")?;
            let mut first = 0;
            for (number, part) in self.parts().enumerate() {
                writeln!(out, "def GeomSubset \"Part_{number}\" ({BINDS}) {{")?;
                writeln!(out, "  uniform token elementType = \"face\"\n  uniform token familyName = \"materialBind\"")?;
                array(out, "int[] indices", false, first..first + part.near.len())?;
                bind(out, &format!("Look_{index}_{number}"))?;
                writeln!(out, "}}")?;
                first += part.near.len();
            }
        }
        writeln!(out, "}}")
    }

    pub fn write_materials(&self, out: &mut dyn Write) -> io::Result<()> {
        for (number, part) in self.parts().enumerate() {
            let corners = part.near.as_flattened();
            let colors = || corners.iter().map(|corner| self.color(&self.model.vertices[*corner as usize]));
            let color = (colors().map(|color| color.as_dvec4()).sum::<glam::DVec4>() / corners.len() as f64).as_vec4();
            let is_on_vertices = colors().any(|own| !own.abs_diff_eq(color, 1e-3));
            // A painted skin has its own highlights.
            let shine = self.look.shine * if self.file.is_some() { 0.5 } else { 1.0 };
            let material = Material { color, is_on_vertices, shine, paint: &part.paint };
            material.write(out, &format!("Look_{}_{number}", self.index))?;
        }
        Ok(())
    }

    /// Their names sort in the order of their indices.
    pub fn prototypes(&self) -> impl Iterator<Item = String> {
        (0..self.repertoire.count()).map(|number| format!("Pose_{number:03}"))
    }

    pub fn write_prototypes(&self, out: &mut dyn Write) -> io::Result<()> {
        let source = self.file.as_ref().map(|file| format!(" (customData = {{ string file = {} }})", Quoted(file)));
        writeln!(out, "def Scope \"Poses\"{} {{", source.unwrap_or_default())?;
        for (number, name) in self.prototypes().enumerate() {
            let posture = self.repertoire.posture(number);
            let posed = Vec::from_iter((0..self.vertices).map(|vertex| self.model.posed(vertex, posture)));
            writeln!(out, "def Mesh \"{name}\" (inherits = </Look_{}>) {{", self.index)?;
            for (name, value) in [("tailPhase", posture.tail_phase), ("swing", posture.swing), ("bend", posture.bend)] {
                writeln!(out, "  custom float shoaling:{name} = {}", Number(value.into()))?;
            }
            points(out, posed.iter().map(|[point, _]| point.as_dvec3()))?;
            // A model without normals is drawn with flat faces, here as by the library.
            if self.parts().flat_map(|part| part.near.as_flattened()).all(|at| posed[*at as usize][1] != Vec3::ZERO) {
                let coarse = |normal: Vec3| (normal.as_dvec3() * 1e3).round() / 1e3;
                array(out, "normal3f[] normals", true, posed.iter().map(|[_, normal]| tuple(coarse(*normal))))?;
            }
            writeln!(out, "}}")?;
        }
        writeln!(out, "}}")
    }
}
