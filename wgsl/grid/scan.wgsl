// Turns the counts of the awake blocks' cells into exclusive prefix sums, in place.
//
// Reduce, then scan, in three dispatches. A single pass with look-back would have workgroups wait for each other,
// and WebGPU does not promise that they make progress.
//
// Uses grid/blocks, shared/frame, shared/workgroup_scan.

struct QuadGrid {
    counters: AtomicCounters,
    quads: array<vec4u>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> lists: array<u32>;
@group(0) @binding(2) var<storage, read_write> grid: QuadGrid;

// A thread takes the cells of this many slots, two to a slot and four to a quad.
const SCAN_SLOTS = 16u;
const SCAN_QUADS = SCAN_SLOTS / 2u;

fn quads_of(index: u32) -> vec2u {
    if index * SCAN_SLOTS >= frame.awake_blocks.y {
        return vec2u();
    }
    let first = slot_among(frame.awake_blocks, index * SCAN_SLOTS) / 2u;
    return vec2u(first, first + SCAN_QUADS);
}

fn total(quads: vec2u) -> u32 {
    var sum = vec4u();
    for (var quad = quads.x; quad < quads.y; quad++) {
        sum += grid.quads[quad];
    }
    return sum.x + sum.y + sum.z + sum.w;
}

fn scan_quads(quads: vec2u, before: u32) {
    var sum = before;
    for (var quad = quads.x; quad < quads.y; quad++) {
        let counts = grid.quads[quad];
        let sums = sum + vec4u(0u, counts.x, counts.x + counts.y, counts.x + counts.y + counts.z);
        grid.quads[quad] = sums;
        sum = sums.w + counts.w;
    }
}

// A tile is one workgroup's cells. Its sum has a quad to itself, so that no two workgroups write one vector.
fn tile_quad(tile: u32) -> u32 {
    return frame.regions.tile_sums / 4u + tile;
}

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn sum_tiles(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = thread_index(group, lane);
    let own = total(quads_of(index));
    let before = sum_before(index % WORKGROUP_SIZE, own);
    if index % WORKGROUP_SIZE == WORKGROUP_SIZE - 1u {
        grid.quads[tile_quad(index / WORKGROUP_SIZE)] = vec4u(before + own, 0u, 0u, 0u);
    }
}

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn scan_tiles(@builtin(local_invocation_index) thread: u32) {
    let tile_slots = WORKGROUP_SIZE * SCAN_SLOTS;
    let tiles = (frame.awake_blocks.y + tile_slots - 1u) / tile_slots;
    let each = (tiles + WORKGROUP_SIZE - 1u) / WORKGROUP_SIZE;
    let quads = tile_quad(0u) + min(vec2u(thread, thread + 1u) * each, vec2u(tiles));
    scan_quads(quads, sum_before(thread, total(quads)));

    // This is the step's one lone workgroup, so it also closes the last step's count of sampled fish.
    if thread == 0u {
        atomicMax(&grid.counters.most_sampled, atomicExchange(&grid.counters.sampled, 0u));
    }
}

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn scan_cells(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = thread_index(group, lane);
    let quads = quads_of(index);
    let before = sum_before(index % WORKGROUP_SIZE, total(quads));
    scan_quads(quads, grid.quads[tile_quad(index / WORKGROUP_SIZE)].x + before);
}
