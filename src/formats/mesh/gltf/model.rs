//! A file as an animal's model: a part for each material, and its clips.

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::Arc;

use glam::{Vec2, Vec4};

use super::animation::Animation;
use super::file::File;
use super::geometry::Purpose;
use super::materials::{Pictures, Surface};
use super::rig::Rig;
use crate::formats::file::NO_TRIANGLES;
use crate::render::clip::{Clip, Frame};
use crate::render::{Model, ModelPart, ModelVertex};

/// Each is a draw of its own.
const MOST_MATERIALS: usize = 256;

pub fn read(file: &File<'_>) -> Result<Model, String> {
    let rig = Arc::new(Rig::read(file, Purpose::Drawing)?);
    if rig.pieces.is_empty() {
        return Err(NO_TRIANGLES.into());
    }
    let posed = rig.pose(&rig.tree.rest, Purpose::Drawing);
    let (mut parts, mut pictures) = (BTreeMap::new(), Pictures::default());
    let mut vertices = Vec::with_capacity(posed.positions.len());
    for (geometry, triangles) in rig.triangles(&posed) {
        let (surface, all) = match (parts.len(), parts.entry(geometry.material)) {
            (_, Entry::Occupied(known)) => known.into_mut(),
            (MOST_MATERIALS, _) => return Err(format!("it has more than {MOST_MATERIALS} materials: join some")),
            (_, Entry::Vacant(new)) => new.insert((Surface::read(file, geometry.material, &mut pictures)?, Vec::new())),
        };
        all.extend(triangles);
        for index in 0..geometry.positions.len() {
            vertices.push(ModelVertex {
                position: posed.positions[vertices.len()].to_array(),
                normal: posed.normals[vertices.len()].to_array(),
                uv: surface
                    .placing
                    .transform_point2(geometry.uvs.get(index).map_or(Vec2::ZERO, |uv| (*uv).into()))
                    .into(),
                color: (surface.color * geometry.colors.get(index).map_or(Vec4::ONE, |color| (*color).into())).into(),
            });
        }
    }
    let parts = parts.into_values().map(|(surface, triangles)| ModelPart::new(triangles, surface.paint));
    let clips = file.root.clip_names().zip(&file.root.animations).map(|(name, animation)| {
        // One that is broken is no bar to playing another.
        let animation = Animation::read(file, animation);
        let (seconds, rig) = (animation.as_ref().map_or(1.0, |read| read.span.end - read.span.start), rig.clone());
        Clip::new(name, seconds, move |time| {
            let mut locals = rig.tree.rest.clone();
            animation.as_ref().map_err(Clone::clone)?.apply(time, &mut locals);
            let posed = rig.pose(&locals, Purpose::Drawing);
            Ok(Frame { positions: posed.positions, normals: posed.normals })
        })
    });
    Model::of_parts(vertices, parts.collect(), clips.collect()).map_err(|error| error.to_string())
}
