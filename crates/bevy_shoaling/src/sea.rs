//! The simulation as a resource, and the encoder that gathers a frame's work for it.
//!
//! The simulation lives in the main world, so that game code reaches it without a lock. Its work is submitted during
//! extraction, while the render thread rests: a submit from an ordinary system could race with a window's resize.

use bevy::prelude::*;
use shoaling::{Clock, SchoolId, Simulation, wgpu};

use crate::complaint::Complaint;
use crate::schools::Register;

/// The simulation and its clock. It is missing if Bevy has no device, or one that cannot run the simulation.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_shoaling::Sea;
/// use bevy_shoaling::shoaling::{Census, Pending};
///
/// fn count_fish(mut sea: ResMut<Sea>, mut asked: Local<Option<Pending<Census>>>) -> Result {
///     if let Some(census) = asked.as_mut().and_then(Pending::try_take) {
///         *asked = None;
///         for summary in census?.schools {
///             info!("{:?} has {} fish", sea.entity(summary.school), summary.count);
///         }
///     }
///     if asked.is_none() {
///         *asked = Some(sea.record(|simulation, encoder| simulation.census(encoder))?);
///     }
///     Ok(())
/// }
/// ```
#[derive(Resource)]
pub struct Sea {
    pub(crate) simulation: Simulation,
    pub(crate) register: Register,
    clock: Clock,
    device: wgpu::Device,
    /// The work since the last submit.
    encoder: Option<wgpu::CommandEncoder>,
}

impl Sea {
    pub(crate) fn new(device: &wgpu::Device, step_rate: f64) -> shoaling::Result<Self> {
        let simulation = Simulation::new(device, step_rate)?;
        let mut clock = Clock::new(step_rate)?;
        // Virtual time has its own cap, `max_delta`. A second one would hold the fish back when the game is sped up.
        clock.set_max_steps(u32::MAX);
        Ok(Self { simulation, register: Register::default(), clock, device: device.clone(), encoder: None })
    }

    /// The simulation, for what the host knows at once: its schools, the floor's height, the steps taken.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// The simulation, for what no component covers, such as placing fish or editing terrain. Threats, obstacles and
    /// solids set here are replaced before the next step, and edits to a [`School`](crate::School)'s school when it
    /// next changes.
    pub fn simulation_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }

    /// Lends the simulation and this frame's encoder, to ask about fish, or to catch or hold them. The plugin submits
    /// the work, and a [`Pending`](shoaling::Pending) answer arrives a frame or two later.
    pub fn record<T>(&mut self, work: impl FnOnce(&mut Simulation, &mut wgpu::CommandEncoder) -> T) -> T {
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some("shoaling") };
        let encoder = self.encoder.get_or_insert_with(|| self.device.create_command_encoder(&descriptor));
        work(&mut self.simulation, encoder)
    }

    /// The school of an entity, from the [`ShoalingSystems`](crate::ShoalingSystems) that spawn it.
    pub fn school(&self, entity: Entity) -> Option<SchoolId> {
        self.register.school(entity)
    }

    /// The entity of a school, while both live.
    pub fn entity(&self, school: SchoolId) -> Option<Entity> {
        let entity = Entity::try_from_bits(self.simulation.school(school).ok()?.label)?;
        (self.school(entity) == Some(school)).then_some(entity)
    }

    pub(crate) fn fraction(&self) -> f32 {
        self.clock.fraction()
    }

    pub(crate) fn submit(&mut self, queue: &wgpu::Queue) {
        queue.submit(self.encoder.take().map(wgpu::CommandEncoder::finish));
    }
}

pub fn step(time: Res<Time<Virtual>>, mut sea: ResMut<Sea>, mut complaint: Local<Complaint>) {
    let steps = sea.clock.advance(time.delta());
    complaint.check("a step", sea.record(|simulation, encoder| (0..steps).try_for_each(|_| simulation.step(encoder))));
}
