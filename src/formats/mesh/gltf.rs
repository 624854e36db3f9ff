//! glTF 2.0, as one binary file or as JSON with its buffers beside it or within it.

use std::path::Path;

use base64::Engine;
use glam::{Mat4, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Accessor, Document, Gltf, Primitive, Semantic};

use super::parts::Parts;
use crate::formats::file::{Fault, read_file};
use crate::{Mesh, limits};

/// Extensions whose names hold one of these change only how a model looks.
const LOOKS_ONLY: [&str; 3] = ["_materials_", "_texture_", "_lights_"];

/// A file, opened and with its buffers loaded.
pub struct File<'a> {
    document: Document,
    buffers: Vec<Vec<u8>>,
    path: &'a Path,
}

pub fn read(bytes: &[u8], path: &Path) -> Result<Parts, Fault> {
    let file = File::open(bytes, path, |extension| LOOKS_ONLY.iter().any(|part| extension.contains(part)))?;
    let mut parts = Parts::default();
    for (primitive, transform) in file.primitives()? {
        add_primitive(&mut parts, &primitive, transform, &file)?;
    }
    Ok(parts)
}

#[cfg(feature = "scene")]
pub fn linked_files(bytes: &[u8], path: &Path) -> Vec<std::path::PathBuf> {
    let root = open(bytes, |_| true).map(|(document, _)| document.into_json()).unwrap_or_default();
    let uris = root.buffers.iter().map(|buffer| &buffer.uri).chain(root.images.iter().map(|image| &image.uri));
    let names = uris.flatten().filter(|uri| !uri.starts_with("data:")).flat_map(|uri| urlencoding::decode(uri));
    names.map(|name| path.with_file_name("").join(&*name)).collect()
}

impl<'a> File<'a> {
    /// `can_do` says which of the extensions that a file needs are no bar to reading it.
    pub fn open(bytes: &[u8], path: &'a Path, can_do: fn(&str) -> bool) -> Result<Self, Fault> {
        let (document, mut blob) = open(bytes, can_do)?;
        let mut file = Self { document, buffers: Vec::new(), path };
        for buffer in file.document.buffers() {
            let fault = |cause| Fault::new(format!("its buffer {}: {cause}", buffer.index()));
            let bytes = match buffer.source() {
                gltf::buffer::Source::Bin => blob.take().unwrap_or_default(),
                gltf::buffer::Source::Uri(uri) => file.fetch(uri).map_err(fault)?,
            };
            if bytes.len() < buffer.length() {
                return Err(fault(format!("it is cut short, at {} of {} bytes", bytes.len(), buffer.length())));
            }
            file.buffers.push(bytes);
        }
        Ok(file)
    }

    /// The bytes that are in a URI, or in the file beside this one that it names.
    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>, String> {
        if let Some((_, data)) = uri.strip_prefix("data:").and_then(|uri| uri.split_once(";base64,")) {
            return base64::prelude::BASE64_STANDARD.decode(data).map_err(|cause| cause.to_string());
        }
        let name = urlencoding::decode(uri).map_err(|cause| cause.to_string())?;
        read_file(&self.path.with_file_name("").join(&*name), limits::MESH_FILE_BYTES)
            .map_err(|cause| cause.to_string())
    }

    /// An image's bytes. The crate's own way to them panics at one that has no source or no type.
    #[cfg(feature = "render")]
    pub fn image(&self, index: usize) -> Result<Vec<u8>, String> {
        let image = &self.document.as_json().images[index];
        let view = image.buffer_view.and_then(|view| self.document.views().nth(view.value()));
        let within = view.and_then(|view| self.buffer(&view.buffer())?.get(view.offset()..)?.get(..view.length()));
        match &image.uri {
            Some(uri) => self.fetch(uri),
            None => within.map(<[u8]>::to_vec).ok_or_else(|| "it has no bytes, or runs past its buffer".into()),
        }
    }

    pub fn buffer(&self, buffer: &gltf::Buffer<'_>) -> Option<&[u8]> {
        self.buffers.get(buffer.index()).map(Vec::as_slice)
    }

    /// Those of its scene, each with where its node puts it.
    pub fn primitives(&self) -> Result<Vec<(Primitive<'_>, Mat4)>, Fault> {
        let Some(scene) = self.document.default_scene().or_else(|| self.document.scenes().next()) else {
            return Ok(self
                .document
                .meshes()
                .flat_map(|mesh| mesh.primitives())
                .map(|part| (part, Mat4::IDENTITY))
                .collect());
        };
        let (mut primitives, mut visited) = (Vec::new(), vec![false; self.document.nodes().len()]);
        let mut nodes = Vec::from_iter(scene.nodes().map(|node| (node, Mat4::IDENTITY)));
        while let Some((node, parent)) = nodes.pop() {
            if std::mem::replace(&mut visited[node.index()], true) {
                return Err(Fault::new(format!(
                    "its node {} is in the scene twice, or is its own ancestor",
                    node.index()
                )));
            }
            let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
            primitives.extend(node.mesh().into_iter().flat_map(|mesh| mesh.primitives()).map(|part| (part, transform)));
            Mesh::check_size(0, primitives.len() as u64).map_err(Fault::new)?;
            nodes.extend(node.children().map(|child| (child, transform)));
        }
        Ok(primitives)
    }
}

