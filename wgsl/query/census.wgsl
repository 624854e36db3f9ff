// Adds up each school: its count, centre, bounds and mean heading. The sums are integers, so they repeat exactly.
//
// Uses query/task, shared/stretches.

@group(0) @binding(0) var<uniform> task: Query;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> positions: array<Position>;
@group(0) @binding(3) var<storage, read> motions: array<Motion>;
@group(0) @binding(4) var<storage, read_write> answer: Answer;
@group(0) @binding(5) var<storage, read> grid: array<u32>;

// A thread adds up this many slots before it touches an atomic.
const CENSUS_SLOTS = 32u;
const HEADING_UNITS: f32 = 65536.0;
// Count, stranded, six bounds, then seven 64-bit sums: position, heading and neighbours.
const TALLY_WORDS = 22u;

// Positions are from the home, biased by 2^31; headings are biased by one. So every sum is unsigned.
struct Tally {
    count: u32,
    stranded: u32,
    high: vec3u,
    not_low: vec3u,
    position_high: vec3u, // the top and the bottom 16 bits, apart so that neither overflows
    position_low: vec3u,
    heading: vec3u,
    neighbours: u32,
}

fn add_wide(word: u32, high: u32, low: u32) {
    let before = atomicAdd(&answer.words[word], low);
    atomicAdd(&answer.words[word + 1u], high + select(0u, 1u, before + low < before));
}

fn hand_in(tally: Tally, school: u32) {
    if tally.count == 0u {
        return;
    }
    let at = school * TALLY_WORDS;
    atomicAdd(&answer.words[at], tally.count);
    atomicAdd(&answer.words[at + 1u], tally.stranded);
    for (var axis = 0u; axis < 3u; axis++) {
        atomicMax(&answer.words[at + 2u + axis], tally.high[axis]);
        atomicMax(&answer.words[at + 5u + axis], tally.not_low[axis]);
        let top = tally.position_high[axis] + (tally.position_low[axis] >> 16u);
        add_wide(at + 8u + 2u * axis, top >> 16u, (top << 16u) | (tally.position_low[axis] & 0xffffu));
        add_wide(at + 14u + 2u * axis, 0u, tally.heading[axis]);
    }
    add_wide(at + 20u, 0u, tally.neighbours);
}

// Register budget: 64
@compute @workgroup_size(WORKGROUP_SIZE)
fn census(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let first = thread_index(group, lane) * CENSUS_SLOTS;
    var tally: Tally;
    var school = 0u;
    for (var thread = first; thread < min(first + CENSUS_SLOTS, task.threads); thread++) {
        let slot = slot_of_thread(thread);
        if !holds_fish(slot) {
            continue;
        }
        if school_of(positions[slot].owner) != school {
            hand_in(tally, school);
            tally = Tally();
            school = school_of(positions[slot].owner);
        }
        let motion = motions[slot];
        let point = bitcast<vec3u>(positions[slot].fixed - schools[school].home) + 0x80000000u;
        let heading = direction_or(swimming_velocity(motion), vec3f());
        tally.count++;
        tally.stranded += select(0u, 1u, state_of(motion.tag) == STRANDED);
        tally.high = max(tally.high, point);
        tally.not_low = max(tally.not_low, ~point);
        tally.position_high += point >> vec3u(16u);
        tally.position_low += point & vec3u(0xffffu);
        tally.heading += vec3u(round((heading + 1.0) * HEADING_UNITS));
        tally.neighbours += grid[task.neighbour_counts_at + slot];
    }
    hand_in(tally, school);
}
