//! What a step is told besides the fish, and the resources that its stages bind.

use super::bvhs::Bvhs;
use crate::gpu::buffers::{Buffers, COUNTER_BYTES};
use crate::gpu::layout::{self, CROWDED_CELL, FISH_PER_BUCKET, WORKGROUP_SIZE};
use crate::gpu::shader::Kernel;
use crate::gpu::{Gpu, fixed, heights, memory};
use crate::roster::Roster;
use crate::world::heightfield::Floor;
use crate::world::surroundings::Surroundings;
use crate::{Result, Viewpoint, wgpu};

/// With fewer obstacles, solids and threats, the BVHs are too shallow for vicinities to repay their kernel.
const MANY_THINGS: usize = 256;
/// Half the width of a school's vicinity, in home radii. Few fish stray so far.
const VICINITY: f32 = 1.6;

pub struct Inputs<'a> {
    pub step: u64,
    pub step_rate: f64,
    pub roster: &'a Roster,
    pub around: &'a Surroundings,
    pub bvhs: &'a Bvhs,
    pub has_force: bool,
    pub is_scheduled: bool,
}

/// Everything that a stage may bind, by its name in WGSL, and how much work there is.
pub struct Resources<'a> {
    pub frame: &'a wgpu::Buffer,
    pub schools: &'a wgpu::Buffer,
    pub lists: &'a wgpu::Buffer,
    pub bvh: &'a wgpu::Buffer,
    pub positions: &'a wgpu::Buffer,
    pub motions: &'a wgpu::Buffer,
    /// The memory of `positions` and of `motions`, from the sort to the move.
    pub contacts: &'a wgpu::Buffer,
    pub intents: &'a wgpu::Buffer,
    pub sorted_positions: &'a wgpu::Buffer,
    pub sorted_motions: &'a wgpu::Buffer,
    pub coarse_points: &'a wgpu::Buffer,
    /// Its memory after the search, for the few fish that need to be found by their ids.
    pub slots_by_id: &'a wgpu::Buffer,
    pub grid: &'a wgpu::Buffer,
    pub memories: &'a wgpu::Buffer,
    pub news: &'a wgpu::Buffer,
    pub data: &'a wgpu::Buffer,
    pub strides: &'a wgpu::Buffer,
    pub companies: &'a wgpu::Buffer,
    pub heights: &'a wgpu::TextureView,
    pub levels: &'a wgpu::TextureView,
    pub floor_tiles: &'a wgpu::TextureView,
    pub surface_tiles: &'a wgpu::TextureView,
    pub flows: &'a wgpu::TextureView,
    pub heights_sampler: &'a wgpu::Sampler,
    pub slots: u32,
    small_slots: u32,
    large_slots: u32,
    pub awake_schools: u32,
    pub any_bodies: bool,
    pub any_paths: bool,
    pub any_predator_grids: bool,
    /// Whether there is any threat, lure, refuge or predator.
    pub any_danger: bool,
    pub hunters: u32,
    pub has_vicinities: bool,
    pub is_scheduled: bool,
}

impl Resources<'_> {
    /// Runs a kernel's two entry points: one on the fish of large schools, and the other on the rest.
    pub fn dispatch_by_size(&self, pass: &mut wgpu::ComputePass<'_>, large: &Kernel, small: &Kernel) {
        for (kernel, threads) in [(large, self.large_slots), (small, self.small_slots)] {
            if threads > 0 {
                kernel.dispatch(pass, threads);
            }
        }
    }
}

pub struct Uniforms {
    frame: wgpu::Buffer,
}

