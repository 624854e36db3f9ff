// Turns the marks that a step has left on its fish into events.
//
// Uses events/announce, events/news, grid/slots, shared/frame, shared/handover.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(4) var<storage, read_write> positions: array<Position>;
@group(0) @binding(5) var<storage, read_write> slots_by_id: array<u32>;
@group(0) @binding(6) var<storage, read_write> news: News;

fn owner_at(slot: u32) -> u32 {
    return positions[slot].owner;
}

// A fright startles a school anew if none of its fish has had one for this many seconds.
const CALM_SECONDS: f32 = 3.0;

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn report_fish(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let member = marked_member(group, lane, NEWS);
    if !member.is_awake {
        return;
    }
    let position = positions[member.slot];
    positions[member.slot].owner = position.owner & ~NEWS;
    let fish = name_of(member.school, sorted_motions[member.slot].tag);
    if (position.owner & (REACHES_A_LURE | RUNS_AGROUND)) != 0u {
        announce(select(LURED, AGROUND, (position.owner & RUNS_AGROUND) != 0u), fish, Name(), position.fixed);
    }
    let first_fish = &news.unrest[member.school].first_fish;
    if (position.owner & FRIGHTENED) != 0u && ~fish.id > atomicLoad(first_fish) {
        atomicMax(first_fish, ~fish.id);
        slots_by_id[schools[member.school].first + fish.id] = member.slot;
    }
}

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn report_schools(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let place = thread_index(group, lane);
    if place >= frame.school_order.y || !is_in_step() {
        return;
    }
    let school = lists[frame.school_order.x + place];
    let unrest = &news.unrest[school];
    if atomicLoad(&unrest.first_fish) == 0u {
        return;
    }
    let fish = name_of(school, ~atomicExchange(&unrest.first_fish, 0u));
    let age = frame.step - schools[school].birth;
    let calm_for = f32(age - atomicExchange(&unrest.last_fright, age)) * frame.dt;
    let is_its_first = atomicExchange(&unrest.serial, fish.serial + 1u) != fish.serial + 1u;
    if is_its_first || calm_for > CALM_SECONDS {
        announce(STARTLED, fish, Name(), positions[slots_by_id[schools[school].first + fish.id]].fixed);
    }
}
