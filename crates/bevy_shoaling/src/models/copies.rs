//! A mesh, fitted to a fish and repeated.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;

use super::component::FishModel;

/// An entity draws as many fish as make up about this many vertices, within these bounds.
const VERTICES: usize = 1 << 15;
const COPIES: (usize, usize) = (16, 128);

pub struct Copies {
    pub mesh: Handle<Mesh>,
    pub count: u32,
    pub vertices_each: u32,
}

impl Copies {
    pub fn of(one: &Mesh, meshes: &mut Assets<Mesh>) -> Result<Self, BevyError> {
        let count = (VERTICES / one.count_vertices()).clamp(COPIES.0, COPIES.1);
        let mut mesh = one.clone();
        (1..count).try_for_each(|_| mesh.merge(one))?;
        Ok(Self { mesh: meshes.add(mesh), count: count as u32, vertices_each: one.count_vertices() as u32 })
    }
}

/// One unit long and centred, with its nose toward +Z. It has normals and colours, and no rig.
pub fn fitted(source: &Mesh, model: &FishModel) -> Result<Mesh, BevyError> {
    let nose = model.nose;
    if source.primitive_topology() != PrimitiveTopology::TriangleList {
        return Err("it is not a list of triangles".into());
    }
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default());
    let kept = [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL, Mesh::ATTRIBUTE_TANGENT, Mesh::ATTRIBUTE_UV_0];
    for attribute in kept.into_iter().chain([Mesh::ATTRIBUTE_UV_1, Mesh::ATTRIBUTE_COLOR]) {
        if let Some(values) = source.try_attribute_option(attribute)? {
            mesh.try_insert_attribute(attribute, values.clone())?;
        }
    }
    let vertices = mesh.count_vertices();
    let indices: Vec<u32> = match source.try_indices_option()? {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..vertices as u32).collect(),
    };
    if indices.is_empty() || !indices.len().is_multiple_of(3) || indices.iter().any(|index| *index as usize >= vertices)
    {
        return Err("it has no triangles, or an index out of range".into());
    }
    mesh.insert_indices(Indices::U32(indices));

    let back = if nose.y.abs() > 0.99 { Vec3::Z } else { Vec3::Y };
    mesh.rotate_by(Transform::IDENTITY.looking_to(-nose, back).rotation.inverse());
    let corners = mesh.triangles()?.flat_map(|triangle| triangle.vertices);
    let (low, high) = corners.fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(point), high.max(point)));
    let size = high - low;
    if !(size.is_finite() && size.z > 1e-3 * size.max_element()) {
        return Err(format!("it has no length toward {nose:?}: say where its nose points").into());
    }
    if model.given_nose().is_none() && 1.02 * size.z < size.max_element() {
        warn!("a fish model's longest side is not along +Z: say which way it faces with `FishModel::with_nose`");
    }
    mesh.translate_by(-low.midpoint(high));
    mesh.scale_by(Vec3::splat(size.z.recip()));
    if !mesh.contains_attribute(Mesh::ATTRIBUTE_NORMAL) {
        mesh.compute_normals();
    }
    if !mesh.contains_attribute(Mesh::ATTRIBUTE_COLOR) {
        mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, vec![[1.0f32; 4]; vertices]);
    }
    Ok(mesh)
}
