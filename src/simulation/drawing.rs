//! The one view of a simulation that drawing has.

use std::collections::BTreeMap;

use glam::DVec3;

use crate::gpu::Gpu;
use crate::gpu::stretches::Stretches;
use crate::{Result, Simulation, wgpu};

/// The fish as they are at a point in an encoder.
pub struct Drawable<'a> {
    pub gpu: &'a mut Gpu,
    pub fish_by_look: &'a BTreeMap<u32, u32>,
    /// No fish lies in this slot or beyond.
    pub slots: u32,
    /// Whether schools may be in leaps.
    pub has_strides: bool,
    /// Those that may hold a fish in view.
    pub in_view: Stretches,
}

impl Simulation {
    /// `may_show` is given the centre and the radius of a ball.
    pub(crate) fn drawable(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        may_show: impl Fn(DVec3, f64) -> bool,
    ) -> Result<Drawable<'_>> {
        let in_view = self.slots_in_reach(encoder, may_show)?;
        self.sync(encoder)?;
        Ok(Drawable {
            has_strides: self.has_strides(),
            gpu: &mut self.gpu,
            fish_by_look: &self.roster.totals.fish_by_look,
            slots: self.roster.slot_end(),
            in_view,
        })
    }
}