impl Uniforms {
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        Ok(Self { frame: memory::uniform(device, "shoaling frame", size_of::<layout::Frame>())? })
    }

    pub fn bytes(&self) -> u64 {
        self.frame.size()
    }

    /// Uploads the inputs, and clears what the step counts into.
    pub fn prepare<'a>(
        &'a self,
        gpu: &'a mut Gpu,
        encoder: &mut wgpu::CommandEncoder,
        inputs: &Inputs<'_>,
    ) -> Result<Resources<'a>> {
        let frame = describe(inputs, &gpu.buffers);
        gpu.write_uniform(encoder, &self.frame, &frame)?;
        clear_counts(encoder, &gpu.buffers.grid, &frame, inputs.roster);

        let (buffers, [floor, surface]) = (&gpu.buffers, &gpu.heights);
        Ok(Resources {
            frame: &self.frame,
            schools: &buffers.schools,
            lists: &buffers.lists,
            bvh: &buffers.bvh,
            positions: &buffers.positions,
            motions: &buffers.motions,
            contacts: &buffers.positions,
            intents: &buffers.motions,
            sorted_positions: &buffers.sorted_positions,
            sorted_motions: &buffers.sorted_motions,
            coarse_points: &buffers.coarse_points,
            grid: &buffers.grid,
            slots_by_id: &buffers.coarse_points,
            memories: &buffers.memories,
            news: &buffers.news,
            data: &buffers.data,
            strides: &buffers.strides,
            companies: &buffers.companies,
            heights: &floor.samples.view,
            levels: &surface.samples.view,
            floor_tiles: &floor.tiles.texture.view,
            surface_tiles: &surface.tiles.texture.view,
            flows: &gpu.flows.view,
            heights_sampler: &gpu.sampler,
            slots: frame.awake_blocks[1],
            small_slots: frame.small_blocks[1],
            large_slots: frame.large_groups[1] * WORKGROUP_SIZE,
            awake_schools: frame.school_order[1],
            any_bodies: frame.solids[0] != frame.solids[2],
            any_paths: inputs.roster.totals.path_pieces > 0,
            any_predator_grids: inputs.roster.any_predator_grids(),
            any_danger: frame.threats[0] != frame.threats[1] || inputs.roster.totals.predators > 0,
            hunters: frame.hunters[1],
            has_vicinities: frame.vicinity > 0.0,
            is_scheduled: inputs.is_scheduled,
        })
    }
}

fn describe(inputs: &Inputs<'_>, buffers: &Buffers) -> layout::Frame {
    let [awake_blocks, small_blocks, large_groups, hunters, school_order] = inputs.roster.work();
    let things = inputs.around.obstacles.set.len() + inputs.around.solids.set.len() + inputs.around.threats.set.len();
    layout::Frame {
        terrain: match &inputs.around.floor {
            Floor::Flat(height) => layout::Terrain { flat_floor: *height, ..Default::default() },
            Floor::Field(field) => heights::describe(field),
        },
        surface: inputs.around.surface.as_ref().map(heights::describe).unwrap_or_default(),
        step: inputs.step as u32,
        dt: inputs.step_rate.recip() as f32,
        awake_blocks,
        small_blocks,
        large_groups,
        school_order,
        hunters,
        drives_at: buffers.capacity.drives_at(),
        regions: buffers.capacity.regions(),
        placements_at: inputs.bvhs.places.placements_at,
        threats: inputs.bvhs.places.threats,
        solids: inputs.bvhs.places.solids,
        placed_meshes: inputs.around.solids.set.len() as u32,
        flows: inputs.bvhs.places.flows,
        time: (inputs.step as f64 / inputs.step_rate) as f32,
        vicinity: if things >= MANY_THINGS { VICINITY } else { 0.0 },
        has_force: inputs.has_force.into(),
        any_fresh: (inputs.bvhs.any_fresh || inputs.roster.roused_at == Some(inputs.step)).into(),
        force_uniforms: inputs.around.force_uniforms,
        is_scheduled: inputs.is_scheduled.into(),
        viewpoint_count: inputs.around.viewpoints.len() as u32,
        viewpoints: std::array::from_fn(|index| inputs.around.viewpoints.get(index).map(viewpoint).unwrap_or_default()),
        ..Default::default()
    }
}

fn viewpoint(&Viewpoint { position, full_rate_within, sleep_beyond }: &Viewpoint) -> layout::Viewpoint {
    let (metres, sleep_beyond) = (fixed::split(position).0, sleep_beyond.unwrap_or(f32::MAX));
    layout::Viewpoint { metres, full_rate_within, sleep_beyond, ..Default::default() }
}

fn clear_counts(encoder: &mut wgpu::CommandEncoder, grid: &wgpu::Buffer, frame: &layout::Frame, roster: &Roster) {
    let awake = &roster.awake_span;
    let two_words_per = |slots: u32, at: u32| at + 2 * awake.start / slots..at + 2 * awake.end / slots;
    let stretches = [
        Some(two_words_per(1, 0)),
        Some(two_words_per(CROWDED_CELL, frame.regions.crowd_counters)),
        roster.any_predator_grids().then(|| two_words_per(FISH_PER_BUCKET, frame.regions.predator_buckets)),
        (frame.school_order[1] > 1 || frame.is_scheduled != 0)
            .then_some(frame.regions.school_bounds..frame.regions.tile_sums),
    ];
    for words in stretches.into_iter().flatten().filter(|words| !words.is_empty()) {
        encoder.clear_buffer(grid, COUNTER_BYTES + 4 * u64::from(words.start), Some(4 * words.len() as u64));
    }
}
