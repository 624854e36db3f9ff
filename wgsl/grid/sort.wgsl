// Copies each fish to its place in cell order, within its school's slots.
//
// The later stages read the copy and write back over the original. So no buffers swap, and between steps the copy is
// the previous state, slot for slot, ready for interpolation.
//
// Uses grid/slots, sense/reactions, shared/frame, shared/grid.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> positions: array<Position>;
@group(0) @binding(4) var<storage, read> motions: array<Motion>;
@group(0) @binding(5) var<storage, read_write> grid: AtomicGrid;
@group(0) @binding(6) var<storage, read_write> sorted_positions: array<Neighbour>;
@group(0) @binding(7) var<storage, read_write> sorted_motions: array<Motion>;
@group(0) @binding(8) var<storage, read_write> coarse_points: array<u32>;

fn owner_at(slot: u32) -> u32 {
    return positions[slot].owner;
}

fn copy_to_cell(member: Member) {
    if !member.is_awake {
        return;
    }
    let school = member.school;
    let fixed = positions[member.slot].fixed;
    let motion = motions[member.slot];
    let point = point_in_grid(fixed, school);
    let cell = home_cell(point, school, motion.tag);
    let start = atomicLoad(&grid.words[cell]);
    let first = schools[school].first + start - atomicLoad(&grid.words[2u * schools[school].first]);

    var rank = atomicLoad(&grid.words[frame.regions.ranks + member.slot]);
    if state_of(motion.tag) != REMOVED {
        let population = atomicLoad(&grid.words[cell + 1u]) - start;
        if population > CROWDED_CELL {
            rank = rank_in_crowd(first, population, school, motion.tag);
        }
    }

    let velocity = swimming_velocity(motion);
    let species = &schools[school].species;
    let packed = pack_velocity(as_matched(velocity, member.school) / species.max_speed);
    sorted_positions[first + rank] = Neighbour(fixed, with_startle_of(packed, positions[member.slot].owner));
    sorted_motions[first + rank] = motion;
    coarse_points[first + rank] = coarse_point(point) | COARSE_GUARD;
}

// Puts a crowded cell's sample at its front.
fn rank_in_crowd(first: u32, population: u32, school: u32, tag: u32) -> u32 {
    let chosen = is_sampled(school, tag, MEAN_SAMPLE, population);
    let rank = atomicAdd(&grid.words[sample_counters(first) + select(1u, 0u, chosen)], 1u);
    return select(population - 1u - rank, rank, chosen);
}

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn sort(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    copy_to_cell(large_member(group, lane));
}

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn sort_small(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    copy_to_cell(small_member(group, lane));
}
