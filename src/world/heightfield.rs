//! The floor: a flat bed, or a grid of heights that can slide over a larger world.

use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2};

use crate::error::check;
use crate::world::point::{check_height, check_map_point};
use crate::{Error, Result, limits};

/// A grid of the heights of the floor, or of the water, with a bilinear surface between them.
///
/// The sample in column `c` and row `r` stands at (x, z) = `origin + (c, r) × cell_size`. Ground outside the grid, or
/// in a cell that touches a sample with [no data](Self::NO_DATA), is dry land, and water there is not raised. Clones
/// share their samples.
#[derive(Clone)]
pub struct Heightfield {
    size: UVec2,
    cell_size: f64,
    origin: DVec2,
    /// Rows wrap round both ways, as in the texture, so that sliding moves no sample that stays.
    samples: Arc<Vec<f32>>,
    /// Where the first sample is stored.
    wrap: UVec2,
}

/// A rectangle of samples: its first column and row, and its size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub start: UVec2,
    pub size: UVec2,
}

impl Rect {
    fn samples(self) -> impl Iterator<Item = UVec2> {
        (0..self.size.y).flat_map(move |row| (0..self.size.x).map(move |column| self.start + UVec2::new(column, row)))
    }
}

impl Heightfield {
    /// The value of a sample whose height is not known. Any NaN will do.
    pub const NO_DATA: f32 = f32::NAN;

    /// A grid of `[columns, rows]` samples, `cell_size` metres apart, with the first at the origin. `heights` holds
    /// them row by row, in metres, as a slice or a `Vec`.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a side is under 2 or over [`limits::HEIGHTFIELD_SIDE`], the length of `heights` does not
    /// match, or the cell size or a height is out of range.
    pub fn new(size: [u32; 2], cell_size: f64, heights: impl AsRef<[f32]> + Into<Vec<f32>>) -> Result<Self> {
        let size = UVec2::from(size);
        Self::check_size(size.x.into(), size.y.into())?;
        check("cell_size", cell_size, 0.01..=10_000.0)?;
        check_heights(size, heights.as_ref())?;
        Ok(Self { size, cell_size, origin: DVec2::ZERO, samples: Arc::new(heights.into()), wrap: UVec2::ZERO })
    }

    /// Moves the first sample to this x and z, in metres.
    ///
    /// # Errors
    /// [`Error::Invalid`] beyond [`limits::WORLD`].
    pub fn with_origin(self, origin: impl Into<DVec2>) -> Result<Self> {
        let origin = origin.into();
        check_map_point("origin", origin)?;
        Ok(Self { origin, ..self })
    }

    /// The number of columns and rows.
    pub fn size(&self) -> [u32; 2] {
        self.size.to_array()
    }

    /// The distance between samples, in metres.
    pub fn cell_size(&self) -> f64 {
        self.cell_size
    }

    /// The x and z of the first sample, in metres.
    pub fn origin(&self) -> DVec2 {
        self.origin
    }

    /// The height at an x and z, in metres. `None` off the grid and beside samples without data.
    pub fn height_at(&self, point: impl Into<DVec2>) -> Option<f32> {
        let point = (point.into() - self.origin) / self.cell_size;
        if !(point.cmpge(DVec2::ZERO).all() && point.cmple((self.size - 1).as_dvec2()).all()) {
            return None;
        }
        let cell = point.as_uvec2().min(self.size - 2);
        let within = point - cell.as_dvec2();
        let along = |row| {
            let [left, right] =
                [0, 1].map(|column| f64::from(self.samples[self.index(cell + UVec2::new(column, row))]));
            left + (right - left) * within.x
        };
        Some((along(0) + (along(1) - along(0)) * within.y) as f32).filter(|height| !height.is_nan())
    }

    /// The heights of a cell's corners, row by row. `None` off the grid and beside samples without data.
    pub(crate) fn corners(&self, cell: IVec2) -> Option<[f64; 4]> {
        let cell = UVec2::try_from(cell).ok().filter(|cell| cell.cmplt(self.size - 1).all())?;
        let heights =
            [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| self.samples[self.index(cell + corner)]);
        heights.iter().all(|height| !height.is_nan()).then(|| heights.map(f64::from))
    }

    pub(crate) fn check_size(columns: u64, rows: u64) -> Result<()> {
        check("columns", columns, 2..=limits::HEIGHTFIELD_SIDE.into())?;
        check("rows", rows, 2..=limits::HEIGHTFIELD_SIDE.into())
    }

    pub(crate) fn whole(&self) -> Rect {
        Rect { start: UVec2::ZERO, size: self.size }
    }

    /// Every sample, row by row.
    pub(crate) fn heights(&self) -> impl Iterator<Item = f32> {
        self.whole().samples().map(|sample| self.samples[self.index(sample)])
    }

