//! Makes a simpler model for the distance, out of some of the same vertices, so that both play one clip.

use std::collections::HashMap;

use glam::Vec3;
use optimesh::simplifier::{self, Attributes, SimplifyTarget, VertexData};

use super::ModelVertex;

/// How far the surface may move, in body lengths. The first is a quarter of a pixel at the usual `detail_distance`.
const TOLERANCES: [f32; 3] = [0.015, 0.004, 0.001];
/// Fins and rays that are narrower than the tolerance fold away, which shows as a loss of area.
const LEAST_AREA: f32 = 0.9;
/// Of the place on the texture, the colour, and three moments of the stroke.
const WEIGHTS: [f32; 14] = [0.2, 0.2, 0.03, 0.03, 0.03, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5];
/// Those moments, as shares of a cycle. They are uneven, since a clip may hold several strokes.
const MOMENTS: [f32; 3] = [0.13, 0.41, 0.77];
const STRIDE: usize = 3 + WEIGHTS.len();

/// `offset` says how far a vertex has moved at a share of the cycle. A flat wing needs its vertices only to bend.
pub fn simplify(
    vertices: &[ModelVertex],
    triangles: &[[u32; 3]],
    offset: impl Fn(usize, f32) -> Vec3,
) -> Vec<[u32; 3]> {
    // Vertices that differ only in their normals are one here, or a faceted model would be all edges.
    let (mut known, mut kept, mut numbers) = (HashMap::new(), Vec::new(), Vec::new());
    let corners = Vec::from_iter(triangles.as_flattened().iter().map(|&corner| {
        let ModelVertex { position, uv, color, .. } = vertices[corner as usize];
        let moves = MOMENTS.into_iter().flat_map(|share| offset(corner as usize, share).to_array());
        let mut all = position.into_iter().chain(uv).chain(color.into_iter().take(3)).chain(moves);
        let row: [f32; STRIDE] = std::array::from_fn(|_| all.next().unwrap_or_default());
        *known.entry(row.map(f32::to_bits)).or_insert_with(|| {
            numbers.extend(row);
            kept.push(corner);
            kept.len() as u32 - 1
        })
    }));
    drop(known);

    let stride = size_of::<[f32; STRIDE]>();
    let positions = VertexData { positions: &numbers, count: kept.len(), stride };
    let attributes = Attributes { data: &numbers[3..], stride, weights: &WEIGHTS, count: WEIGHTS.len() };
    let simpler = TOLERANCES.into_iter().map(|target_error| {
        let options = simplifier::SIMPLIFY_ERROR_ABSOLUTE | simplifier::SIMPLIFY_PERMISSIVE;
        let (target, mut left) = (SimplifyTarget { target_index_count: 0, target_error, options }, corners.clone());
        let (count, _) =
            simplifier::simplify_with_attributes(&mut left, &corners, &positions, &attributes, None, &target);
        Vec::from_iter(left[..count].as_chunks().0.iter().map(|triangle| triangle.map(|corner| kept[corner as usize])))
    });
    let enough = LEAST_AREA * area(vertices, triangles);
    { simpler }.find(|simpler| area(vertices, simpler) >= enough).unwrap_or_else(|| triangles.to_vec())
}

fn area(vertices: &[ModelVertex], triangles: &[[u32; 3]]) -> f32 {
    let corners = triangles.iter().map(|triangle| triangle.map(|at| Vec3::from(vertices[at as usize].position)));
    corners.map(|[a, b, c]| f64::from((b - a).cross(c - a).length()) / 2.0).sum::<f64>() as f32
}
