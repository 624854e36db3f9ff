//! What a file's scene shows, and how its nodes, morphs and skins pose that.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use glam::{Mat3, Mat4, Vec3, Vec4};

use super::file::File;
use super::geometry::{Geometry, Purpose};
use super::nodes::{Local, Tree, transform};
use super::schema::{Attributes, item};
use crate::Mesh;

/// Vertices times their morph targets, which bounds the work of a pose.
const MOST_MORPHS: u64 = 1 << 28;

pub struct Rig {
    pub tree: Tree,
    /// By material. Their vertices are numbered in this order.
    pub pieces: Vec<Piece>,
    /// Each joint's node and inverse bind matrix, by the skin's index.
    skins: HashMap<usize, Vec<(usize, Mat4)>>,
    /// Each mesh's own weights.
    weights: Vec<Vec<f32>>,
}

/// One copy of a primitive.
pub struct Piece {
    pub geometry: Arc<Geometry>,
    /// `None` in a file that has meshes and no nodes for them.
    node: Option<usize>,
    mesh: usize,
    skin: Option<usize>,
    instance: Mat4,
}

/// The vertices of all the pieces, in the file's own axes.
#[derive(Default)]
pub struct Posed {
    pub positions: Vec<Vec3>,
    /// Empty for a shape.
    pub normals: Vec<Vec3>,
    /// Whether each piece is mirrored, which turns its triangles over.
    is_mirrored: Vec<bool>,
}

impl Rig {
    pub fn read(file: &File<'_>, purpose: Purpose) -> Result<Self, String> {
        let (root, tree) = (&file.root, Tree::read(&file.root.nodes)?);
        let placed: Vec<_> = match root.nodes.iter().any(|node| node.mesh.is_some()) {
            true => {
                tree.shown(root)?.into_iter().filter_map(|node| Some((Some(node), root.nodes[node].mesh?))).collect()
            }
            false => (0..root.meshes.len()).map(|mesh| (None, mesh)).collect(),
        };
        let weights = root.meshes.iter().map(|mesh| mesh.weights.clone()).collect();
        let mut rig = Self { tree, pieces: Vec::new(), skins: HashMap::new(), weights };
        let (mut meshes, mut totals) = (HashMap::new(), Totals::default());
        for (node, mesh) in placed {
            let described = node.map(|node| &root.nodes[node]);
            let geometries = match meshes.entry(mesh) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(read_mesh(file, mesh, purpose, totals)?),
            };
            let skin = described.and_then(|node| node.skin);
            if let Some(Entry::Vacant(new)) = skin.map(|skin| rig.skins.entry(skin)) {
                let joints = read_skin(file, *new.key())?;
                new.insert(joints);
            }
            let (copies, instance) =
                instances(file, described.map_or(&Attributes::new(), |node| &node.extensions.instancing.attributes))?;
            totals.add(geometries, copies)?;
            for copy in (0..copies).take_while(|_| !geometries.is_empty()) {
                let piece = |geometry| Piece { geometry, node, mesh, skin, instance: instance(copy) };
                rig.pieces.extend(geometries.iter().cloned().map(piece));
            }
        }
        rig.pieces.sort_by_key(|piece| piece.geometry.material);
        Ok(rig)
    }

    pub fn pose(&self, locals: &[Local], purpose: Purpose) -> Posed {
        let transforms = self.tree.transforms(locals);
        let palette =
            |joints: &[(usize, Mat4)]| joints.iter().map(|(node, unbind)| transforms[*node] * *unbind).collect();
        let palettes: HashMap<usize, Vec<Mat4>> =
            self.skins.iter().map(|(skin, joints)| (*skin, palette(joints))).collect();
        let mut posed = Posed::default();
        for Piece { geometry, node, mesh, skin, instance } in &self.pieces {
            let weights = node.map(|node| &locals[node].weights).filter(|weights| !weights.is_empty());
            let [mut positions, mut normals] = morphed(geometry, weights.unwrap_or(&self.weights[*mesh]));
            let (placing, palette) =
                (node.map_or(Mat4::IDENTITY, |node| transforms[node]), skin.map(|skin| &palettes[&skin]));
            // A skin takes the place of its node's transform.
            let matrix_of =
                |vertex| palette.and_then(|palette| blend(geometry, vertex, palette)).unwrap_or(placing) * *instance;
            for (vertex, position) in positions.iter_mut().enumerate() {
                let matrix = matrix_of(vertex);
                *position = matrix.transform_point3(*position);
                if let Some(normal) = normals.get_mut(vertex) {
                    *normal = (Mat3::from_mat4(matrix).inverse().transpose() * *normal).normalize_or_zero();
                }
            }
            let is_mirrored = matrix_of(0).determinant() < 0.0;
            if purpose == Purpose::Drawing && normals.is_empty() {
                let side = if is_mirrored { -1.0 } else { 1.0 };
                let flat = |[a, b, c]: &[Vec3; 3]| [side * (b - a).cross(c - a).normalize_or_zero(); 3];
                normals = positions.as_chunks().0.iter().flat_map(flat).collect();
            }
            posed.positions.append(&mut positions);
            posed.normals.append(&mut normals);
            posed.is_mirrored.push(is_mirrored);
        }
        posed
    }

    /// Each piece with its triangles, as indices of a pose's vertices.
    pub fn triangles(&self, posed: &Posed) -> impl Iterator<Item = (&Geometry, impl Iterator<Item = [u32; 3]>)> {
        self.pieces.iter().zip(&posed.is_mirrored).scan(0, |next, (Piece { geometry, .. }, &is_mirrored)| {
            let first = std::mem::replace(next, *next + geometry.positions.len() as u32);
            let placed =
                move |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|at| first + at);
            Some((&**geometry, geometry.triangles.iter().map(placed)))
        })
    }
}

