//! Records a step: bin, scan, sort, swim. It is always these six dispatches.

use super::buffers::COUNTER_BYTES;
use super::kernels::{Binding, Kernels};
use super::layout::{self, CROWDED_CELL, MAX_CAPSULES, SCAN_SLOTS};
use super::{Gpu, heights, memory, shaders};
use crate::heightfield::Floor;
use crate::{Result, wgpu};

pub const PASSES: [&str; 4] = ["bin", "scan", "sort", "swim"];

/// The entry points of each pass, and their threads.
pub fn dispatches(slots: u32) -> ([(&'static str, u32); 6], [std::ops::Range<usize>; 4]) {
    let scan = slots.div_ceil(SCAN_SLOTS);
    (
        [
            ("bin", slots),
            ("sum_tiles", scan),
            ("scan_tiles", 1),
            ("scan_cells", scan),
            ("sort", slots),
            ("swim", slots),
        ],
        [0..1, 1..4, 4..5, 5..6],
    )
}

/// What a step needs to know besides the buffers.
pub struct StepInputs<'a> {
    pub frame: layout::Frame,
    pub floor: &'a Floor,
    /// The threats, then the obstacles.
    pub capsules: &'a [layout::Capsule],
    /// No awake school has slots outside these, which begin and end with a block.
    pub awake_span: std::ops::Range<u32>,
    /// Whether any school looks into another's grid, and so needs bounds.
    pub any_partners: bool,
}

#[derive(Clone)]
pub struct Stepper {
    pub(super) kernels: Kernels,
    inputs: wgpu::Buffer,
    sampler: wgpu::Sampler,
}

impl Stepper {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let size = size_of::<layout::Frame>() + MAX_CAPSULES as usize * size_of::<layout::Capsule>();
        let inputs = memory::uniform(&gpu.device, "shoaling inputs", size)?;
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("shoaling heights"),
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            ..Default::default()
        });
        Ok(Self {
            kernels: Kernels::new(&gpu.device, &shaders::STEP, &bindings(gpu, &inputs, &sampler)),
            inputs,
            sampler,
        })
    }

    pub fn bytes(&self) -> u64 {
        self.inputs.size()
    }

    /// With `timestamps`, each of `PASSES` is a compute pass of its own, between two of them.
    pub fn record(
        &mut self,
        gpu: &mut Gpu,
        encoder: &mut wgpu::CommandEncoder,
        inputs: &StepInputs<'_>,
        timestamps: Option<&wgpu::QuerySet>,
    ) -> Result<()> {
        self.prepare(gpu, encoder, inputs)?;
        let (dispatches, passes) = dispatches(inputs.frame.awake_slots);
        let Some(query_set) = timestamps else {
            self.kernels.run(encoder, None, &dispatches);
            return Ok(());
        };
        for (index, pass) in (0..).zip(passes) {
            let writes = wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(2 * index),
                end_of_pass_write_index: Some(2 * index + 1),
            };
            self.kernels.run(encoder, Some(writes), &dispatches[pass]);
        }
        Ok(())
    }

    /// Uploads the inputs and clears the counts.
    pub(super) fn prepare(
        &mut self,
        gpu: &mut Gpu,
        encoder: &mut wgpu::CommandEncoder,
        inputs: &StepInputs<'_>,
    ) -> Result<()> {
        let capacity = gpu.buffers.capacity;
        let frame = layout::Frame {
            terrain: heights::describe(inputs.floor),
            notes_at: capacity.notes_at(),
            samples_at: capacity.samples_at(),
            bounds_at: capacity.bounds_at(),
            tiles_at: capacity.tiles_at(),
            ..inputs.frame
        };
        let bytes = [bytemuck::bytes_of(&frame), bytemuck::cast_slice(inputs.capsules)].concat();
        gpu.uploads.begin(encoder).write(&[&self.inputs], 0, &bytes)?;

        let (first, slots) = (inputs.awake_span.start, inputs.awake_span.len() as u32);
        let cells = (2 * first, 2 * slots);
        let samples = (frame.samples_at + 2 * first / CROWDED_CELL, 2 * slots / CROWDED_CELL);
        let bounds = (frame.bounds_at, if inputs.any_partners { frame.tiles_at - frame.bounds_at } else { 0 });
        for (start, words) in [cells, samples, bounds].into_iter().filter(|(_, words)| *words > 0) {
            encoder.clear_buffer(&gpu.buffers.grid, COUNTER_BYTES + 4 * u64::from(start), Some(4 * u64::from(words)));
        }
        self.kernels.bind(&gpu.device, &bindings(gpu, &self.inputs, &self.sampler));
        Ok(())
    }
}

fn bindings(gpu: &Gpu, inputs: &wgpu::Buffer, sampler: &wgpu::Sampler) -> [Binding; 11] {
    let buffers = gpu.buffers.clone();
    [
        Binding::Uniform(inputs.clone()),
        Binding::Read(buffers.schools),
        Binding::Write(buffers.positions),
        Binding::Write(buffers.motions),
        Binding::Write(buffers.sorted_positions),
        Binding::Write(buffers.sorted_motions),
        Binding::Write(buffers.grid),
        Binding::Write(buffers.coarse_points),
        Binding::Read(buffers.lists),
        Binding::Texture(gpu.heights.view.clone()),
        Binding::Sampler(sampler.clone()),
    ]
}
