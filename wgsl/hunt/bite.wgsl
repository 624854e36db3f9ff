// Settles the bites. Each predator claims its victim with an atomic maximum, so the racing order changes nothing, and
// the one whose claim stands swallows it.
//
// Uses collision/body, collision/sight, events/announce, events/news, grid/slots, hunt/hunters, shared/frame,
// shared/handover, water/swimmer.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read_write> grid: AtomicGrid;
@group(0) @binding(4) var<storage, read> sorted_positions: array<Neighbour>;
@group(0) @binding(5) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(6) var<storage, read_write> contacts: array<Contact>;
@group(0) @binding(7) var<storage, read> bvh: array<vec4u>;
@group(0) @binding(8) var<storage, read_write> news: News;
@group(0) @binding(9) var levels: texture_2d<f32>;
@group(0) @binding(10) var heights_sampler: sampler;

fn owner_at(slot: u32) -> u32 {
    return contacts[slot].owner;
}

// No rank or link has this bit, so the words that they leave behind need not be cleared.
const CLAIMED = 1u << 31u;

fn claim_of(hunter: Member) -> u32 {
    return CLAIMED | fish_seed(schools[hunter.school].serial, sorted_motions[hunter.slot].tag);
}

// Not even glass or a net can be bitten through.
// Register budget: 64
@compute @workgroup_size(WORKGROUP_SIZE)
fn claim_victim(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let member = hunter_of(group, lane);
    let victim = victim_of(member.slot);
    if !member.is_awake || victim == NO_VICTIM {
        return;
    }
    let fish = swimmer_of(member, swell_over(member));
    if is_behind_a_mesh(fish, to_metres(difference(sorted_positions[victim].fixed, fish.fixed)), OPAQUE) {
        set_victim(member.slot, NO_VICTIM);
    } else {
        atomicMax(&grid.words[frame.regions.claims + victim], claim_of(member));
    }
}

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn swallow(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let member = hunter_of(group, lane);
    let victim = victim_of(member.slot);
    if !member.is_awake || victim == NO_VICTIM {
        return;
    }
    set_victim(member.slot, NO_VICTIM);
    // Only one of two equal claims takes the bit.
    let word = &grid.words[frame.regions.claims + victim];
    if atomicLoad(word) == claim_of(member) && atomicAnd(word, ~CLAIMED) >= CLAIMED {
        contacts[victim].owner |= SWALLOWED;
        let eaten = name_of(school_of(contacts[victim].owner), sorted_motions[victim].tag);
        announce(EATEN, eaten, name_of(member.school, sorted_motions[member.slot].tag), sorted_positions[victim].fixed);
    }
}
