//! Times steps: on the GPU where the device has timestamps, and otherwise on the CPU.

use std::sync::mpsc;

use shoaling::{Result, Simulation};
use web_time::Instant;

const PASSES: usize = Simulation::PASSES.len();
const QUERIES: u32 = 2 * PASSES as u32;
const BYTES: u64 = QUERIES as u64 * wgpu::QUERY_SIZE as u64;

/// A running mean over about the last ten samples, so that a number holds still long enough to be read.
#[derive(Clone, Copy, Default)]
pub struct Smoothed(Option<f32>);

impl Smoothed {
    pub fn add(&mut self, sample: f32) {
        self.0 = Some(self.0.map_or(sample, |mean| mean + 0.1 * (sample - mean)));
    }

    pub fn get(self) -> Option<f32> {
        self.0
    }
}

/// In milliseconds.
pub enum StepTime {
    /// Each of [`Simulation::PASSES`] on the GPU. The upload and the clear before them are left out.
    Gpu(Vec<f32>),
    /// The CPU's time to record a step, which says nothing of the GPU's time to run it.
    Recording(f32),
}

pub struct StepTimer {
    timestamps: Option<Timestamps>,
    recording: Smoothed,
}

impl StepTimer {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let has_timestamps = device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        Self { timestamps: has_timestamps.then(|| Timestamps::new(device, queue)), recording: Smoothed::default() }
    }

    /// Records one step. The encoder must be submitted, or no later step is timed.
    pub fn step(&mut self, simulation: &mut Simulation, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        if let Some(timestamps) = &mut self.timestamps {
            return timestamps.step(simulation, encoder);
        }
        let start = Instant::now();
        simulation.step(encoder)?;
        self.recording.add(start.elapsed().as_secs_f32() * 1e3);
        Ok(())
    }

    /// `None` until a step has been timed.
    pub fn time(&self) -> Option<StepTime> {
        match &self.timestamps {
            Some(timestamps) => {
                timestamps.passes.into_iter().map(Smoothed::get).collect::<Option<_>>().map(StepTime::Gpu)
            }
            None => self.recording.get().map(StepTime::Recording),
        }
    }
}

/// Times one step at a time. Those recorded while its answer is on the way go untimed.
struct Timestamps {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    mapping: Option<mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>>,
    tick_milliseconds: f32,
    passes: [Smoothed; PASSES],
}

impl Timestamps {
    fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        use wgpu::BufferUsages as Usages;
        let label = Some("step timestamps");
        let buffer = |usage| {
            device.create_buffer(&wgpu::BufferDescriptor { label, size: BYTES, usage, mapped_at_creation: false })
        };
        let ty = wgpu::QueryType::Timestamp;
        Self {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor { label, ty, count: QUERIES }),
            resolved: buffer(Usages::QUERY_RESOLVE | Usages::COPY_SRC),
            readable: buffer(Usages::MAP_READ | Usages::COPY_DST),
            mapping: None,
            tick_milliseconds: queue.get_timestamp_period() * 1e-6,
            passes: Default::default(),
        }
    }

    fn step(&mut self, simulation: &mut Simulation, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        match self.mapping.as_ref().map(mpsc::Receiver::try_recv) {
            Some(Err(_)) => return simulation.step(encoder),
            Some(Ok(Ok(()))) => self.read(),
            Some(Ok(Err(_))) | None => {}
        }
        self.mapping = None;
        simulation.step_timed(encoder, &self.queries)?;
        encoder.resolve_query_set(&self.queries, 0..QUERIES, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, BYTES);
        let (sender, receiver) = mpsc::channel();
        // Sending fails only once the timer is gone.
        encoder.map_buffer_on_submit(&self.readable, wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        self.mapping = Some(receiver);
        Ok(())
    }

    fn read(&mut self) {
        if let Ok(bytes) = self.readable.get_mapped_range(..) {
            let (ticks, _) = bytes.as_chunks();
            for (pass, [begin, end]) in self.passes.iter_mut().zip(ticks.as_chunks().0) {
                // A GPU's counter may be reset between the two.
                if let Some(ticks) = u64::from_le_bytes(*end).checked_sub(u64::from_le_bytes(*begin)) {
                    pass.add(ticks as f32 * self.tick_milliseconds);
                }
            }
        }
        self.readable.unmap();
    }
}

#[cfg(test)]
mod tests {
    use shoaling::Headless;

    use super::*;

    #[test]
    fn without_timestamps_the_time_is_that_of_recording() -> Result<()> {
        let gpu = Headless::new()?;
        let mut simulation = Simulation::new(gpu.device(), 60.0)?;
        let mut timer = StepTimer { timestamps: None, recording: Smoothed::default() };
        assert!(timer.time().is_none());
        gpu.run(|encoder| timer.step(&mut simulation, encoder))?;
        assert!(matches!(timer.time(), Some(StepTime::Recording(time)) if time > 0.0));
        assert_eq!(simulation.steps(), 1);
        Ok(())
    }
}
