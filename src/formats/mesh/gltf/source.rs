//! A primitive's indices and attributes, from its accessors or from what Draco has packed.

use std::ops::RangeInclusive;

use draco_core::decode_limits::DecodeLimits;
use draco_core::{DecoderBuffer, MeshDecoder};

use super::file::{File, unfit};
use super::numbers::{FLOAT, Format, Numbers};
use super::schema::{Draco, Primitive};
use crate::{Mesh, limits};

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

pub struct Source<'a> {
    file: &'a File<'a>,
    primitive: &'a Primitive,
    unpacked: Option<(&'a Draco, draco_core::Mesh)>,
}

impl<'a> Source<'a> {
    /// `None` for points and lines.
    pub fn open(file: &'a File<'a>, primitive: &'a Primitive) -> Result<Option<Self>, String> {
        if !matches!(primitive.mode, None | Some(TRIANGLES | STRIP | FAN)) {
            return Ok(None);
        }
        let unpacked = primitive.extensions.draco.as_ref().map(|draco| unpack(file, draco).map(|mesh| (draco, mesh)));
        Ok(Some(Self { file, primitive, unpacked: unpacked.transpose()? }))
    }

    /// An attribute that has at least so many rows, if the primitive has it.
    pub fn attribute(&self, name: &str, widths: RangeInclusive<usize>, rows: usize) -> Result<Option<Numbers>, String> {
        let Some(&accessor) = self.primitive.attributes.get(name) else { return Ok(None) };
        let packed = self.unpacked.as_ref().and_then(|(draco, mesh)| Some((*draco.attributes.get(name)?, mesh)));
        let numbers = match packed {
            None => Some(self.file.numbers(accessor, widths)?),
            Some((id, mesh)) => {
                let (format, points) = (self.file.format(accessor, widths)?, mesh.num_points());
                let attribute = u32::try_from(id).ok().and_then(|id| mesh.attribute_by_unique_id(id));
                let attribute = attribute.ok_or_else(|| format!("its Draco data has no {name}"))?;
                let values = attribute.read_f32s(points, format.width);
                let bytes = Vec::from_iter(values.iter().flat_map(|value| (value / format.unit()).to_le_bytes()));
                let format = Format { component: FLOAT, is_normalized: false, ..format };
                Numbers::new(points, format, Some((bytes.into(), 0, 0)))
            }
        };
        numbers.filter(|numbers| numbers.rows >= rows).map(Some).ok_or_else(|| unfit(accessor))
    }

    /// Its triangles, as rows of attributes that have so many.
    pub fn triangles(&self, rows: usize) -> Result<Vec<[u32; 3]>, String> {
        let triangles: Vec<[u32; 3]> = match &self.unpacked {
            Some((_, mesh)) => mesh.faces().iter().map(|face| face.map(|corner| corner.0)).collect(),
            None => self.listed_triangles(rows)?,
        };
        match triangles.as_flattened().iter().find(|index| **index as usize >= rows) {
            Some(index) => Err(format!("a triangle has the index {index}, in a part of {rows} vertices")),
            None => Ok(triangles),
        }
    }

    fn listed_triangles(&self, rows: usize) -> Result<Vec<[u32; 3]>, String> {
        let indices = self.primitive.indices.map(|accessor| self.file.numbers(accessor, 1..=1)).transpose()?;
        let (corners, mode) = (indices.as_ref().map_or(rows, |indices| indices.rows), self.primitive.mode);
        let count = if matches!(mode, Some(STRIP | FAN)) { corners.saturating_sub(2) } else { corners / 3 };
        Mesh::check_size(0, count as u64).map_err(|error| error.to_string())?;
        let triangle = |index: usize| match mode {
            Some(STRIP) => [index, index + 1 + index % 2, index + 2 - index % 2],
            Some(FAN) => [0, index + 1, index + 2],
            _ => [3 * index, 3 * index + 1, 3 * index + 2],
        };
        let row = |corner: usize| indices.as_ref().map_or(corner as u32, |indices| indices.index(corner));
        Ok((0..count).map(|index| triangle(index).map(row)).collect())
    }
}

fn unpack(file: &File<'_>, draco: &Draco) -> Result<draco_core::Mesh, String> {
    let (packed, mut mesh, mut most) =
        (file.view(draco.buffer_view)?, draco_core::Mesh::new(), DecodeLimits::default());
    most.max_faces = limits::TRIANGLES.into();
    (most.max_points, most.max_decoded_bytes) = (3 * most.max_faces, file.bytes_left());
    let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(&packed).with_limits(most), &mut mesh);
    decoded.map_err(|cause| format!("its Draco data cannot be unpacked: {cause}"))?;
    Ok(mesh)
}
