//! Grids of the water's velocity.

use std::sync::Arc;

use glam::{DVec3, UVec3, Vec3, Vec3Swizzles};

use super::bounds::Bounds;
use super::point::{check_point, check_velocity};
use crate::error::check;
use crate::{Error, Point, Result, limits};

/// A grid of the water's velocity, which is added to each school's [`current`](crate::School::current) where it lies.
///
/// The sample in column `c`, row `r` and layer `l` stands at (x, y, z) = `origin + (c, l, r) × cell_size`. The flow is
/// linear between samples, and zero outside the grid. A grid of one layer is a map, and holds at every depth. Clones
/// share their samples.
#[derive(Clone, PartialEq)]
pub struct Flow {
    /// Columns, rows and layers.
    size: UVec3,
    cell_size: f64,
    origin: DVec3,
    samples: Arc<Vec<Vec3>>,
}

impl Flow {
    /// A grid of `[columns, rows, layers]` samples, `cell_size` metres apart, with the first at the origin.
    /// `velocities` holds them row by row and then layer by layer, in metres a second.
    ///
    /// # Errors
    /// [`Error::Invalid`] for fewer than two columns or rows, more than [`limits::FLOW_SAMPLES`], a list of the wrong
    /// length, or a cell size or a velocity out of range.
    pub fn new<V: Into<Vec3> + Copy>(size: [u32; 3], cell_size: f64, velocities: &[V]) -> Result<Self> {
        Self::check_size(size)?;
        check("cell_size", cell_size, 0.01..=10_000.0)?;
        Ok(Self { size: size.into(), cell_size, origin: DVec3::ZERO, samples: Arc::new(checked(size, velocities)?) })
    }

    /// Moves the first sample to this point.
    ///
    /// # Errors
    /// [`Error::Invalid`] beyond [`limits::WORLD`].
    pub fn with_origin(self, origin: impl Into<Point>) -> Result<Self> {
        let origin = origin.into().0;
        check_point("origin", origin)?;
        Ok(Self { origin, ..self })
    }

    /// The number of columns, rows and layers.
    pub fn size(&self) -> [u32; 3] {
        self.size.to_array()
    }

    /// The distance between samples, in metres.
    pub fn cell_size(&self) -> f64 {
        self.cell_size
    }

    /// Where the first sample is, in metres.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// The velocity at a point, in metres a second.
    pub fn velocity_at(&self, point: impl Into<Point>) -> Vec3 {
        let point = point.into().0;
        if !self.bounds().holds(point) {
            return Vec3::ZERO;
        }
        let last = self.size - 1;
        let cells = ((point - self.origin).xzy() / self.cell_size).clamp(DVec3::ZERO, last.as_dvec3());
        let corners = (0..8).map(|corner| {
            let side = UVec3::new(corner, corner >> 1, corner >> 2) & 1;
            let weight = (1.0 - (side.as_dvec3() - cells.fract()).abs()).element_product();
            self.samples[self.index((cells.as_uvec3() + side).min(last))] * weight as f32
        });
        corners.sum()
    }

    pub(crate) fn check_size(size: [u32; 3]) -> Result<()> {
        let samples: u128 = size.map(u128::from).iter().product();
        if size[0] < 2 || size[1] < 2 || !(1..=limits::FLOW_SAMPLES.into()).contains(&samples) {
            let fix = format!("use at least 2 × 2 × 1 samples, and at most {} in all", limits::FLOW_SAMPLES);
            return Err(Error::invalid("size", format!("{size:?}"), fix));
        }
        Ok(())
    }

    pub(crate) fn check_list(flows: &[Self]) -> Result<()> {
        let samples = Self::samples_in(flows);
        if flows.len() > limits::FLOWS as usize || samples > limits::FLOW_SAMPLES as usize {
            let fix = format!("set at most {}, with {} samples in all", limits::FLOWS, limits::FLOW_SAMPLES);
            return Err(Error::invalid("flows", format!("{} long, with {samples} samples", flows.len()), fix));
        }
        Ok(())
    }

    pub(crate) fn samples_in(flows: &[Self]) -> usize {
        flows.iter().map(|flow| flow.samples.len()).sum()
    }

    pub(crate) fn samples(&self) -> &Arc<Vec<Vec3>> {
        &self.samples
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let extent = (self.size - 1).xzy().as_dvec3() * self.cell_size;
        let depth = if self.size.z == 1 { DVec3::Y * 4.0 * f64::from(limits::HEIGHT) } else { DVec3::ZERO };
        Bounds::of_points([self.origin - depth, self.origin + extent + depth])
    }

    fn index(&self, sample: UVec3) -> usize {
        ((sample.z * self.size.y + sample.y) * self.size.x + sample.x) as usize
    }

    /// Overwrites a box, and returns the stretch of samples that each of its rows is.
    pub(crate) fn update<V: Into<Vec3> + Copy>(
        &mut self,
        start: UVec3,
        size: UVec3,
        velocities: &[V],
    ) -> Result<Vec<std::ops::Range<usize>>> {
        if start.saturating_add(size).cmpgt(self.size).any() {
            let fix = format!("from {start} it must end within the flow's {} samples", self.size);
            return Err(Error::invalid("size", size, fix));
        }
        let velocities = checked(size.into(), velocities)?;
        let rows = velocities.chunks(size.x.max(1) as usize).zip(0..).map(|(velocities, row)| {
            let first = self.index(start + UVec3::new(0, row % size.y, row / size.y));
            Arc::make_mut(&mut self.samples)[first..][..velocities.len()].copy_from_slice(velocities);
            first..first + velocities.len()
        });
        Ok(rows.collect())
    }
}

impl std::fmt::Debug for Flow {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Flow({} samples, {} m apart, from {})", self.size, self.cell_size, self.origin)
    }
}

fn checked<V: Into<Vec3> + Copy>([columns, rows, layers]: [u32; 3], velocities: &[V]) -> Result<Vec<Vec3>> {
    let samples = columns * rows * layers;
    if velocities.len() != samples as usize {
        let fix = format!("give {columns} columns × {rows} rows × {layers} layers = {samples} velocities");
        return Err(Error::invalid("velocities", format!("{} long", velocities.len()), fix));
    }
    let velocities = velocities.iter().enumerate().map(|(index, &velocity)| {
        check_velocity(format_args!("velocities[{index}]"), velocity.into(), limits::CURRENT).map(|()| velocity.into())
    });
    velocities.collect()
}
