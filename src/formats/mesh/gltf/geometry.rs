//! One primitive's triangles before any node has placed them, with only the vertices that they use.

use glam::{Vec3, Vec4};

use super::file::File;
use super::numbers::Numbers;
use super::schema::Primitive;
use super::source::Source;

/// Each set gives a vertex four joints.
const MOST_JOINT_SETS: usize = 8;

/// Whether a file is read for its shape alone, or to be drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Shape,
    Drawing,
}

#[cfg_attr(not(feature = "render"), expect(dead_code))]
pub struct Geometry {
    pub triangles: Vec<[u32; 3]>,
    pub positions: Vec<Vec3>,
    /// Empty for a shape, or where the file has none.
    pub normals: Vec<Vec3>,
    /// For each set, the joints and the weights of each vertex.
    pub influences: Vec<Vec<([u16; 4], Vec4)>>,
    /// What each morph target adds to the positions and to the normals.
    pub targets: Vec<[Option<Numbers>; 2]>,
    /// The row of the file's attributes that each vertex came from.
    pub rows: Vec<u32>,
    pub material: Option<usize>,
    /// For drawing, where the file has them.
    pub uvs: Vec<[f32; 2]>,
    pub colors: Vec<[f32; 4]>,
}

fn gather<const N: usize, T: From<[f32; N]>>(numbers: Option<Numbers>, rows: &[u32]) -> Vec<T> {
    numbers.iter().flat_map(|numbers| rows.iter().map(|row| numbers.row(*row as usize).into())).collect()
}

impl Geometry {
    /// `None` if it has no triangles.
    pub fn read(file: &File<'_>, primitive: &Primitive, purpose: Purpose) -> Result<Option<Self>, String> {
        let Some(source) = Source::open(file, primitive)? else { return Ok(None) };
        let Some(positions) = source.attribute("POSITION", 3..=3, 0)? else { return Ok(None) };
        let (count, is_drawn) = (positions.rows, purpose == Purpose::Drawing);
        let drawn = |name: &str, widths| if is_drawn { source.attribute(name, widths, count) } else { Ok(None) };
        let (mut triangles, normals) = (source.triangles(count)?, drawn("NORMAL", 3..=3)?);
        if triangles.is_empty() {
            return Ok(None);
        }
        // With no normals it is shaded flat, so its triangles share no vertices.
        let rows = renumber(triangles.as_flattened_mut(), !is_drawn || normals.is_some());

        let mut influences = Vec::new();
        for set in 0..MOST_JOINT_SETS {
            let [joints, weights] =
                ["JOINTS", "WEIGHTS"].map(|name| source.attribute(&format!("{name}_{set}"), 4..=4, count));
            let Some((joints, weights)) = joints?.zip(weights?) else { break };
            file.spend(rows.len() * size_of::<([u16; 4], Vec4)>())?;
            let influence = |row: usize| (joints.row(row).map(|joint| joint as u16), weights.row(row).into());
            influences.push(rows.iter().map(|row| influence(*row as usize)).collect());
        }
        let targets = primitive.targets.iter().map(|target| {
            let read = |name| target.get(name).map(|accessor| file.rows(*accessor, 3, count)).transpose();
            Ok([read("POSITION")?, if normals.is_some() { read("NORMAL")? } else { None }])
        });
        let material = primitive.material.and_then(|material| file.root.materials.get(material));
        let texture = material.and_then(|material| material.base_color().base_color_texture.as_ref());
        let set = texture.map_or(0, |texture| texture.extensions.transform.tex_coord.unwrap_or(texture.tex_coord));
        Ok(Some(Self {
            triangles,
            influences,
            targets: targets.collect::<Result<_, String>>()?,
            positions: gather::<3, _>(Some(positions), &rows),
            normals: gather::<3, _>(normals, &rows),
            uvs: gather::<2, _>(drawn(&format!("TEXCOORD_{set}"), 2..=2)?, &rows),
            colors: gather::<4, _>(drawn("COLOR_0", 3..=4)?, &rows),
            material: primitive.material,
            rows,
        }))
    }
}

/// Turns rows into vertices that are counted from zero, and gives the row of each. Many primitives may each use a
/// little of one long accessor.
fn renumber(corners: &mut [u32], may_share: bool) -> Vec<u32> {
    let mut rows = corners.to_vec();
    if !may_share {
        corners.iter_mut().zip(0..).for_each(|(corner, vertex)| *corner = vertex);
        return rows;
    }
    rows.sort_unstable();
    rows.dedup();
    rows.shrink_to_fit();
    corners.iter_mut().for_each(|corner| *corner = rows.partition_point(|row| row < corner) as u32);
    rows
}
