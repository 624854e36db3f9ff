//! A clip's curves, and where they put the nodes at a moment.

use std::ops::Range;

use glam::{Quat, Vec3, Vec4};

use super::file::{File, unfit};
use super::nodes::Local;
use super::numbers::Numbers;
use super::schema::{self, Target, item};

#[derive(Clone, Copy, PartialEq)]
enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, PartialEq)]
enum Interpolation {
    Step,
    Linear,
    Cubic,
}

struct Track {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    times: Numbers,
    values: Numbers,
    /// The rows that make one value: one for each morph target, or else one.
    rows_each: usize,
}

pub struct Animation {
    tracks: Vec<Track>,
    /// From its first key to its last, in seconds.
    pub span: Range<f32>,
}

/// The node and the property that a channel moves. A pointer may lead to a colour or the like instead.
fn aim_of(target: &Target) -> Option<(usize, Property)> {
    let (node, path) = match target.node {
        Some(node) => (node, target.path.as_str()),
        None => {
            let (node, path) = target.extensions.pointer.pointer.strip_prefix("/nodes/")?.split_once('/')?;
            (node.parse().ok()?, path)
        }
    };
    let property = match path {
        "translation" => Property::Translation,
        "rotation" => Property::Rotation,
        "scale" => Property::Scale,
        "weights" => Property::Weights,
        _ => return None,
    };
    Some((node, property))
}

impl Animation {
    pub fn read(file: &File<'_>, animation: &schema::Animation) -> Result<Self, String> {
        let aimed = animation.channels.iter().filter_map(|channel| Some((channel.sampler, aim_of(&channel.target)?)));
        let tracks = aimed.map(|(curve, aim)| Track::read(file, item(&animation.samplers, "sampler", curve)?, aim));
        let tracks = tracks.collect::<Result<Vec<_>, _>>()?;
        let ends = || tracks.iter().flat_map(|track| [0, track.times.rows - 1].map(|key| track.time(key)));
        let [start, end] = [f32::min, f32::max].map(|pick| ends().reduce(pick).unwrap_or(0.0));
        Ok(Self { tracks, span: start..end })
    }

    /// Moves the nodes to where they are so many seconds in.
    pub fn apply(&self, seconds: f32, locals: &mut [Local]) {
        for track in &self.tracks {
            let (local, time) = (&mut locals[track.node], self.span.start + seconds);
            let vector = || -> Vec3 { track.sample(time, 0).truncate() };
            match track.property {
                Property::Translation => (local.translation, local.matrix) = (vector(), None),
                Property::Rotation => (local.rotation, local.matrix) = (track.sample(time, 0), None),
                Property::Scale => (local.scale, local.matrix) = (vector(), None),
                Property::Weights => {
                    local.weights = (0..track.rows_each).map(|row| track.sample(time, row).x).collect()
                }
            }
        }
    }
}

impl Track {
    fn read(file: &File<'_>, curve: &schema::Curve, (node, property): (usize, Property)) -> Result<Self, String> {
        let mesh = item(&file.root.nodes, "node", node)?.mesh.and_then(|mesh| file.root.meshes.get(mesh));
        let (width, rows_each) = match property {
            Property::Translation | Property::Scale => (3, 1),
            Property::Rotation => (4, 1),
            Property::Weights => {
                (1, mesh.and_then(|mesh| mesh.primitives.first()).map_or(0, |first| first.targets.len()))
            }
        };
        let (interpolation, values_a_key) = match curve.interpolation.as_str() {
            "STEP" => (Interpolation::Step, 1),
            "CUBICSPLINE" => (Interpolation::Cubic, 3),
            _ => (Interpolation::Linear, 1),
        };
        let times = file.rows(curve.input, 1, 1)?;
        let rows = times.rows.checked_mul(values_a_key * rows_each).ok_or_else(|| unfit(curve.input))?;
        Ok(Self { node, property, interpolation, times, values: file.rows(curve.output, width, rows)?, rows_each })
    }

    fn time(&self, key: usize) -> f32 {
        self.times.row::<1>(key)[0]
    }

    fn sample(&self, time: f32, row: usize) -> Vec4 {
        let later = self.times.partition_point(|key| self.time(key) <= time);
        let [before, after] = [later.saturating_sub(1), later.min(self.times.rows - 1)];
        let gap = self.time(after) - self.time(before);
        let share = if gap > 0.0 { (time - self.time(before)) / gap } else { 0.0 };
        let value = |at: usize| Vec4::from(self.values.row(at * self.rows_each + row));
        match self.interpolation {
            Interpolation::Step => value(before),
            Interpolation::Linear if self.property == Property::Rotation => {
                let [from, to] = [before, after].map(|key| Quat::from_vec4(value(key).normalize_or(Vec4::W)));
                from.slerp(to, share).into()
            }
            Interpolation::Linear => value(before).lerp(value(after), share),
            // A key is its tangent in, its value and its tangent out.
            Interpolation::Cubic => {
                let (rest, eased) = (1.0 - share, share * share * (3.0 - 2.0 * share));
                value(3 * before + 1).lerp(value(3 * after + 1), eased)
                    + gap * share * rest * (rest * value(3 * before + 2) - share * value(3 * after))
            }
        }
    }
}
