// Questions about fish and acts on single fish. Each walks a range of slots; none feeds back into steering.

// A sphere is cut into shells, so that a capped answer holds the nearest fish and is the same on every run.
const SHELLS = 4096u;

struct Query {
    metres: vec3i,
    radius: f32,
    fraction: vec3f,
    capacity: u32,
    first: u32,
    count: u32,
    id: u32,
    state: u32, // the state that a reported fish is put in; SWIMMING leaves it alone
    notes_at: u32,
    padding: u32,
    padding2: vec2u,
}

// The head of an answer. `FOUND_WORDS` words for each fish, or `TALLY_WORDS` for each school, follow it.
struct AnswerHead {
    matched: atomic<u32>,
    written: atomic<u32>,
    // The complement of a shell or of a distance's bits, so that a cleared word is the farthest.
    cut: atomic<u32>,
    padding: u32,
}

struct Answer {
    head: AnswerHead,
    words: array<atomic<u32>>,
}

const FOUND_WORDS = 11u;

@group(0) @binding(0) var<uniform> query: Query;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read_write> positions: array<Position>;
@group(0) @binding(3) var<storage, read_write> motions: array<Motion>;
@group(0) @binding(4) var<storage, read_write> sorted_positions: array<Neighbour>;
@group(0) @binding(5) var<storage, read_write> answer: Answer;
@group(0) @binding(6) var<storage, read> grid: array<u32>;

fn holds_fish(index: u32) -> bool {
    let slot = query.first + index;
    if index >= query.count {
        return false;
    }
    let school = positions[slot].school;
    return slot - schools[school].first < schools[school].count && state_of(motions[slot].tag) != REMOVED;
}

fn distance_to(slot: u32) -> f32 {
    let place = place_of(positions[slot].fixed, schools[positions[slot].school].home_metres);
    return length(offset_between(place, Place(query.metres, query.fraction)));
}

// SHELLS for a slot with no fish in the sphere.
fn shell_of(index: u32) -> u32 {
    if !holds_fish(index) {
        return SHELLS;
    }
    let distance = distance_to(query.first + index);
    return select(SHELLS, min(u32(distance / query.radius * f32(SHELLS)), SHELLS - 1u), distance <= query.radius);
}

// The shells are counted behind the room for the fish.
fn shell_word(shell: u32) -> u32 {
    return query.capacity * FOUND_WORDS + shell;
}

fn report(slot: u32) {
    let entry = atomicAdd(&answer.head.written, 1u);
    if entry >= query.capacity {
        return;
    }
    let position = positions[slot];
    let motion = motions[slot];
    let fixed = bitcast<vec3u>(position.fixed);
    let velocity = bitcast<vec3u>(motion.velocity);
    let home = bitcast<vec2u>(schools[position.school].home_metres);
    var words = array(
        fixed.x, fixed.y, fixed.z, position.school,
        velocity.x, velocity.y, velocity.z, motion.tag,
        home.x, home.y, schools[position.school].serial,
    );
    for (var word = 0u; word < FOUND_WORDS; word++) {
        atomicStore(&answer.words[entry * FOUND_WORDS + word], words[word]);
    }
    if query.state != SWIMMING {
        motions[slot].tag = with_state(motion.tag, query.state);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn count_shells(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let shell = shell_of(thread_index(id, groups));
    if shell < SHELLS {
        atomicAdd(&answer.words[shell_word(shell)], 1u);
    }
}

// Finds how many whole shells fit in the answer.
@compute @workgroup_size(WORKGROUP_SIZE)
fn cut_shells(@builtin(local_invocation_index) thread: u32) {
    let each = SHELLS / WORKGROUP_SIZE;
    var own = 0u;
    for (var shell = thread * each; shell < (thread + 1u) * each; shell++) {
        own += atomicLoad(&answer.words[shell_word(shell)]);
    }
    atomicAdd(&answer.head.matched, own);
    var inside = sum_before(thread, own);
    for (var shell = thread * each; shell < (thread + 1u) * each; shell++) {
        inside += atomicLoad(&answer.words[shell_word(shell)]);
        if inside > query.capacity {
            atomicMax(&answer.head.cut, ~shell);
            break;
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn collect(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = thread_index(id, groups);
    if shell_of(index) < min(~atomicLoad(&answer.head.cut), SHELLS) {
        report(query.first + index);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn measure_nearest(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = thread_index(id, groups);
    if holds_fish(index) {
        let nearness = ~bitcast<u32>(distance_to(query.first + index));
        if nearness > atomicLoad(&answer.head.cut) {
            atomicMax(&answer.head.cut, nearness);
        }
    }
}

// Two kernels may round one distance differently, so this takes all within a few last bits and the host chooses.
@compute @workgroup_size(WORKGROUP_SIZE)
fn collect_nearest(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = thread_index(id, groups);
    if holds_fish(index) && bitcast<u32>(distance_to(query.first + index)) <= ~atomicLoad(&answer.head.cut) + 4u {
        report(query.first + index);
    }
}

// Removes, holds or frees the fish with the query's id.
@compute @workgroup_size(WORKGROUP_SIZE)
fn set_state(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = thread_index(id, groups);
    let slot = query.first + index;
    if !holds_fish(index) || (motions[slot].tag & ID_MASK) != query.id {
        return;
    }
    report(slot);
    motions[slot].tag = with_state(motions[slot].tag, query.state);
    if query.state == HELD {
        let fixed = (query.metres << vec3u(16u)) + to_fixed(query.fraction);
        positions[slot].fixed = fixed;
        sorted_positions[slot].fixed = fixed;
    }
}