fn morphed(geometry: &Geometry, weights: &[f32]) -> [Vec<Vec3>; 2] {
    let mut both = [geometry.positions.clone(), geometry.normals.clone()];
    for (target, weight) in geometry.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
        for (vectors, change) in both.iter_mut().zip(target).filter_map(|(all, change)| Some((all, change.as_ref()?))) {
            for (vector, row) in vectors.iter_mut().zip(&geometry.rows) {
                *vector += *weight * Vec3::from(change.row(*row as usize));
            }
        }
    }
    both
}

/// The mean of a vertex's joints, if it has any.
fn blend(geometry: &Geometry, vertex: usize, palette: &[Mat4]) -> Option<Mat4> {
    let influences = geometry.influences.iter().flat_map(|set| set[vertex].0.into_iter().zip(set[vertex].1.to_array()));
    let joints = influences
        .filter_map(|(joint, weight)| Some((palette.get(usize::from(joint)).filter(|_| weight > 0.0)?, weight)));
    let (sum, total) =
        joints.fold((Mat4::ZERO, 0.0), |(sum, total), (joint, weight)| (sum + *joint * weight, total + weight));
    (total > 0.0).then(|| sum * f32::recip(total))
}

/// Vertices, triangles and morphs.
#[derive(Clone, Copy, Default)]
struct Totals([u64; 3]);

impl Totals {
    fn add(&mut self, geometries: &[Arc<Geometry>], copies: usize) -> Result<(), String> {
        for Geometry { positions, triangles, targets, .. } in geometries.iter().map(|geometry| &**geometry) {
            let counts = [positions.len(), triangles.len(), positions.len().saturating_mul(targets.len())];
            for (total, count) in self.0.iter_mut().zip(counts) {
                *total = total.saturating_add((count as u64).saturating_mul(copies as u64));
            }
        }
        let [vertices, triangles, morphs] = self.0;
        Mesh::check_size(vertices, triangles).map_err(|error| error.to_string())?;
        if morphs > MOST_MORPHS {
            return Err(format!("its vertices times their morph targets are {morphs}: use at most {MOST_MORPHS}"));
        }
        Ok(())
    }
}

/// It stops at the primitive that passes the limits, on top of `totals`.
fn read_mesh(
    file: &File<'_>,
    index: usize,
    purpose: Purpose,
    mut totals: Totals,
) -> Result<Vec<Arc<Geometry>>, String> {
    let mut geometries = Vec::new();
    for primitive in &item(&file.root.meshes, "mesh", index)?.primitives {
        let geometry = Geometry::read(file, primitive, purpose)?.map(Arc::new);
        totals.add(geometry.as_slice(), 1)?;
        geometries.extend(geometry);
    }
    Ok(geometries)
}

fn read_skin(file: &File<'_>, index: usize) -> Result<Vec<(usize, Mat4)>, String> {
    let skin = item(&file.root.skins, "skin", index)?;
    let matrices = skin.inverse_bind_matrices.map(|accessor| file.rows(accessor, 16, skin.joints.len())).transpose()?;
    let joints = skin.joints.iter().enumerate().map(|(joint, &node)| {
        item(&file.root.nodes, "node", node)?;
        Ok((node, matrices.as_ref().map_or(Mat4::IDENTITY, |matrices| Mat4::from_cols_array(&matrices.row(joint)))))
    });
    joints.collect()
}

/// How many copies of its mesh a node shows, and the transform of each.
fn instances(file: &File<'_>, attributes: &Attributes) -> Result<(usize, impl Fn(usize) -> Mat4 + use<>), String> {
    let counted = attributes.values().next().map(|accessor| item(&file.root.accessors, "accessor", *accessor));
    let copies = counted.transpose()?.map_or(1, |accessor| accessor.count);
    let read = |name, width| attributes.get(name).map(|accessor| file.rows(*accessor, width, copies)).transpose();
    let (translations, rotations, scales) = (read("TRANSLATION", 3)?, read("ROTATION", 4)?, read("SCALE", 3)?);
    Ok((copies, move |copy| {
        transform(
            translations.as_ref().map_or(Vec3::ZERO, |all| all.row(copy).into()),
            rotations.as_ref().map_or(Vec4::W, |all| all.row(copy).into()),
            scales.as_ref().map_or(Vec3::ONE, |all| all.row(copy).into()),
        )
    }))
}
