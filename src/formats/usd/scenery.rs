//! What the fish swim among, and are seen by: the ground, the solids, the obstacles and the camera.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::Range;

use glam::{DVec2, DVec3, Quat, UVec2, Vec3, Vec4};

use super::materials::{BINDS, Material, bind};
use super::text::{Number, Quoted, array, faces, list, points, tuple};
use super::timeline::Timeline;
use crate::formats::scene::contents::Contents;
use crate::render::{Opacity, Paint};
use crate::world::heightfield::Floor;
use crate::world::moving::Moves;
use crate::world::solid::meshes_of;
use crate::{Heightfield, SceneCamera};

/// A flat floor reaches so far past the homes and the paths, in metres.
const FLOOR_MARGIN: f64 = 500.0;
/// The film's width: 36 mm, in USD's tenths of a unit.
const APERTURE: f64 = 0.36;

pub struct Scenery<'a> {
    pub scene: Contents<'a>,
    pub timeline: Timeline,
    /// The world position of the stage's root.
    pub origin: DVec3,
}

/// Moves a prim, unless that is by nothing.
pub fn translate(out: &mut dyn Write, by: DVec3) -> io::Result<()> {
    if by == DVec3::ZERO {
        return Ok(());
    }
    writeln!(out, "  double3 xformOp:translate = {}", tuple(by))?;
    operations(out, &["translate"])
}

fn operations(out: &mut dyn Write, names: &[&str]) -> io::Result<()> {
    array(out, "uniform token[] xformOpOrder", false, names.iter().map(|name| format!("\"xformOp:{name}\"")))
}

pub fn write_materials(out: &mut dyn Write) -> io::Result<()> {
    for (name, color, opacity, shine) in [
        ("Sand", Vec4::new(0.5, 0.44, 0.31, 1.0), Opacity::Opaque, 0.0),
        ("Rock", Vec4::new(0.2, 0.19, 0.15, 1.0), Opacity::Opaque, 0.0),
        ("Glass", Vec4::new(0.8, 0.95, 1.0, 0.1), Opacity::Blended, 1.0),
    ] {
        let paint = &Paint { opacity, ..Paint::plain() };
        Material { color, is_on_vertices: false, shine, paint }.write(out, name)?;
    }
    Ok(())
}

