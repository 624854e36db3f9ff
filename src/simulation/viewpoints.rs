//! Far schools take fewer steps.

use crate::gpu::layout::LONGEST_LEAP;
#[cfg(doc)]
use crate::{Error, limits};
use crate::{Result, Simulation, Viewpoint};

/// # Open worlds
impl Simulation {
    /// Replaces the places that the world is seen from, for the steps recorded from now on. Set them as often as they
    /// move. With none, which is the default, every school takes every step.
    ///
    /// A school that is far from them all takes fewer and longer steps, down to an eighth if its species bears that,
    /// or sleeps. It is drawn as smoothly as ever, but read-backs and events may be up to seven steps ahead for it.
    /// Schools that may meet step together, at the rate of the nearest. One that is near a threat, a lure or a moving
    /// solid takes every step.
    ///
    /// ```
    /// # use shoaling::{Headless, Simulation, Viewpoint};
    /// # let mut simulation = Simulation::new(Headless::new()?.device(), 60.0)?;
    /// simulation.set_viewpoints(&[Viewpoint::new([0.0, -3.0, 8.0], 100.0).with_sleep_beyond(1500.0)])?;
    /// # Ok::<(), shoaling::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Invalid`] for more than [`limits::VIEWPOINTS`], a number out of range, or a `sleep_beyond` that is less
    /// than its `full_rate_within`.
    pub fn set_viewpoints(&mut self, viewpoints: &[Viewpoint]) -> Result<()> {
        Viewpoint::check_list(viewpoints)?;
        viewpoints.clone_into(&mut self.around.viewpoints);
        Ok(())
    }

    /// Whether the GPU is to say which schools take the coming step. It goes on for as long as any can be in a leap.
    pub(super) fn prepare_schedule(&mut self) -> Result<bool> {
        if !self.around.viewpoints.is_empty() || self.roster.carried_at == Some(self.steps) {
            self.schedule()?;
        } else if self.steps == self.scheduled_until && self.steps > 0 {
            // The GPU has written to them, and its last steps may have been lost.
            self.gpu.tables.schools.mark_all_changed();
        }
        Ok(self.steps < self.scheduled_until)
    }

    pub(super) fn schedule(&mut self) -> Result<()> {
        self.gpu.make_room_for_strides()?;
        self.scheduled_until = self.steps + u64::from(LONGEST_LEAP);
        Ok(())
    }

    /// Whether the strides say anything of the fish as they are.
    pub(super) fn has_strides(&self) -> bool {
        self.gpu.buffers.capacity.has_strides && self.steps <= self.scheduled_until
    }
}
