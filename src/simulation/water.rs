//! The water's level and its flows are set, changed and asked about.

use std::sync::Arc;

use glam::{DVec2, Vec3};

use crate::world::heightfield::{Rect, Sheet};
use crate::{Error, Flow, Heightfield, Result, Simulation};

/// # Water
impl Simulation {
    /// Raises the water by a heightfield, for a river that slopes or for swell, or with `None` levels it. It is added
    /// to each school's own [`surface`](crate::School::surface), wherever it has data. One of the same size can be set
    /// in every frame.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a side is longer than the device's largest texture.
    pub fn set_surface(&mut self, surface: Option<Heightfield>) -> Result<()> {
        self.replace_heights(Sheet::Surface, surface.as_ref())?;
        self.around.surface = surface;
        Ok(())
    }

    /// The surface's heightfield as it now is.
    pub fn surface(&self) -> Option<&Heightfield> {
        self.around.surface.as_ref()
    }

    /// As [`update_heightfield`](Self::update_heightfield), for the surface.
    ///
    /// # Errors
    /// [`Error::Invalid`] if there is no surface, the rectangle leaves it, or `heights` does not fit.
    pub fn update_surface(&mut self, start: [u32; 2], size: [u32; 2], heights: &[f32]) -> Result<()> {
        let not_set = || Error::invalid("surface", "not set", "call `set_surface` first");
        let surface = self.around.surface.as_mut().ok_or_else(not_set)?;
        let changed = surface.update(Rect { start: start.into(), size: size.into() }, heights)?;
        self.gpu.write_heights(Sheet::Surface, changed);
        Ok(())
    }

    /// What is added to each school's surface at an x and z, in metres.
    pub fn surface_offset(&self, point: impl Into<DVec2>) -> f32 {
        self.around.level_at(point.into())
    }

    /// Replaces the flows, which add up where they overlap. One that has only moved is not uploaded again.
    ///
    /// # Errors
    /// [`Error::Invalid`] for more than [`limits::FLOWS`](crate::limits::FLOWS), or more than
    /// [`limits::FLOW_SAMPLES`](crate::limits::FLOW_SAMPLES) in all.
    pub fn set_flows(&mut self, flows: &[Flow]) -> Result<()> {
        Flow::check_list(flows)?;
        let old = std::mem::replace(&mut self.around.flows, flows.to_vec());
        for (index, flow) in flows.iter().enumerate() {
            let is_there = old.get(index).is_some_and(|old| Arc::ptr_eq(old.samples(), flow.samples()))
                && Flow::samples_in(&old[..index]) == Flow::samples_in(&flows[..index]);
            if !is_there {
                self.write_flow(index, 0..flow.samples().len());
            }
        }
        self.bvhs.mark_stale();
        Ok(())
    }

    /// The flows as they now are.
    pub fn flows(&self) -> impl Iterator<Item = Flow> {
        self.around.flows.iter().cloned()
    }

    /// Overwrites a box of one flow: `size` = `[columns, rows, layers]` samples from `start`. The cost follows the box.
    ///
    /// # Errors
    /// [`Error::Invalid`] if there is no such flow, the box leaves it, or `velocities` does not fit.
    pub fn update_flow<V: Into<Vec3> + Copy>(
        &mut self,
        index: u32,
        start: [u32; 3],
        size: [u32; 3],
        velocities: &[V],
    ) -> Result<()> {
        let (index, fix) = (index as usize, format!("there are {} flows, counted from 0", self.around.flows.len()));
        let flow = self.around.flows.get_mut(index).ok_or_else(|| Error::invalid("index", index, fix))?;
        flow.update(start.into(), size.into(), velocities)?.into_iter().for_each(|row| self.write_flow(index, row));
        Ok(())
    }

    /// The flows' samples lie end to end, in the order of the list.
    fn write_flow(&mut self, index: usize, samples: std::ops::Range<usize>) {
        let first = Flow::samples_in(&self.around.flows[..index]) + samples.start;
        let texels = self.around.flows[index].samples()[samples].iter().map(|sample| sample.extend(0.0).to_array());
        self.gpu.tables.flows.write(first as u32, &Vec::from_iter(texels));
    }
}
