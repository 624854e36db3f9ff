//! Writes a scene and its fish as a USD stage, in text. `docs/film.md` says what is in it.

mod instancer;
mod materials;
mod models;
mod repertoire;
mod scenery;
mod spool;
mod text;
mod timeline;

use std::collections::{BTreeMap, HashMap};
use std::f64::consts::PI;
use std::fs::File;
use std::io::{self, Write};

use glam::DVec3;

use self::instancer::Instancer;
use self::models::Figure;
use self::scenery::Scenery;
use self::spool::Spool;
use self::text::Quoted;
use self::timeline::Timeline;
use crate::error::check;
use crate::world::point::check_point;
use crate::{Error, Pose, Result, Scene, SceneCamera, Simulation};

/// USD's points are `f32`. So what is far from the world's origin is written from the nearest multiple of these metres,
/// which keeps it right to 0.1 mm, and what is near stays in the world's own numbers.
const TILE: f64 = 2048.0;

/// A shot of a scene on its way to a `.usda` file: what `shoaling export` writes.
///
/// Give it the [poses](crate::Instances::read_poses) of each frame in turn, and then [`write`](Self::write) it. The
/// frames wait in a scratch file, so its memory does not grow with their number.
pub struct UsdStage<'a> {
    scene: &'a Scene,
    timeline: Timeline,
    figures: BTreeMap<u32, Figure<'a>>,
    schools: Vec<Instancer>,
    spool: Spool,
}

impl<'a> UsdStage<'a> {
    /// A stage whose frames are `1 / fps` seconds apart, and begin `from` seconds into the scene. `scratch` must be
    /// open for reading and writing, with room for about as much as the stage.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless `from` is from 0 to 10⁹, and `fps` from 0.01 to 1,000.
    pub fn new(scene: &'a Scene, from: f64, fps: f64, scratch: File) -> Result<Self> {
        check("from", from, 0.0..=1e9).and(check("fps", fps, 0.01..=1000.0))?;
        let (schools, mut figures) = (scene.contents().schools, BTreeMap::new());
        for look in schools.iter().map(|school| school.species.look) {
            figures.entry(look).or_insert_with(|| Figure::new(scene, look));
        }
        let schools = schools.iter().map(|school| Instancer::new(school.species.look, tile_of(school.anchor())));
        let timeline = Timeline { from, fps, frames: 0 };
        Ok(Self { scene, timeline, figures, schools: schools.collect(), spool: Spool(scratch) })
    }

    /// Adds the next frame. `simulation` is the scene's, with the schools that it had when the poses were read.
    ///
    /// # Errors
    /// Those of the scratch file, after which the stage is not whole. [`io::ErrorKind::InvalidInput`], which adds
    /// nothing, for poses that are out of order or are not of the scene's schools.
    pub fn add_frame(&mut self, simulation: &Simulation, poses: &[Pose]) -> io::Result<()> {
        let mut by_school = vec![&[][..]; self.schools.len()];
        for own in poses.chunk_by(|a, b| a.school == b.school) {
            let label = simulation.school(own[0].school).map_err(refusal)?.label;
            let place = usize::try_from(label).ok().and_then(|label| by_school.get_mut(label));
            let fix = "give those of the scene's own schools, in the order that `read_poses` has them";
            let stray = || refusal(Error::invalid("poses", format_args!("of a school labelled {label}"), fix));
            *place.filter(|place| place.is_empty()).ok_or_else(stray)? = own;
        }
        let code = self.timeline.code(self.timeline.frames);
        for (school, poses) in self.schools.iter_mut().zip(by_school) {
            school.add_frame(&mut self.spool, code, poses, &self.figures[&school.look])?;
        }
        self.timeline.frames += 1;
        Ok(())
    }

