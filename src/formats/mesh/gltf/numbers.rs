//! Rows of numbers, read in place from the bytes that hold them.

use std::ops::{Deref, Range};
use std::sync::Arc;

pub const FLOAT: u32 = 5126;
const BYTE: u32 = 5120;
const UNSIGNED_BYTE: u32 = 5121;
const SHORT: u32 = 5122;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;

/// A part of a buffer, which it shares.
#[derive(Clone, Default)]
pub struct Bytes {
    whole: Arc<Vec<u8>>,
    part: Range<usize>,
}

impl Bytes {
    pub fn part(&self, offset: usize, length: usize) -> Option<Self> {
        let start = self.part.start.checked_add(offset)?;
        let end = start.checked_add(length).filter(|end| *end <= self.part.end)?;
        Some(Self { whole: self.whole.clone(), part: start..end })
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self { part: 0..bytes.len(), whole: Arc::new(bytes) }
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.whole[self.part.clone()]
    }
}

/// What each row of an accessor holds.
#[derive(Clone, Copy)]
pub struct Format {
    pub component: u32,
    pub width: usize,
    pub is_normalized: bool,
}

impl Format {
    /// The bytes of a number, and the value that stands for one where it is normalised.
    fn size_and_unit(self) -> Option<(usize, f32)> {
        let (size, unit) = match self.component {
            BYTE => (1, 127.0),
            UNSIGNED_BYTE => (1, 255.0),
            SHORT => (2, 32_767.0),
            UNSIGNED_SHORT => (2, 65_535.0),
            UNSIGNED_INT => (4, u32::MAX as f32),
            FLOAT => (4, 1.0),
            _ => return None,
        };
        Some((size, if self.is_normalized { unit } else { 1.0 }))
    }

    pub fn unit(self) -> f32 {
        self.size_and_unit().map_or(1.0, |(_, unit)| unit)
    }
}

/// An accessor. Without bytes it is all zeros, but for the rows that a sparse one replaces.
#[derive(Clone)]
pub struct Numbers {
    pub rows: usize,
    pub format: Format,
    size: usize,
    unit: f32,
    stride: usize,
    bytes: Option<Bytes>,
    /// The indices of the replaced rows, which rise, and their values.
    sparse: Option<Box<[Numbers; 2]>>,
}

impl Numbers {
    /// `stored` is a view, an offset in it and a stride, which is zero for packed rows. `None` if they do not fit.
    pub fn new(rows: usize, format: Format, stored: Option<(Bytes, usize, usize)>) -> Option<Self> {
        let (size, unit) = format.size_and_unit()?;
        let (last, row_bytes) = (rows.checked_sub(1)?, size * format.width);
        let mut numbers = Self { rows, format, size, unit, stride: row_bytes, bytes: None, sparse: None };
        if let Some((view, offset, stride)) = stored {
            numbers.stride =
                Some(if stride == 0 { row_bytes } else { stride }).filter(|stride| *stride >= row_bytes)?;
            numbers.bytes = Some(view.part(offset, last.checked_mul(numbers.stride)?.checked_add(row_bytes)?)?);
        }
        Some(numbers)
    }

    pub fn with_sparse(self, indices: Self, values: Self) -> Self {
        Self { sparse: Some(Box::new([indices, values])), ..self }
    }

    /// A row, with ones after its last number, as a colour's alpha needs.
    pub fn row<const N: usize>(&self, row: usize) -> [f32; N] {
        let (source, row) = self.source_of(row);
        std::array::from_fn(|column| match column < self.format.width {
            true if self.format.is_normalized => (source.stored(row, column) as f32 / self.unit).max(-1.0),
            true => source.stored(row, column) as f32,
            false => 1.0,
        })
    }

    pub fn index(&self, row: usize) -> u32 {
        let (source, row) = self.source_of(row);
        source.stored(row, 0) as u32
    }

    /// The number of rows for which `is_before` holds, if those come first.
    pub fn partition_point(&self, is_before: impl Fn(usize) -> bool) -> usize {
        let mut range = 0..self.rows;
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            range = if is_before(middle) { middle + 1..range.end } else { range.start..middle };
        }
        range.start
    }

    fn source_of(&self, row: usize) -> (&Self, usize) {
        let Some([indices, values]) = self.sparse.as_deref() else { return (self, row) };
        let at = indices.partition_point(|at| (indices.index(at) as usize) < row);
        if at < indices.rows && indices.index(at) as usize == row { (values, at) } else { (self, row) }
    }

    fn stored(&self, row: usize, column: usize) -> f64 {
        let Some(bytes) = &self.bytes else { return 0.0 };
        match (self.format.component, &bytes[row * self.stride + column * self.size..][..self.size]) {
            (BYTE, &[a]) => a.cast_signed().into(),
            (_, &[a]) => a.into(),
            (SHORT, &[a, b]) => i16::from_le_bytes([a, b]).into(),
            (_, &[a, b]) => u16::from_le_bytes([a, b]).into(),
            (FLOAT, &[a, b, c, d]) => f32::from_le_bytes([a, b, c, d]).into(),
            (_, word) => u32::from_le_bytes([word[0], word[1], word[2], word[3]]).into(),
        }
    }
}
