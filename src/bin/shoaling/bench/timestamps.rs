//! The GPU's own clock, where the device has one.

use shoaling::{Headless, Result, wgpu};

pub struct Timestamps {
    pub queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    count: u32,
}

impl Timestamps {
    /// Room for a beginning and an end of so many spans.
    pub fn new(gpu: &Headless, spans: usize) -> Option<Self> {
        let (device, count) = (gpu.device(), 2 * spans as u32);
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        let resolved =
            wgpu::BufferDescriptor { label: None, size: 8 * u64::from(count), usage, mapped_at_creation: false };
        let queries = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count };
        device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            queries: device.create_query_set(&queries),
            resolved: device.create_buffer(&resolved),
            count,
        })
    }

    /// Writes one in an empty pass, since only those of passes are portable.
    pub fn write(&self, encoder: &mut wgpu::CommandEncoder, index: u32) {
        let writes = wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(index),
        };
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes: Some(writes) });
    }

    /// The length of each span, in milliseconds.
    pub fn read(&self, gpu: &Headless) -> Result<Vec<f64>> {
        gpu.run(|encoder| {
            encoder.resolve_query_set(&self.queries, 0..self.count, &self.resolved, 0);
            Ok(())
        })?;
        let span = |ticks| {
            let [begin, end]: [u64; 2] = bytemuck::pod_read_unaligned(ticks);
            end.saturating_sub(begin) as f64 * f64::from(gpu.queue().get_timestamp_period()) / 1e6
        };
        Ok(gpu.read_buffer(&self.resolved)?.chunks_exact(16).map(span).collect())
    }
}
