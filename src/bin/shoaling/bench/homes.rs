//! The shoals that `ocean`, `reef` and `world` all have.

use shoaling::glam::DVec3;

pub const STEP_RATE: f64 = 60.0;
pub const SHOAL_FISH: u32 = 1000;
pub const HOME_RADIUS: f32 = 21.0;

/// A square of homes, one for each shoal.
pub struct Homes {
    pub count: u32,
    pub across: u32,
    /// In metres.
    pub apart: f64,
}

impl Homes {
    pub const APART: f64 = 3.0 * HOME_RADIUS as f64;

    pub fn for_fish(fish: u32) -> Self {
        let count = fish.div_ceil(SHOAL_FISH);
        Self { count, across: count.isqrt() + 1, apart: Self::APART }
    }

    pub fn at(&self, index: u32) -> DVec3 {
        let [x, z] =
            [index % self.across, index / self.across].map(|cell| f64::from(cell) - f64::from(self.across) / 2.0);
        DVec3::new(x, 0.0, z) * self.apart
    }
}
