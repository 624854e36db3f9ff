// Puts back the fish of a leap that is cut short, and carries those of a sleeper whose home has moved.
//
// Uses grid/blocks, schedule/stride, shared/frame, water/maps, water/swimmer, water/terrain.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> strides: array<Stride>;
@group(0) @binding(4) var<storage, read> sorted_positions: array<Neighbour>;
@group(0) @binding(5) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(6) var<storage, read_write> positions: array<Position>;
@group(0) @binding(7) var<storage, read_write> motions: array<Motion>;
@group(0) @binding(8) var heights: texture_2d<f32>;
@group(0) @binding(9) var heights_sampler: sampler;
@group(0) @binding(10) var levels: texture_2d<f32>;

fn owner_at(slot: u32) -> u32 {
    return positions[slot].owner;
}

// A fish that is carried onto land is drawn toward its home, to this share of its distance each time.
const LANDING_TRIES = 24u;
const NEARER = 0.8;

fn is_dry(fixed: vec3i, school: u32) -> bool {
    var fish: Swimmer;
    fish.school = school;
    fish.fixed = fixed;
    fish.level = level_of(school) + swell_at(fixed, school);
    return floor_of(site_at(fish)) > -DRAUGHT * schools[school].species.body_length;
}

fn landing(carried: vec3i, school: u32) -> vec3i {
    let to_home = to_metres(difference(schools[school].home, carried)) * vec3f(1.0, 0.0, 1.0);
    var share = 1.0;
    for (var tries = 0u; tries < LANDING_TRIES; tries++) {
        let place = carried + to_fixed(to_home * (1.0 - share));
        if !is_dry(place, school) {
            return place;
        }
        share *= NEARER;
    }
    return carried;
}

// Register budget: 48
@compute @workgroup_size(WORKGROUP_SIZE)
fn settle(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = thread_index(group, lane);
    if index >= frame.awake_blocks.y || frame.epochs.x != frame.epochs.y {
        return;
    }
    let slot = slot_among(frame.awake_blocks, index);
    let school = school_of(owner_at(slot));
    let undone = strides[school].undone;
    let carry = strides[school].carry;
    if undone > 0.0 || any(carry != vec2i()) {
        let is_its_own = strides[school].seen_at == frame.step && slot - schools[school].first < schools[school].count;
        if is_its_own && state_of(motions[slot].tag) < HELD {
            // A move is one straight line that has been swept, so any point of it is in the water.
            var fixed = positions[slot].fixed;
            fixed += to_fixed(to_metres(difference(sorted_positions[slot].fixed, fixed)) * undone);
            if undone > 0.0 {
                motions[slot].velocity = mix(motions[slot].velocity, sorted_motions[slot].velocity, undone);
            }
            if any(carry != vec2i()) {
                fixed = landing(fixed + vec3i(carry.x, 0, carry.y), school);
            }
            positions[slot].fixed = fixed;
        }
    }
}
