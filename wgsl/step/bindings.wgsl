// The bindings of a step. Each pass declares the grid (6) and the coarse points (7) with the type that it needs.

const BLOCK_SLOTS = 256u;
const MAX_CAPSULES = 512u;

struct Terrain {
    origin_metres: vec2i,
    origin_fraction: vec2f,
    samples: vec2f, // zero for a flat floor
    wrap: vec2f,    // the texel that holds the first sample
    cells_per_metre: f32,
    flat_floor: f32,
    padding: vec2u,
}

// A threat or an obstacle, where it is as the step begins.
struct Capsule {
    metres: vec3i,
    bound: f32, // no part of it comes farther than this from `metres` during the step
    fraction: vec3f,
    radius: f32,
    half_axis: vec3f,
    strength: f32,
    velocity: vec3f,
    padding: u32,
}

struct Frame {
    terrain: Terrain,
    step: u32,
    dt: f32,
    awake_slots: u32, // slots in the blocks that hold an awake school
    blocks_at: u32,   // where `lists` names those blocks, in rising order
    notes_at: u32,    // where the grid has a word for each slot: its rank in its cell, then its neighbour count
    samples_at: u32,  // where the grid has two counters for each crowded cell
    bounds_at: u32,   // where the grid has six bounds for each school
    tiles_at: u32,    // where the grid has the scan's partial sums
    threats: u32,     // `capsules` holds the threats, then the obstacles
    obstacles: u32,
    padding: vec2u,
}

struct Inputs {
    frame: Frame,
    capsules: array<Capsule, MAX_CAPSULES>,
}

// The head of the grid buffer, and the only part of it that outlives a step.
struct Counters {
    sampled: atomic<u32>,
    most_sampled: atomic<u32>,
    clamps_low: atomic<u32>,
    clamps_high: atomic<u32>,
}

@group(0) @binding(0) var<uniform> inputs: Inputs;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read_write> positions: array<Position>;
@group(0) @binding(3) var<storage, read_write> motions: array<Motion>;
@group(0) @binding(4) var<storage, read_write> sorted_positions: array<Neighbour>;
@group(0) @binding(5) var<storage, read_write> sorted_motions: array<Motion>;
@group(0) @binding(8) var<storage, read> lists: array<u32>;
@group(0) @binding(9) var heights: texture_2d<f32>;
@group(0) @binding(10) var heights_sampler: sampler;

fn awake_slot(index: u32) -> u32 {
    return lists[inputs.frame.blocks_at + index / BLOCK_SLOTS] * BLOCK_SLOTS + index % BLOCK_SLOTS;
}

// A free slot keeps the index of its last school, whose range no longer holds it.
fn is_awake(slot: u32, school: u32) -> bool {
    return slot - schools[school].first < schools[school].count && schools[school].asleep == 0u;
}

fn point_in_grid(fixed: vec3i, school: u32) -> vec3i {
    return grid_point(fixed - schools[school].home, schools[school].grid_scale);
}

// The index in the grid of the cell that a fish is counted in.
fn home_cell(point: vec3i, school: u32, tag: u32) -> u32 {
    let cells = cell_count(schools[school].count);
    return 2u * schools[school].first + select(cell_of(point, cells), cells, state_of(tag) == REMOVED);
}

// Crowded cells start more than CROWDED_CELL slots apart, so each has a pair of counters to itself.
fn sample_counters(first_slot: u32) -> u32 {
    return inputs.frame.samples_at + 2u * (first_slot / CROWDED_CELL);
}

// Whole metres from the home, biased to be positive. A school's bounds are the largest of these and of their
// complements, so that cleared bounds hold nothing.
fn bounds_point(fixed: vec3i, school: u32) -> vec3u {
    return bitcast<vec3u>(((fixed - schools[school].home) >> vec3u(16u)) + 0x10000);
}