impl Scenery<'_> {
    pub fn write_terrain(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "def Mesh \"Terrain\" ({BINDS}) {{")?;
        match self.scene.floor {
            Floor::Field(field) => self.write_field(out, field)?,
            Floor::Flat(height) => {
                let places = self.scene.schools.iter().flat_map(|school| {
                    let path = school.path.iter().flat_map(|path| &path.points).map(|at| DVec2::new(at.x, at.z));
                    path.chain([-1.0, 1.0].map(|side| school.home + side * f64::from(school.home_radius)))
                });
                let [low, high] = [DVec2::min, DVec2::max].map(|pick| places.clone().reduce(pick).unwrap_or_default());
                let (low, high) = (low - FLOOR_MARGIN, high + FLOOR_MARGIN);
                let corners = [[low.x, low.y], [low.x, high.y], [high.x, high.y], [high.x, low.y]];
                points(out, corners.into_iter().map(|[x, z]| DVec3::new(x, (*height).into(), z) - self.origin))?;
                faces(out, [[0, 1, 2, 3]].into_iter())?;
            }
        }
        bind(out, "Sand")?;
        writeln!(out, "}}")
    }

    /// A cell that touches a sample without data has no face.
    fn write_field(&self, out: &mut dyn Write, field: &Heightfield) -> io::Result<()> {
        let [columns, rows] = field.size();
        let sample = |index: u32| UVec2::new(index % columns, index / columns);
        // A scene's field has never slid, so a sample is stored where it stands.
        let height = |index: u32| field.stored(sample(index).x, sample(index).y);
        let point = |index: u32| {
            let place = field.origin() + sample(index).as_dvec2() * field.cell_size();
            DVec3::new(place.x, if height(index).is_nan() { 0.0 } else { height(index).into() }, place.y) - self.origin
        };
        points(out, (0..columns * rows).map(point))?;
        let cells = (0..columns * (rows - 1)).filter(|index| sample(*index).x + 1 < columns);
        let quads = cells.map(|index| [0, columns, columns + 1, 1].map(|offset| index + offset));
        faces(out, quads.filter(|corners| !corners.iter().any(|corner| height(*corner).is_nan())))
    }

    /// Each mesh once, however many solids have it.
    pub fn write_classes(&self, out: &mut dyn Write) -> io::Result<()> {
        for (index, mesh) in meshes_of(self.scene.solids.iter().map(|(solid, ..)| *solid)).into_iter().enumerate() {
            writeln!(out, "class Mesh \"Shape_{index}\" {{")?;
            points(out, mesh.vertices().iter().map(|vertex| vertex.as_dvec3()))?;
            faces(out, mesh.triangles().iter().copied())?;
            // Without these, Blender would shade a hull's edges round.
            let corners = mesh.triangles().iter().map(|face| face.map(|corner| mesh.vertices()[corner as usize]));
            write!(out, "  normal3f[] normals = ")?;
            list(out, corners.map(|[a, b, c]| tuple((b - a).cross(c - a).normalize_or(Vec3::Y))))?;
            writeln!(out, " (interpolation = \"uniform\")")?;
            writeln!(out, "}}")?;
        }
        Ok(())
    }

    pub fn write_solids(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut shapes = HashMap::new();
        for (index, (solid, steps, file)) in (0..).zip(&self.scene.solids) {
            let (count, file) = (shapes.len(), Quoted(file));
            let shape = shapes.entry(solid.mesh.address()).or_insert(count);
            writeln!(out, "def Mesh \"Solid_{index}\" (\n  inherits = </Shape_{shape}>\n  {BINDS}")?;
            writeln!(out, "  customData = {{ string file = {file} }}\n) {{")?;
            let is_still = solid.velocity == Vec3::ZERO && solid.angular_velocity == Vec3::ZERO;
            self.write_motion(out, steps, is_still, |age| {
                let now = solid.after(age);
                (now.position, now.rotation.normalize())
            })?;
            // To five places, a scale from millimetres to kilometres would be lost.
            writeln!(out, "  float3 xformOp:scale = ({},{},{})", solid.scale.x, solid.scale.y, solid.scale.z)?;
            operations(out, &["translate", "orient", "scale"])?;
            let is_tank = self.scene.schools.iter().any(|school| school.inside == Some(index));
            bind(out, if is_tank { "Glass" } else { "Rock" })?;
            writeln!(out, "}}")?;
        }
        for (index, (obstacle, steps)) in self.scene.obstacles.iter().enumerate() {
            let (axis, radius) = ((obstacle.b - obstacle.a).as_vec3(), obstacle.radius);
            let upright = Quat::from_rotation_arc(Vec3::Z, axis.normalize_or(Vec3::Z));
            writeln!(out, "def Capsule \"Obstacle_{index}\" ({BINDS}) {{")?;
            writeln!(out, "  double radius = {radius}\n  double height = {}", axis.length())?;
            let corner = radius + Vec3::Z * axis.length() / 2.0;
            array(out, "float3[] extent", false, [-corner, corner].map(tuple))?;
            let centre = obstacle.a.midpoint(obstacle.b);
            let is_still = obstacle.velocity == Vec3::ZERO;
            self.write_motion(out, steps, is_still, |age| (centre + obstacle.velocity.as_dvec3() * age, upright))?;
            operations(out, &["translate", "orient"])?;
            bind(out, "Rock")?;
            writeln!(out, "}}")?;
        }
        Ok(())
    }

    /// `place` is given the seconds since the first of `steps`.
    fn write_motion(
        &self,
        out: &mut dyn Write,
        steps: &Range<u64>,
        is_still: bool,
        place: impl Fn(f64) -> (DVec3, Quat),
    ) -> io::Result<()> {
        let rate = self.scene.step_rate;
        let (moments, once) = (self.timeline, Timeline { frames: 1, ..self.timeline });
        self.write_place(out, if is_still { once } else { moments }, |seconds| {
            place((seconds - steps.start as f64 / rate).max(0.0))
        })?;
        // A frame between two steps shows what the later one has, as it does of the fish.
        let moments = if *steps == (0..u64::MAX) { once } else { moments };
        let is_there = |seconds: f64| steps.contains(&((seconds * rate - 1e-6).ceil() as u64));
        moments.attribute(out, "token visibility", |at| Quoted(if is_there(at) { "inherited" } else { "invisible" }))
    }

    fn write_place(
        &self,
        out: &mut dyn Write,
        timeline: Timeline,
        place: impl Fn(f64) -> (DVec3, Quat),
    ) -> io::Result<()> {
        timeline.attribute(out, "double3 xformOp:translate", |seconds| tuple(place(seconds).0 - self.origin))?;
        // In full, since a long lens or a long hull magnifies a small turn.
        timeline.attribute(out, "quatf xformOp:orient", |seconds| {
            let [x, y, z, w] = place(seconds).1.to_array();
            format!("({w},{x},{y},{z})")
        })
    }

    pub fn write_camera(&self, out: &mut dyn Write, aspect: f64, at: impl Fn(f64) -> SceneCamera) -> io::Result<()> {
        let height = APERTURE / aspect;
        writeln!(out, "def Camera \"Camera\" {{\n  float2 clippingRange = (0.02,10000)")?;
        writeln!(out, "  float horizontalAperture = {APERTURE}\n  float verticalAperture = {}", height as f32)?;
        let focal_length = |seconds| (height / 2.0 / (at(seconds).fov / 2.0).tan()) as f32;
        self.timeline.attribute(out, "float focalLength", focal_length)?;
        self.timeline
            .attribute(out, "float focusDistance", |seconds| Number(at(seconds).eye.distance(at(seconds).target)))?;
        self.write_place(out, self.timeline, |seconds| (at(seconds).eye, at(seconds).orientation()))?;
        operations(out, &["translate", "orient"])?;
        writeln!(out, "}}")
    }
}