fn open(bytes: &[u8], can_do: fn(&str) -> bool) -> Result<(Document, Option<Vec<u8>>), Fault> {
    if let Some([_, _, length]) = bytes.as_chunks::<4>().0.first_chunk::<3>().filter(|[magic, ..]| magic == b"glTF") {
        let length = u32::from_le_bytes(*length) as usize;
        if !(12..=bytes.len()).contains(&length) {
            return Err(Fault::new(format!("it is cut short or damaged, at {} of {length} bytes", bytes.len())));
        }
    }
    let invalid = |cause: gltf::Error| Fault::new(format!("it is not valid glTF: {:.300}", cause.to_string()));
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes).map_err(invalid)?;
    let mut root = document.into_json();
    if let Some(name) = std::mem::take(&mut root.extensions_required).into_iter().find(|name| !can_do(name)) {
        return Err(Fault::new(format!(
            "it needs the extension {name:.80}: export it without compression or extensions"
        )));
    }
    // The crate's validation indexes the accessors before it has checked the index.
    let mut attributes = root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|part| part.attributes.values());
    if let Some(index) = attributes.find(|index| index.value() >= root.accessors.len()) {
        return Err(Fault::new(format!("it is not valid glTF: it has no accessor {index}")));
    }
    Ok((Document::from_json(root).map_err(invalid)?, blob))
}

/// The crate's readers take an accessor's type and sizes on trust.
pub fn check_accessor(accessor: &Accessor<'_>, dimensions: Dimensions, types: &[DataType]) -> Result<(), Fault> {
    let fits = |view: gltf::buffer::View<'_>, offset: usize, count: usize, size: usize| {
        let (stride, within) = (view.stride().unwrap_or(size), |end: usize| end <= view.buffer().length());
        let end =
            count.checked_sub(1).and_then(|last| last.checked_mul(stride)?.checked_add(offset)?.checked_add(size));
        stride >= size
            && end.is_some_and(|end| end <= view.length())
            && view.offset().checked_add(view.length()).is_some_and(within)
    };
    let dense = accessor.view().is_none_or(|view| fits(view, accessor.offset(), accessor.count(), accessor.size()));
    let sparse = accessor.sparse().is_none_or(|sparse| {
        let (indices, values) = (sparse.indices(), sparse.values());
        fits(indices.view(), indices.offset(), sparse.count(), indices.index_type().size())
            && fits(values.view(), values.offset(), sparse.count(), accessor.size())
    });
    if accessor.dimensions() == dimensions
        && types.contains(&accessor.data_type())
        && accessor.count() > 0
        && dense
        && sparse
    {
        return Ok(());
    }
    Err(Fault::new(format!("its accessor {} is empty, of the wrong type, or runs past its buffer", accessor.index())))
}

pub fn add_primitive(
    parts: &mut Parts,
    primitive: &Primitive<'_>,
    transform: Mat4,
    file: &File<'_>,
) -> Result<(), Fault> {
    let mode = primitive.mode();
    let has_faces = matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
    let Some(positions) = primitive.get(&Semantic::Positions).filter(|_| has_faces) else { return Ok(()) };
    check_accessor(&positions, Dimensions::Vec3, &[DataType::F32])?;
    if let Some(indices) = primitive.indices() {
        check_accessor(&indices, Dimensions::Scalar, &[DataType::U8, DataType::U16, DataType::U32])?;
    }
    let corners = primitive.indices().map_or(positions.count(), |indices| indices.count());
    let triangles = if mode == Mode::Triangles { corners / 3 } else { corners.saturating_sub(2) };
    parts.make_room(positions.count(), triangles)?;

    let reader = primitive.reader(|buffer| file.buffer(&buffer));
    let vertices = reader.read_positions().into_iter().flatten().take(positions.count());
    let vertices = Vec::from_iter(vertices.map(|vertex| transform.transform_point3(Vec3::from(vertex))));
    let indices = match reader.read_indices() {
        Some(indices) => Vec::from_iter(indices.into_u32().take(corners)),
        None => Vec::from_iter(0..corners as u32),
    };
    // A mirroring node turns its triangles over.
    let is_mirrored = transform.determinant() < 0.0;
    let triangle = |index: usize| {
        let [a, b, c] = match mode {
            Mode::TriangleStrip => [index, index + 1 + index % 2, index + 2 - index % 2],
            Mode::TriangleFan => [0, index + 1, index + 2],
            _ => [3 * index, 3 * index + 1, 3 * index + 2],
        };
        if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| indices.get(corner).copied().unwrap_or(u32::MAX))
    };
    parts.add(vertices, (0..triangles).map(triangle))
}
