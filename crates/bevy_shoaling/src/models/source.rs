//! Bevy's meshes as a model of the library's, which fits them to a fish and makes their distant selves.

use std::ops::RangeInclusive;

use bevy::mesh::{PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use shoaling::render::Model;

use super::component::FishPart;

/// A part whose mesh has loaded.
pub struct Source<'a> {
    pub mesh: &'a Mesh,
    pub material: Handle<StandardMaterial>,
    /// What the user calls it.
    field: String,
}

impl<'a> Source<'a> {
    /// `None` until its mesh has loaded.
    pub fn new(field: String, part: &FishPart, meshes: &'a Assets<Mesh>) -> Option<Self> {
        Some(Self { mesh: meshes.get(&part.mesh)?, material: part.material.clone(), field })
    }

    /// One model with a part for each source, and their vertices in order. `None` if there are no sources.
    pub fn join(sources: &[Self]) -> Result<Option<Model>> {
        let mut models =
            sources.iter().map(|source| source.model().map_err(|why| format!("`{}`: {why}", source.field)));
        let Some(first) = models.next() else { return Ok(None) };
        models.try_fold(first?, |whole, part| Ok(whole.with_part(part?)?)).map(Some)
    }

    fn model(&self) -> Result<Model, Box<dyn std::error::Error>> {
        use VertexAttributeValues::{Float32x2, Float32x3, Float32x4};
        let mesh = self.mesh;
        if mesh.primitive_topology() != PrimitiveTopology::TriangleList {
            return Err(format!("its topology is {:?}: use a `TriangleList`", mesh.primitive_topology()).into());
        }
        let positions = mesh
            .try_attribute_option(Mesh::ATTRIBUTE_POSITION)
            .map_err(|_| "its vertices have left the main world: load it with `RenderAssetUsages::MAIN_WORLD`")?;
        let Some(Float32x3(positions)) = positions else {
            return Err("it has no positions: give it `Mesh::ATTRIBUTE_POSITION`".into());
        };
        if let Some((attribute, values)) = mesh.attributes().find(|(_, values)| values.len() != positions.len()) {
            let (name, given, wanted) = (attribute.name, values.len(), positions.len());
            return Err(format!("its {name} is {given} long: give one for each of the {wanted} vertices").into());
        }
        let corners: Vec<u32> = match mesh.try_indices_option()? {
            Some(indices) => indices.iter().map(|index| index as u32).collect(),
            None => (0..positions.len() as u32).collect(),
        };
        let (triangles, []) = corners.as_chunks() else {
            return Err(format!("it has {} indices: give three for each triangle", corners.len()).into());
        };
        let mut model = Model::new(positions, triangles)?;
        if let Some(Float32x3(normals)) = mesh.attribute(Mesh::ATTRIBUTE_NORMAL) {
            model = model.with_normals(normals)?;
        }
        if let Some(Float32x2(uvs)) = mesh.attribute(Mesh::ATTRIBUTE_UV_0) {
            model = model.with_uvs(uvs)?;
        }
        if let Some(Float32x4(colors)) = mesh.attribute(Mesh::ATTRIBUTE_COLOR) {
            model = model.with_vertex_colors(colors)?;
        }
        Ok(model)
    }

    /// Gives the fitted mesh of these of its vertices what Bevy's materials use and the library's models do not keep.
    pub fn complete(&self, fitted: &mut Mesh, vertices: RangeInclusive<usize>, nose: Dir3) {
        if !self.mesh.contains_attribute(Mesh::ATTRIBUTE_UV_0) {
            fitted.remove_attribute(Mesh::ATTRIBUTE_UV_0);
        }
        if let Some(VertexAttributeValues::Float32x2(uvs)) = self.mesh.attribute(Mesh::ATTRIBUTE_UV_1) {
            fitted.insert_attribute(Mesh::ATTRIBUTE_UV_1, uvs[vertices.clone()].to_vec());
        }
        if let Some(VertexAttributeValues::Float32x4(tangents)) = self.mesh.attribute(Mesh::ATTRIBUTE_TANGENT) {
            let back = if nose.y.abs() > 0.99 { Vec3::Z } else { Vec3::Y };
            let turn = Transform::IDENTITY.looking_to(-nose, back).rotation.inverse();
            let turned = tangents[vertices].iter().map(|&[x, y, z, sign]| (turn * Vec3::new(x, y, z)).extend(sign));
            fitted.insert_attribute(Mesh::ATTRIBUTE_TANGENT, Vec::from_iter(turned));
        }
    }
}
