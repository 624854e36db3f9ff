// Fills the predator grids from the sorted fish: it counts each bucket, and then links its fish, or a sample of them.
//
// Uses grid/predators, grid/slots, shared/frame, shared/grid.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> positions: array<Position>;
@group(0) @binding(4) var<storage, read> sorted_positions: array<Neighbour>;
@group(0) @binding(5) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(6) var<storage, read_write> grid: AtomicGrid;

fn owner_at(slot: u32) -> u32 {
    return positions[slot].owner;
}

fn is_listed_predator(member: Member) -> bool {
    return member.is_awake && has_predator_grid(member.school)
        && state_of(sorted_motions[member.slot].tag) != REMOVED;
}

fn own_bucket(member: Member) -> u32 {
    let school = &schools[member.school];
    let cell = grid_point(sorted_positions[member.slot].fixed - school.home, school.fear_scale);
    return frame.regions.predator_buckets + bucket_of(cell, member.school);
}

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn count_predators(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let member = any_member(group, lane);
    if is_listed_predator(member) {
        atomicAdd(&grid.words[own_bucket(member)], 1u);
    }
}

// A link is a slot plus one, so that a cleared bucket is an empty list.
// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn link_predators(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let member = any_member(group, lane);
    if !is_listed_predator(member) {
        return;
    }
    let bucket = own_bucket(member);
    let population = atomicLoad(&grid.words[bucket]);
    let tag = sorted_motions[member.slot].tag;
    if population <= CROWDED_BUCKET || is_sampled(member.school, tag, MEAN_BUCKET_SAMPLE, population) {
        let next = atomicExchange(&grid.words[bucket + 1u], member.slot + 1u);
        atomicStore(&grid.words[frame.regions.predator_links + member.slot], next);
    }
}
