//! The device. wgpu cannot adopt a page's, so the page adopts this one.

use shoaling::{Pipelines, wgpu};
use wasm_bindgen::prelude::*;

use crate::refusal::{Refusal, Result};

#[wasm_bindgen]
#[derive(Clone)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) pipelines: Pipelines,
    pub(crate) queue: wgpu::Queue,
}

#[wasm_bindgen]
impl Gpu {
    /// It has all that the adapter offers, since the page's renderer cannot ask for more later.
    pub async fn request(low_power: bool) -> Result<Gpu> {
        use wgpu::PowerPreference::{HighPerformance, LowPower};
        let power_preference = if low_power { LowPower } else { HighPerformance };
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let no_adapter = "Shoaling needs WebGPU, and this browser found no GPU for it: turn on hardware acceleration";
        let adapter = instance.request_adapter(&options).await.map_err(|_| Refusal(no_adapter.into()))?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features(),
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let no_device = |cause| Refusal(format!("Shoaling needs WebGPU, and this browser gave no device: {cause}"));
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(no_device)?;
        Ok(Self { pipelines: Pipelines::new(&device)?, device, queue })
    }

    #[wasm_bindgen(unchecked_return_type = "GPUDevice")]
    pub fn device(&self) -> JsValue {
        self.device.handle()
    }
}

/// Keeps an encoder open, so that a frame has one submit. Each is a message to another process, and costs more than
/// all the recording.
pub struct Recorder {
    pub gpu: Gpu,
    open: Option<wgpu::CommandEncoder>,
}

impl Recorder {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), open: None }
    }

    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.open.get_or_insert_with(|| self.gpu.device.create_command_encoder(&Default::default()))
    }

    pub fn flush(&mut self) {
        if let Some(encoder) = self.open.take() {
            self.gpu.queue.submit([encoder.finish()]);
        }
    }

    /// Submits even after a refusal, since the encoder may hold uploads that the simulation counts on.
    pub fn submit<T>(&mut self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> shoaling::Result<T>) -> Result<T> {
        let outcome = record(self.encoder());
        self.flush();
        Ok(outcome?)
    }
}

/// The browser's own object. Only wasm has one; other targets compile this crate to lint it.
pub trait Handle {
    fn handle(&self) -> JsValue {
        JsValue::UNDEFINED
    }
}

impl Handle for wgpu::Device {
    #[cfg(target_family = "wasm")]
    fn handle(&self) -> JsValue {
        self.as_webgpu().cloned().into()
    }
}

impl Handle for wgpu::Buffer {
    #[cfg(target_family = "wasm")]
    fn handle(&self) -> JsValue {
        self.as_webgpu().cloned().into()
    }
}