    pub(crate) fn wrap(&self) -> UVec2 {
        self.wrap
    }

    /// A sample by where it is stored.
    pub(crate) fn stored(&self, column: u32, row: u32) -> f32 {
        self.samples[(row * self.size.x + column) as usize]
    }

    fn index(&self, sample: UVec2) -> usize {
        let stored = (sample + self.wrap) % self.size;
        (stored.y * self.size.x + stored.x) as usize
    }

    /// Overwrites a rectangle, and returns the stored rectangles that changed.
    pub(crate) fn update(&mut self, rect: Rect, heights: &[f32]) -> Result<Vec<Rect>> {
        if rect.start.saturating_add(rect.size).cmpgt(self.size).any() {
            let fix = format!("from {} it must end within the heightfield's {} samples", rect.start, self.size);
            return Err(Error::invalid("size", rect.size, fix));
        }
        check_heights(rect.size, heights)?;
        Ok(self.write(rect, heights))
    }

    fn write(&mut self, rect: Rect, heights: &[f32]) -> Vec<Rect> {
        let (size, wrap) = (self.size, self.wrap);
        let samples = Arc::make_mut(&mut self.samples);
        for (sample, height) in rect.samples().zip(heights) {
            let stored = (sample + wrap) % size;
            samples[(stored.y * size.x + stored.x) as usize] = *height;
        }
        let start = (rect.start + wrap) % size;
        let before_seam = rect.size.min(size - start);
        let pieces = |axis: usize| [(start[axis], before_seam[axis]), (0, rect.size[axis] - before_seam[axis])];
        let rects = pieces(0).into_iter().flat_map(|(column, columns)| {
            pieces(1).map(|(row, rows)| Rect { start: UVec2::new(column, row), size: UVec2::new(columns, rows) })
        });
        rects.filter(|rect| rect.size.min_element() > 0).collect()
    }

    /// Moves the window by whole samples, and returns the stored rectangles that changed.
    pub(crate) fn slide(&mut self, by: IVec2, mut height_at: impl FnMut(DVec2) -> f32) -> Result<Vec<Rect>> {
        let origin = self.origin + by.as_dvec2() * self.cell_size;
        check_map_point("origin", origin)?;

        // The new columns at full height, then the new rows beside them.
        let fresh = UVec2::new(by.x.unsigned_abs(), by.y.unsigned_abs()).min(self.size);
        let edge = UVec2::select(by.cmpgt(IVec2::ZERO), self.size - fresh, UVec2::ZERO);
        let kept_from = if by.x > 0 { 0 } else { fresh.x };
        let strips = [
            Rect { start: UVec2::new(edge.x, 0), size: UVec2::new(fresh.x, self.size.y) },
            Rect { start: UVec2::new(kept_from, edge.y), size: UVec2::new(self.size.x - fresh.x, fresh.y) },
        ];
        let heights: [Vec<f32>; 2] = strips.map(|strip| {
            strip.samples().map(|sample| height_at(origin + sample.as_dvec2() * self.cell_size)).collect()
        });
        strips.iter().zip(&heights).try_for_each(|(strip, heights)| check_heights(strip.size, heights))?;

        self.origin = origin;
        self.wrap = (self.wrap + by.rem_euclid(self.size.as_ivec2()).as_uvec2()) % self.size;
        Ok(strips.into_iter().zip(&heights).flat_map(|(strip, heights)| self.write(strip, heights)).collect())
    }
}

impl std::fmt::Debug for Heightfield {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Heightfield({} samples, {} m apart, from {})", self.size, self.cell_size, self.origin)
    }
}

fn check_heights(size: UVec2, heights: &[f32]) -> Result<()> {
    let samples = size.as_i64vec2().element_product();
    if heights.len() as i64 != samples {
        let fix = format!("give {} columns × {} rows = {samples} heights", size.x, size.y);
        return Err(Error::invalid("heights", format!("{} long", heights.len()), fix));
    }
    match heights.iter().position(|height| height.abs() > limits::HEIGHT) {
        Some(index) => check_height(format_args!("heights[{index}]"), heights[index]),
        None => Ok(()),
    }
}

/// Which of a world's two heightfields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sheet {
    Floor,
    Surface,
}

/// What lies under the water.
#[derive(Clone, Debug)]
pub(crate) enum Floor {
    Flat(f32),
    Field(Heightfield),
}

impl Floor {
    pub fn field(&self) -> Option<&Heightfield> {
        if let Self::Field(field) = self { Some(field) } else { None }
    }

    pub fn height_at(&self, point: DVec2) -> Option<f32> {
        match self {
            Self::Flat(height) => Some(*height),
            Self::Field(field) => field.height_at(point),
        }
    }
}
