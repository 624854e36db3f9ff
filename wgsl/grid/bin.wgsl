// Counts the fish in each cell, and notes each fish's rank there.
//
// Ranks come from atomics, so the order within a cell differs from run to run. Nothing later depends on it: sums over
// neighbours are integers, and samples are chosen by id. A stable radix sort would cost three more rounds of passes.
//
// Uses grid/partners, grid/raise, grid/slots, shared/frame.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> positions: array<Position>;
@group(0) @binding(4) var<storage, read> motions: array<Motion>;
@group(0) @binding(5) var<storage, read_write> grid: AtomicGrid;

fn owner_at(slot: u32) -> u32 {
    return positions[slot].owner;
}

fn count_in_cell(member: Member) {
    if !member.is_awake {
        return;
    }
    let fixed = positions[member.slot].fixed;
    let tag = motions[member.slot].tag;
    let cell = home_cell(point_in_grid(fixed, member.school), member.school, tag);
    atomicStore(&grid.words[frame.regions.ranks + member.slot], atomicAdd(&grid.words[cell], 1u));

    if (frame.school_order.y > 1u || frame.is_scheduled != 0u) && state_of(tag) != REMOVED {
        let point = bounds_point(fixed, member.school);
        for (var axis = 0u; axis < 3u; axis++) {
            let bound = bounds_word(member.school) + axis;
            raise(bound, point[axis]);
            raise(bound + 3u, ~point[axis]);
        }
    }
}

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn bin(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    count_in_cell(large_member(group, lane));
}

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn bin_small(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    count_in_cell(small_member(group, lane));
}
