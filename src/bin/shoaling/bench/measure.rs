//! Times steps: one at a time by the wall clock, from recording to completion, and in batches.
//!
//! On a GPU a step is about as short as the wait for one submit, which a batch leaves out.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Instant;

use super::timestamps::Timestamps;
use shoaling::{Fish, Headless, Result, Simulation, wgpu};

pub const WARM_UP_STEPS: u32 = 2;
const PROFILED_STEPS: usize = 3;
const BATCHES: usize = 3;
/// A batch takes about this long, well inside Windows's two-second limit, and has so many steps.
const BATCH_MS: f64 = 100.0;
const BATCH_STEPS: (u32, u32) = (2, 64);

pub struct Measurement {
    pub schools: usize,
    pub ms_per_step: f64,
    pub ms_mean: f64,
    pub ms_p99: f64,
    pub ms_to_record: f64,
    pub ms_in_batch: f64,
    pub batch_steps: u32,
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

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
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

/// How many steps of about this length make a batch.
pub fn batch_steps(ms_per_step: f64) -> u32 {
    ((BATCH_MS / ms_per_step) as u32).clamp(BATCH_STEPS.0, BATCH_STEPS.1)
}

/// What [`time_batch`] goes by.
pub fn batch_clock(gpu: &Headless) -> &'static str {
    if gpu.device().features().contains(wgpu::Features::TIMESTAMP_QUERY) { "timestamps" } else { "the wall clock" }
}

/// The mean time of so many steps in one submit.
pub fn time_batch(
    gpu: &Headless,
    steps: u32,
    mut step: impl FnMut(&mut wgpu::CommandEncoder) -> Result<()>,
) -> Result<f64> {
    let (timestamps, start) = (Timestamps::new(gpu, 1), Instant::now());
    gpu.run(|encoder| {
        timestamps.iter().for_each(|timestamps| timestamps.write(encoder, 0));
        (0..steps).try_for_each(|_| step(encoder))?;
        timestamps.iter().for_each(|timestamps| timestamps.write(encoder, 1));
        Ok(())
    })?;
    let whole = match timestamps {
        Some(timestamps) => timestamps.read(gpu)?[0],
        None => milliseconds_since(start),
    };
    Ok(whole / f64::from(steps))
}

/// The mean over all fish in the last step, and the most fish sampled in any step.
pub fn neighbours(gpu: &Headless, simulation: &mut Simulation) -> Result<(f64, u32)> {
    let census = gpu.ask(|encoder| simulation.census(encoder))?;
    let total: f64 =
        census.schools.iter().map(|school| f64::from(school.mean_neighbours) * f64::from(school.count)).sum();
    Ok((total / census.schools.iter().map(|school| f64::from(school.count)).sum::<f64>(), census.sampled_fish))
}

impl Measurement {
    pub fn take(
        gpu: &Headless,
        simulation: &mut Simulation,
        steps: u32,
        mut before_step: impl FnMut(&mut Simulation) -> Result<()>,
    ) -> Result<Self> {
        gpu.step(simulation, WARM_UP_STEPS)?;
        let gpu_bytes = simulation.gpu_bytes();
        let (mut times, mut recordings, mut counts) = (Vec::new(), Vec::new(), Vec::new());
        for step in 0..steps {
            before_step(simulation)?;
            let (time, recording) = time_step(gpu, simulation)?;
            times.push(time);
            recordings.push(recording);
            if (steps - 1 - step).is_multiple_of(steps.div_ceil(4)) {
                counts.push(neighbours(gpu, simulation)?);
            }
        }
        let fish = gpu.read_fish(simulation)?;
        let ms_per_step = percentile(times.clone(), 0.5);
        let batch_steps = batch_steps(ms_per_step);
        let batches = (0..BATCHES).map(|_| time_batch(gpu, batch_steps, |encoder| simulation.step(encoder)));
        Ok(Self {
            ms_in_batch: percentile(batches.collect::<Result<_>>()?, 0.5),
            batch_steps,
            schools: simulation.schools().count(),
            ms_per_step,
            ms_mean: mean(&times),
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
    let Some(timestamps) = Timestamps::new(gpu, Simulation::PASSES.len()) else { return Ok(Vec::new()) };
    let mut times = vec![Vec::new(); Simulation::PASSES.len()];
    for _ in 0..PROFILED_STEPS {
        gpu.run(|encoder| simulation.step_timed(encoder, &timestamps.queries))?;
        times.iter_mut().zip(timestamps.read(gpu)?).for_each(|(pass, time)| pass.push(time));
    }
    Ok(times.into_iter().map(|pass| percentile(pass, 0.5)).collect())
}
