//! The host hears what has happened.

use crate::wgpu::CommandEncoder;
use crate::{Events, Pending, Result, Simulation};

/// # Events
impl Simulation {
    /// Takes the events of every step since the last call: fish that were eaten, startled, lured or stranded. Call it
    /// once a frame, and read the answers in order.
    ///
    /// If the answer is [`Error::NotSubmitted`](crate::Error::NotSubmitted), the events were not taken, and the next
    /// call has them.
    ///
    /// ```
    /// use shoaling::{EventKind, Headless, School, Simulation, Species};
    ///
    /// let gpu = Headless::new()?;
    /// let mut simulation = Simulation::new(gpu.device(), 30.0)?;
    /// simulation.spawn(School::new(Species::herring(), 100, [0.0, 0.0], 10.0))?;
    /// simulation.spawn(School::new(Species::shark(), 1, [0.0, 0.0], 15.0))?;
    /// gpu.step(&mut simulation, 300)?;
    /// for event in gpu.ask(|encoder| simulation.take_events(encoder))?.list {
    ///     if let EventKind::Eaten { by_id, .. } = event.kind {
    ///         println!("shark {by_id} ate herring {} at {}", event.id, event.position);
    ///     }
    /// }
    /// # Ok::<(), shoaling::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfMemory`](crate::Error::OutOfMemory).
    pub fn take_events(&mut self, encoder: &mut CommandEncoder) -> Result<Pending<Events>> {
        self.sync(encoder)?;
        let steps = self.steps;
        Ok(Pending::new(self.newsreader.take(&mut self.gpu, encoder)?, move |parts| Events::decode(parts[0], steps)))
    }
}