    /// The models' textures, as PNG files. Each comes with the path that it must have from the stage's folder.
    pub fn textures(&self) -> impl Iterator<Item = io::Result<(String, Vec<u8>)>> {
        let pictures = self.figures.values().flat_map(Figure::parts).filter_map(|part| part.paint.picture.as_ref());
        let files = BTreeMap::from_iter(pictures.map(|picture| (materials::file_of(picture), picture)));
        files.into_iter().map(|(path, picture)| Ok((path, materials::encode(picture)?)))
    }

    /// Writes the stage in many small pieces, so give it a buffered writer. `camera` gives the camera at a time in
    /// seconds, as [`Scene::camera_at`] does, for a picture that is `aspect` times as wide as it is high.
    ///
    /// # Errors
    /// Those of `out` and of the scratch file, and [`io::ErrorKind::InvalidInput`], which writes nothing, for an
    /// aspect or a camera that is out of range.
    pub fn write(
        &self,
        mut out: impl Write,
        aspect: f64,
        camera: impl Fn(f64) -> Option<SceneCamera>,
    ) -> io::Result<()> {
        check("aspect", aspect, 1e-5..=1e5).map_err(refusal)?;
        let (out, timeline, scene) = (&mut out as &mut dyn Write, self.timeline, self.scene.contents());
        let mut cameras = (0..timeline.frames.max(1)).filter_map(|frame| camera(timeline.seconds(frame)));
        cameras
            .try_for_each(|SceneCamera { eye, target, fov }| {
                check_point("eye", eye).and(check_point("target", target)).and(check("fov", fov, 1e-6..=PI - 1e-6))
            })
            .map_err(refusal)?;
        let first_camera = camera(timeline.from);
        let origin = tile_of(first_camera.map_or(scene.schools[0].anchor(), |camera| camera.eye));
        let name = scene.path.file_name().unwrap_or_default().to_string_lossy();
        let ([first, last], fps) =
            ([0, timeline.frames.saturating_sub(1)].map(|frame| timeline.code(frame)), timeline.fps);
        writeln!(out, "#usda 1.0\n(\n  defaultPrim = \"World\"\n  upAxis = \"Y\"\n  metersPerUnit = 1")?;
        writeln!(out, "  startTimeCode = {first}\n  endTimeCode = {last}")?;
        writeln!(out, "  timeCodesPerSecond = {fps}\n  framesPerSecond = {fps}")?;
        writeln!(out, "  customLayerData = {{ string scene = {} }}\n)", Quoted(&name))?;

        let scenery = Scenery { scene, timeline, origin };
        writeln!(out, "def Xform \"World\" (kind = \"component\") {{")?;
        scenery::translate(out, origin)?;
        if let Some(first) = first_camera {
            scenery.write_camera(out, aspect, |seconds| camera(seconds).unwrap_or(first))?;
        }
        scenery.write_terrain(out)?;
        scope(out, "Solids", |out| scenery.write_solids(out))?;
        scope(out, "Materials", |out| {
            scenery::write_materials(out)?;
            self.figures.values().try_for_each(|figure| figure.write_materials(out))
        })?;
        scope(out, "Schools", |out| {
            let mut owners = HashMap::new();
            self.schools.iter().enumerate().try_for_each(|(index, school)| {
                let owner = *owners.entry(school.look).or_insert(index);
                school.write(out, &self.spool, [index, owner], &self.figures[&school.look], origin)
            })
        })?;
        writeln!(out, "}}")?;
        scenery.write_classes(out)?;
        self.figures.values().try_for_each(|figure| figure.write_class(out))
    }
}

impl std::fmt::Debug for UsdStage<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "UsdStage({} schools, {} frames)", self.schools.len(), self.timeline.frames)
    }
}

fn scope(out: &mut dyn Write, name: &str, children: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    writeln!(out, "def Scope \"{name}\" {{")?;
    children(out)?;
    writeln!(out, "}}")
}

fn tile_of(point: DVec3) -> DVec3 {
    (point / TILE).round() * TILE
}

fn refusal(error: Error) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, error)
}
