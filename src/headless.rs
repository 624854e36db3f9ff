//! A device of one's own, and blocking calls: for tests, tools and benchmarks.

use std::sync::{Arc, OnceLock};

use crate::{Error, Fish, Pending, Result, Simulation, wgpu};

/// Steps are submitted in batches of about this many fish-steps, well inside Windows's two-second limit.
const FISH_STEPS_PER_SUBMIT: u32 = 1 << 20;
const MAX_STEPS_PER_SUBMIT: u32 = 16;

/// A device without a window, with calls that submit and wait. Nothing else in the library does either.
///
/// It takes the fastest adapter, unless `WGPU_BACKEND` or `WGPU_POWER_PREF` says otherwise. Clones share the device.
#[derive(Clone, Debug)]
pub struct Headless {
    adapter: wgpu::Adapter,
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// The first fault that the device reported.
    fault: Arc<OnceLock<String>>,
}

impl Headless {
    /// A device with WebGPU's default limits and no optional features: what works here works anywhere.
    ///
    /// # Errors
    /// [`Error::NoAdapter`], which says what to install, or [`Error::Device`].
    pub fn new() -> Result<Self> {
        Self::with_device(|_| wgpu::DeviceDescriptor::default())
    }

    /// A device with all of the adapter's own limits, and timestamps if it has them.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_adapter_limits() -> Result<Self> {
        Self::with_device(|adapter| wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            ..Default::default()
        })
    }

    fn with_device(describe: impl FnOnce(&wgpu::Adapter) -> wgpu::DeviceDescriptor<'static>) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|cause| Error::NoAdapter { cause: cause.to_string() })?;
        let (device, queue) = pollster::block_on(adapter.request_device(&describe(&adapter))).map_err(Error::device)?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&fault), Arc::clone(&fault));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |_, cause| drop(on_loss.set(format!("it was lost ({cause})"))));
        Ok(Self { adapter, device, queue, fault })
    }

    /// The adapter.
    pub fn adapter(&self) -> &wgpu::Adapter {
        &self.adapter
    }

    /// The device, to create a [`Simulation`] on.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// The device's queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// Gives `record` a new encoder, submits it, and waits for the GPU.
    ///
    /// # Errors
    /// Those of `record`, and [`Error::Device`] once the device has reported any fault.
    pub fn run<T>(&self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<T>) -> Result<T> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let recorded = record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        let finished = self.device.poll(wgpu::PollType::wait_indefinitely());
        match (self.fault.get(), finished) {
            (Some(fault), _) => Err(Error::device(fault)),
            (None, Err(cause)) => Err(Error::device(cause)),
            (None, Ok(_)) => recorded,
        }
    }

    /// Asks a question and waits for its answer: `gpu.ask(|encoder| simulation.census(encoder))`.
    ///
    /// # Errors
    /// As [`run`](Self::run).
    pub fn ask<T>(&self, question: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<Pending<T>>) -> Result<T> {
        pollster::block_on(self.run(question)?)
    }

    /// Takes so many steps, and waits for them.
    ///
    /// # Errors
    /// As [`run`](Self::run).
    pub fn step(&self, simulation: &mut Simulation, steps: u32) -> Result<()> {
        let batch = (FISH_STEPS_PER_SUBMIT / simulation.capacity().max(1)).clamp(1, MAX_STEPS_PER_SUBMIT);
        (0..steps).step_by(batch as usize).try_for_each(|done| {
            self.run(|encoder| (0..batch.min(steps - done)).try_for_each(|_| simulation.step(encoder)))
        })
    }

    /// The bytes of a buffer that has the usage `COPY_SRC`, such as [`Instances::buffer`](crate::Instances::buffer).
    ///
    /// # Errors
    /// [`Error::Invalid`] without that usage, and as [`run`](Self::run).
    pub fn read_buffer(&self, buffer: &wgpu::Buffer) -> Result<Vec<u8>> {
        if !buffer.usage().contains(wgpu::BufferUsages::COPY_SRC) {
            return Err(Error::invalid("buffer", format!("for {:?}", buffer.usage()), "create it with `COPY_SRC`"));
        }
        if buffer.size() == 0 {
            return Ok(Vec::new());
        }
        let (sender, receiver) = std::sync::mpsc::channel();
        wgpu::util::DownloadBuffer::read_buffer(&self.device, &self.queue, &buffer.slice(..), move |mapped| {
            drop(sender.send(mapped.map(|bytes| bytes.to_vec())));
        });
        self.run(|_| Ok(()))?;
        receiver.recv().map_err(Error::device)?.map_err(Error::device)
    }

    /// Every fish, by school and id.
    ///
    /// # Errors
    /// As [`run`](Self::run).
    pub fn read_fish(&self, simulation: &mut Simulation) -> Result<Vec<Fish>> {
        self.ask(|encoder| simulation.read_fish(encoder))
    }
}
