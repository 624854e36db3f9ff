// Sweeps the moves that are not surely open, and cuts them to what the walls allow.
//
// Uses collision/backstop, grid/slots, shared/frame, shared/handover, water/maps, water/swimmer, water/terrain.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> sorted_positions: array<Neighbour>;
@group(0) @binding(4) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(5) var<storage, read_write> positions: array<Position>;
@group(0) @binding(6) var<storage, read_write> motions: array<Motion>;
@group(0) @binding(7) var<storage, read_write> grid: AtomicGrid;
@group(0) @binding(8) var<storage, read> bvh: array<vec4u>;
@group(0) @binding(9) var heights: texture_2d<f32>;
@group(0) @binding(10) var heights_sampler: sampler;
@group(0) @binding(11) var levels: texture_2d<f32>;

fn owner_at(slot: u32) -> u32 {
    return positions[slot].owner;
}

fn count_clamp() {
    if atomicAdd(&grid.counters.clamps_low, 1u) == 0xffffffffu {
        atomicAdd(&grid.counters.clamps_high, 1u);
    }
}

// Register budget: 96
@compute @workgroup_size(WORKGROUP_SIZE)
fn collide(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let member = marked_member(group, lane, UNSWEPT);
    if !member.is_awake {
        return;
    }
    let fish = swimmer_of(member, swell_over(member));
    let body_length = schools[member.school].species.body_length;
    let site = site_at(fish);
    if is_stranded(site, body_length) {
        // With no ground to lie on, it stays put.
        let to_ground = floor_of(site) + CLEARANCE * body_length - fish.local.y;
        let travel = vec3f(0.0, select(to_ground, 0.0, floor_of(site) > 0.5 * DRY), 0.0);
        motions[member.slot] = Motion(fish.velocity, with_state(sorted_motions[member.slot].tag, STRANDED));
        positions[member.slot] = Position(fish.fixed + to_fixed(travel), member.school);
        atomicStore(&grid.words[frame.regions.neighbour_counts + member.slot], 0u);
        return;
    }

    positions[member.slot].owner &= ~UNSWEPT;
    let wanted = to_metres(difference(positions[member.slot].fixed, fish.fixed));
    let travel = backstop(fish, site, wanted);
    positions[member.slot].fixed = fish.fixed + travel;
    if any(abs(vec3f(travel) - wanted * UNITS_PER_METRE) > vec3f(1.5)) {
        count_clamp();
    }
}
