//! Draw instances, in buffers that the page's renderer binds.

use std::collections::BTreeMap;

use shoaling::{Detail, FishInstance, View, wgpu};
use wasm_bindgen::prelude::*;

use crate::gpu::{Gpu, Handle};
use crate::refusal::{Result, array, items};
use crate::sea::Sea;

#[wasm_bindgen]
pub fn swim_wgsl() -> String {
    FishInstance::SWIM_WGSL.into()
}

/// The words of `drawIndexedIndirect`. The second is the number of instances.
type Draw = [u32; 5];

/// A look's indirect draws, one for each material and level of detail. The library writes one count for a level.
struct Draws {
    buffer: wgpu::Buffer,
    is_far: Vec<bool>,
}

#[wasm_bindgen]
pub struct Instances {
    inner: shoaling::Instances,
    draws: BTreeMap<u32, Draws>,
}

#[wasm_bindgen]
impl Instances {
    #[wasm_bindgen(constructor)]
    pub fn new(sea: &Sea) -> Result<Instances> {
        Ok(Self { inner: shoaling::Instances::new(&sea.recorder.gpu.device)?, draws: BTreeMap::new() })
    }

    /// `parts` has a row for each: whether it is far, its first index, and its number of indices.
    #[wasm_bindgen(unchecked_return_type = "GPUBuffer")]
    pub fn set_model(
        &mut self,
        sea: &Sea,
        look: u32,
        parts: &[u32],
        seconds: Option<f32>,
        radius: f32,
    ) -> Result<JsValue> {
        let (parts, Gpu { device, queue, .. }) = (items("parts", parts)?, &sea.recorder.gpu);
        self.inner.set_motion(look, seconds, radius)?;
        let draws: Vec<Draw> = parts.iter().map(|&[_, start, count]| [count, 0, start, 0, 0]).collect();
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("shoaling parts"),
            size: size_of_val(draws.as_slice()) as u64,
            usage: wgpu::BufferUsages::INDIRECT | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&draws));
        let (handle, is_far) = (buffer.handle(), parts.iter().map(|[far, ..]| *far == 1).collect());
        if let Some(old) = self.draws.insert(look, Draws { buffer, is_far }) {
            old.buffer.destroy();
        }
        Ok(handle)
    }

    /// A row for each batch: its look, whether it is far, and its first instance.
    pub fn update(
        &mut self,
        sea: &mut Sea,
        eye: &[f32],
        clip_from_world: Option<Vec<f32>>,
        max_distance: Option<f32>,
        detail_distance: Option<f32>,
        night: f32,
    ) -> Result<Vec<u32>> {
        let mut view = View::default().with_fraction(sea.fraction());
        let matrix = clip_from_world.map(|numbers| array::<_, 16>("clip_from_world", &numbers)).transpose()?;
        (view.eye, view.clip_from_origin) = (array::<_, 3>("eye", eye)?.into(), matrix.map(bytemuck::cast));
        (view.max_distance, view.detail_distance, view.night) = (max_distance, detail_distance, night);
        sea.recorder.submit(|encoder| {
            self.inner.update(encoder, &mut sea.simulation, &view).map(|_| self.copy_counts(encoder))
        })?;
        sea.viewpoints.move_camera(&mut sea.simulation, view.eye.as_dvec3())?;
        let rows = self.inner.batches().iter().flat_map(|batch| {
            let first = batch.instances.start / size_of::<FishInstance>() as u64;
            [batch.look, (batch.detail == Detail::Far).into(), first as u32]
        });
        Ok(rows.collect())
    }

    #[wasm_bindgen(unchecked_return_type = "GPUBuffer")]
    pub fn buffer(&self) -> JsValue {
        self.inner.buffer().handle()
    }
}

impl Instances {
    fn copy_counts(&self, encoder: &mut wgpu::CommandEncoder) {
        for batch in self.inner.batches() {
            let Some(Draws { buffer, is_far }) = self.draws.get(&batch.look) else { continue };
            for place in (0..is_far.len()).filter(|place| is_far[*place] == (batch.detail == Detail::Far)) {
                let to = (place * size_of::<Draw>()) as u64;
                encoder.copy_buffer_to_buffer(self.inner.draw_arguments(), batch.arguments + 4, buffer, to + 4, 4);
            }
        }
    }
}

/// The page is done with them. The library's small buffers wait for the collector, or for the end of the sea.
impl Drop for Instances {
    fn drop(&mut self) {
        self.draws.values().map(|draws| &draws.buffer).chain([self.inner.buffer()]).for_each(wgpu::Buffer::destroy);
    }
}
