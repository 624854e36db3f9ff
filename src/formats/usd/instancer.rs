//! A school as a `PointInstancer`, gathered frame by frame.

use std::io::{self, Write};

use glam::DVec3;

use super::models::Figure;
use super::spool::{Spool, Track};
use super::text::{Number, array, list, rotation, tuple};
use crate::Pose;

const ATTRIBUTES: [&str; 10] = [
    "int64[] ids",
    "int[] protoIndices",
    "point3f[] positions",
    "quath[] orientations",
    "float3[] scales",
    "vector3f[] velocities",
    "float3[] extent",
    "float[] primvars:tailPhase",
    "float[] primvars:stroke",
    "float[] primvars:bend",
];

/// Writes one attribute's value in one frame.
type Sample<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

pub struct Instancer {
    pub look: u32,
    /// The world position that its own are from.
    origin: DVec3,
    /// One for each of [`ATTRIBUTES`].
    tracks: [Track; ATTRIBUTES.len()],
    was_empty: bool,
}

impl Instancer {
    pub fn new(look: u32, origin: DVec3) -> Self {
        Self { look, origin, tracks: Default::default(), was_empty: false }
    }

    pub fn add_frame(&mut self, spool: &mut Spool, code: u64, poses: &[Pose], figure: &Figure<'_>) -> io::Result<()> {
        // USD holds a sample until the next.
        if std::mem::replace(&mut self.was_empty, poses.is_empty()) && poses.is_empty() {
            return Ok(());
        }
        let (each, origin) = (|| poses.iter(), self.origin);
        let corner = |side: f64, pick: fn(DVec3, DVec3) -> DVec3| {
            let corners = each().map(|pose| pose.position - origin + side * f64::from(pose.length * figure.radius()));
            tuple(corners.reduce(pick).unwrap_or_default())
        };
        let samples: [Sample<'_>; ATTRIBUTES.len()] = [
            &|out| list(out, each().map(|pose| pose.id)),
            &|out| list(out, each().map(|pose| figure.repertoire.nearest(pose))),
            &|out| list(out, each().map(|pose| tuple(pose.position - origin))),
            &|out| list(out, each().map(|pose| rotation(pose.orientation))),
            &|out| list(out, each().map(|pose| tuple([pose.length; 3]))),
            // Renderers blur along these, so they are over the ground.
            &|out| list(out, each().map(|pose| tuple(pose.velocity + pose.drift))),
            &|out| list(out, [corner(-1.0, DVec3::min), corner(1.0, DVec3::max)]),
            &|out| list(out, each().map(|pose| Number(pose.tail_phase.into()))),
            &|out| list(out, each().map(|pose| Number(pose.stroke.into()))),
            &|out| list(out, each().map(|pose| Number(pose.bend.into()))),
        ];
        for (track, sample) in self.tracks.iter_mut().zip(samples) {
            write!(track.tail, "    {code}: ")?;
            sample(&mut track.tail)?;
            writeln!(track.tail, ",")?;
            spool.stow(track)?;
        }
        Ok(())
    }

    /// `owner` is the first school that has its look. That one holds the prototypes, where they are not drawn.
    pub fn write(
        &self,
        out: &mut dyn Write,
        spool: &Spool,
        [index, owner]: [usize; 2],
        figure: &Figure<'_>,
        stage_origin: DVec3,
    ) -> io::Result<()> {
        writeln!(out, "def PointInstancer \"School_{index}\" {{")?;
        super::scenery::translate(out, self.origin - stage_origin)?;
        let prototypes = figure.prototypes().map(|name| format!("</World/Schools/School_{owner}/Poses/{name}>"));
        array(out, "rel prototypes", false, prototypes)?;
        for (declaration, track) in ATTRIBUTES.into_iter().zip(&self.tracks) {
            if declaration.contains("primvars:") {
                writeln!(out, "  {declaration} (interpolation = \"vertex\")")?;
            }
            writeln!(out, "  {declaration}.timeSamples = {{")?;
            spool.copy(track, out)?;
            writeln!(out, "  }}")?;
        }
        if index == owner {
            figure.write_prototypes(out)?;
        }
        writeln!(out, "}}")
    }
}
