//! A file's data. A buffer is fetched, and a view unpacked, once and only if it is used.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::path::{Component, Path, PathBuf};

use base64::Engine;

use super::numbers::{Bytes, Format, Numbers};
use super::schema::{Root, SparsePart, item};
use super::{document, meshopt};
use crate::limits;

/// Gives the bytes of a file beside the one that is read.
pub type Fetch<'a> = &'a dyn Fn(&Path) -> Result<Vec<u8>, String>;

pub struct File<'a> {
    pub root: Root,
    own_buffer: Bytes,
    fetch: Fetch<'a>,
    beside: RefCell<HashMap<PathBuf, Bytes>>,
    buffers: RefCell<HashMap<usize, Bytes>>,
    views: RefCell<HashMap<usize, Bytes>>,
    bytes_left: Cell<u64>,
}

/// The file that a URI names, spelt in one way, unless it holds its data itself.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    if uri.starts_with("data:") {
        return None;
    }
    let name = String::from_utf8_lossy(&urlencoding::decode_binary(uri.as_bytes())).replace('\\', "/");
    let mut path = PathBuf::new();
    for component in Path::new(&name).components().filter(|component| *component != Component::CurDir) {
        if component == Component::ParentDir && path.file_name().is_some() {
            path.pop();
        } else {
            path.push(component);
        }
    }
    Some(path)
}

fn once<K: Hash + Eq>(
    known: &RefCell<HashMap<K, Bytes>>,
    key: K,
    make: impl FnOnce(&K) -> Result<Bytes, String>,
) -> Result<Bytes, String> {
    if let Some(bytes) = known.borrow().get(&key) {
        return Ok(bytes.clone());
    }
    make(&key).inspect(|bytes| drop(known.borrow_mut().insert(key, bytes.clone())))
}

impl<'a> File<'a> {
    pub fn open(bytes: Vec<u8>, fetch: Fetch<'a>) -> Result<Self, String> {
        let (root, buffer) = document::open(&bytes)?;
        Ok(Self {
            root,
            own_buffer: if buffer.is_empty() { None } else { Bytes::from(bytes).part(buffer.start, buffer.len()) }
                .unwrap_or_default(),
            fetch,
            beside: Default::default(),
            buffers: Default::default(),
            views: Default::default(),
            bytes_left: Cell::new(limits::MESH_FILE_BYTES),
        })
    }

    pub fn bytes_left(&self) -> u64 {
        self.bytes_left.get()
    }

    /// Counts bytes that are fetched or unpacked against the limit for all of them.
    pub fn spend(&self, bytes: usize) -> Result<(), String> {
        let too_much = || format!("its data unpacks to more than {} bytes: simplify it", limits::MESH_FILE_BYTES);
        self.bytes_left().checked_sub(bytes as u64).map(|left| self.bytes_left.set(left)).ok_or_else(too_much)
    }

    /// The bytes that are in a URI, or in the file that it names.
    pub fn fetch(&self, uri: &str) -> Result<Bytes, String> {
        let Some(path) = path_of(uri) else {
            let data = uri.split_once(";base64,").ok_or("its data is not in base64")?.1;
            return base64::prelude::BASE64_STANDARD.decode(data).map(Bytes::from).map_err(|cause| cause.to_string());
        };
        once(&self.beside, path, |path| {
            let bytes = (self.fetch)(path)?;
            self.spend(bytes.len()).map(|()| bytes.into())
        })
    }

    fn in_buffer(&self, index: usize, offset: usize, length: usize) -> Result<Bytes, String> {
        let buffer = once(&self.buffers, index, |_| match &item(&self.root.buffers, "buffer", index)?.uri {
            Some(uri) => self.fetch(uri).map_err(|cause| format!("its buffer {index}: {cause}")),
            None => Ok(self.own_buffer.clone()),
        })?;
        let short = || format!("its buffer {index} is cut short, at {} bytes", buffer.len());
        buffer.part(offset, length).ok_or_else(short)
    }

    pub fn view(&self, index: usize) -> Result<Bytes, String> {
        let view = item(&self.root.buffer_views, "buffer view", index)?;
        let Some(packing) = &view.extensions.meshopt else {
            return self.in_buffer(view.buffer, view.byte_offset, view.byte_length);
        };
        once(&self.views, index, |_| {
            let packed = self.in_buffer(packing.buffer, packing.byte_offset, packing.byte_length)?;
            self.spend(packing.count.saturating_mul(packing.byte_stride))?;
            let damaged = || format!("the meshopt data of its buffer view {index} is damaged");
            meshopt::unpack(packing, &packed).map(Bytes::from).ok_or_else(damaged)
        })
    }

    /// The format of an accessor whose rows should have so many numbers.
    pub fn format(&self, index: usize, widths: RangeInclusive<usize>) -> Result<Format, String> {
        let accessor = item(&self.root.accessors, "accessor", index)?;
        let kinds = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let kind = kinds.into_iter().find(|(name, width)| *name == accessor.r#type && widths.contains(width));
        let (_, width) = kind.ok_or_else(|| unfit(index))?;
        Ok(Format { component: accessor.component_type, width, is_normalized: accessor.normalized })
    }

    pub fn numbers(&self, index: usize, widths: RangeInclusive<usize>) -> Result<Numbers, String> {
        let (format, accessor) = (self.format(index, widths)?, &self.root.accessors[index]);
        let stored =
            |view| self.view(view).map(|bytes| (bytes, accessor.byte_offset, self.root.buffer_views[view].byte_stride));
        let numbers = Numbers::new(accessor.count, format, accessor.buffer_view.map(stored).transpose()?);
        let numbers = numbers.ok_or_else(|| unfit(index))?;
        let Some(sparse) = &accessor.sparse else { return Ok(numbers) };
        let part = |part: &SparsePart, format| {
            let stored = (self.view(part.buffer_view)?, part.byte_offset, 0);
            Numbers::new(sparse.count, format, Some(stored)).ok_or_else(|| unfit(index))
        };
        let indices = Format { component: sparse.indices.component_type, width: 1, is_normalized: false };
        Ok(numbers.with_sparse(part(&sparse.indices, indices)?, part(&sparse.values, format)?))
    }

    /// As [`numbers`](Self::numbers), for one that needs at least so many rows.
    pub fn rows(&self, index: usize, width: usize, rows: usize) -> Result<Numbers, String> {
        Some(self.numbers(index, width..=width)?).filter(|numbers| numbers.rows >= rows).ok_or_else(|| unfit(index))
    }
}

pub fn unfit(accessor: usize) -> String {
    format!("its accessor {accessor} is too short, of the wrong type, or runs past its buffer")
}
