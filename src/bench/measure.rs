//! Times steps by the wall clock, from recording to completion.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Instant;

use crate::{Fish, Headless, Result, Simulation, wgpu};

pub const WARM_UP_STEPS: u32 = 2;
const PROFILED_STEPS: usize = 3;

pub struct Measurement {
    pub schools: usize,
    pub ms_per_step: f64,
    pub ms_p99: f64,
    pub ms_to_record: f64,
    /// For each of `Simulation::PASSES`; empty without timestamps.
    pub pass_ms: Vec<f64>,
    pub mean_neighbours: f64,
    pub sampled_fish: u32,
    pub gpu_bytes: u64,
    pub checksum: u64,
    /// After the last step that was timed.
    pub fish: Vec<Fish>,
}

pub fn is_software(gpu: &Headless) -> bool {
    gpu.adapter().get_info().device_type == wgpu::DeviceType::Cpu
}

pub fn adapter_name(gpu: &Headless) -> String {
    let info = gpu.adapter().get_info();
    format!("{}, {} {}", info.name, info.backend, info.driver_info).trim().into()
}

pub fn percentile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() as f64 * share) as usize).min(values.len() - 1)]
}

pub fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

/// One step's time, and the part of it spent recording.
pub fn time_step(gpu: &Headless, simulation: &mut Simulation) -> Result<(f64, f64)> {
    let start = Instant::now();
    let recording = gpu.run(|encoder| simulation.step(encoder).map(|()| milliseconds_since(start)))?;
    Ok((milliseconds_since(start), recording))
}

/// The mean over all fish in the last step, and the most fish sampled in any step.
pub fn neighbours(gpu: &Headless, simulation: &mut Simulation) -> Result<(f64, u32)> {
    let census = gpu.ask(|encoder| simulation.census(encoder))?;
    let total: f64 =
        census.schools.iter().map(|school| f64::from(school.mean_neighbours) * f64::from(school.count)).sum();
    Ok((total / census.schools.iter().map(|school| f64::from(school.count)).sum::<f64>(), census.sampled_fish))
}

impl Measurement {
    pub fn take(gpu: &Headless, simulation: &mut Simulation, steps: u32, mut on_step: impl FnMut()) -> Result<Self> {
        gpu.step(simulation, WARM_UP_STEPS)?;
        let gpu_bytes = simulation.gpu_bytes();
        let (mut times, mut recordings, mut counts) = (Vec::new(), Vec::new(), Vec::new());
        for step in 0..steps {
            let (time, recording) = time_step(gpu, simulation)?;
            times.push(time);
            recordings.push(recording);
            if (steps - 1 - step).is_multiple_of(steps.div_ceil(4)) {
                counts.push(neighbours(gpu, simulation)?);
            }
            on_step();
        }
        let fish = gpu.read_fish(simulation)?;
        Ok(Self {
            schools: simulation.schools().count(),
            ms_per_step: percentile(times.clone(), 0.5),
            ms_p99: percentile(times, 0.99),
            ms_to_record: percentile(recordings, 0.5),
            mean_neighbours: counts.iter().map(|(mean, _)| mean).sum::<f64>() / counts.len() as f64,
            sampled_fish: counts.last().map_or(0, |(_, sampled)| *sampled),
            gpu_bytes,
            checksum: checksum(&fish),
            fish,
            pass_ms: time_passes(gpu, simulation)?,
        })
    }
}

fn checksum(fish: &[Fish]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for fish in fish {
        (fish.id, fish.position.to_array().map(f64::to_bits), fish.velocity.to_array().map(f32::to_bits))
            .hash(&mut hasher);
    }
    hasher.finish()
}

/// The median time of each pass over a few further steps, since timing them splits the step's one compute pass.
fn time_passes(gpu: &Headless, simulation: &mut Simulation) -> Result<Vec<f64>> {
    if !gpu.device().features().contains(wgpu::Features::TIMESTAMP_QUERY) {
        return Ok(Vec::new());
    }
    let count = 2 * Simulation::PASSES.len() as u32;
    let queries =
        gpu.device().create_query_set(&wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count });
    let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
    let descriptor =
        wgpu::BufferDescriptor { label: None, size: 8 * u64::from(count), usage, mapped_at_creation: false };
    let resolved = gpu.device().create_buffer(&descriptor);

    let mut times = vec![Vec::new(); Simulation::PASSES.len()];
    for _ in 0..PROFILED_STEPS {
        gpu.run(|encoder| simulation.step_timed(encoder, &queries))?;
        gpu.run(|encoder| {
            encoder.resolve_query_set(&queries, 0..count, &resolved, 0);
            Ok(())
        })?;
        for (pass, ticks) in times.iter_mut().zip(gpu.read_buffer(&resolved)?.chunks_exact(16)) {
            let [begin, end]: [u64; 2] = bytemuck::pod_read_unaligned(ticks);
            pass.push(end.saturating_sub(begin) as f64 * f64::from(gpu.queue().get_timestamp_period()) / 1e6);
        }
    }
    Ok(times.into_iter().map(|pass| percentile(pass, 0.5)).collect())
}
