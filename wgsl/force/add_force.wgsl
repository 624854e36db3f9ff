// Adds the user's `force` to each fish's acceleration, and moves it.
//
// Uses grid/slots, move/decision, move/integrate, shared/data, shared/frame, shared/handover, shared/leap, water/flows,
// water/swimmer.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> sorted_positions: array<Neighbour>;
@group(0) @binding(4) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(5) var<storage, read_write> contacts: array<Contact>;
@group(0) @binding(6) var<storage, read_write> intents: array<Intent>;
@group(0) @binding(7) var<storage, read> bvh: array<vec4u>;
@group(0) @binding(8) var<storage, read> data: array<u32>;
@group(0) @binding(9) var flows: texture_2d<f32>;
@group(0) @binding(10) var levels: texture_2d<f32>;
@group(0) @binding(11) var heights_sampler: sampler;

fn owner_at(slot: u32) -> u32 {
    return contacts[slot].owner;
}

// Far past any species' limit, and small enough to square.
const STRONGEST_FORCE = 1e9;
const INFINITY_BITS = 0x7f800000u;

// A compiler may take it that no float is NaN, so this looks at the bits.
fn tamed(acceleration: vec3f) -> vec3f {
    let bits = bitcast<vec3u>(acceleration);
    let size = bits & vec3u(0x7fffffffu);
    let limited = (bits ^ size) | min(size, bitcast<vec3u>(vec3f(STRONGEST_FORCE)));
    return bitcast<vec3f>(select(limited, vec3u(), size > vec3u(INFINITY_BITS)));
}

// Register budget: 64
@compute @workgroup_size(WORKGROUP_SIZE)
fn add_force(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let member = any_member(group, lane);
    if !member.is_awake || state_of(sorted_motions[member.slot].tag) >= HELD {
        return;
    }
    let school = &schools[member.school];
    let fish = swimmer_of(member, swell_over(member));
    let fish_id = sorted_motions[member.slot].tag & ID_MASK;
    var decision = decision_at(member.slot);
    let current = current_at(fish);
    let input = ForceInput(
        offset_between(place_of(fish.fixed, school.home_metres), Place()),
        to_metres(from_home(fish.fixed, member.school)),
        fish.velocity,
        -fish.local.y,
        school.species.body_length,
        fish_id,
        fish.seed,
        data_of(member.school, fish_id),
        member.school,
        school.groups,
        frame.time,
        seconds_a_step(member.school),
        current,
        decision.acceleration,
        decision.neighbours,
        startle_of(sorted_positions[member.slot].packed_velocity),
        f32(decision.alarm) / f32(MAX_ALARM),
        frame.force_uniforms,
    );
    decision.acceleration += tamed(force(input));
    integrate(member.slot, fish, decision, current);
}
