// Questions about fish and acts on single fish. Each walks a range of slots; none feeds back into steering.

// A capped answer holds the nearest fish, and is the same on every run. Fish are counted into shells, each under 1 %
// thicker than the last. Whole shells are taken while they fit, and the next is filled up in the order of a hash.
const SHELLS = 4096u;

struct Query {
    metres: vec3i,
    radius: f32,
    fraction: vec3f,
    capacity: u32,
    first: u32,
    count: u32,
    id: u32,
    new_state: u32, // the state that a reported fish is put in; SWIMMING leaves it alone
    notes_at: u32,
    skipped_states: u32, // a bit for each
    padding: vec2u,
}

// The head of an answer. `FOUND_WORDS` words for each fish, or `TALLY_WORDS` for each school, follow it.
struct AnswerHead {
    matched: atomic<u32>,
    written: atomic<u32>,
    // The complement of a shell or of a distance's bits, so that a cleared word is the farthest.
    cut: atomic<u32>,
    tie_cut: atomic<u32>,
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
    let skipped = ((query.skipped_states | (1u << REMOVED)) >> state_of(motions[slot].tag)) & 1u;
    return slot - schools[school].first < schools[school].count && skipped == 0u;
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
    // Five bits of the exponent and seven of the mantissa, from a millimetre up.
    let shell = (bitcast<u32>(max(distance, 0.001)) - bitcast<u32>(0.001f)) >> 16u;
    return select(SHELLS, min(shell, SHELLS - 1u), distance <= query.radius);
}

fn tie_of(slot: u32) -> u32 {
    return character_of(schools[positions[slot].school].serial, motions[slot].tag) % SHELLS;
}

// Behind the room for the fish are the counts of the shells, those of the ties, and the fish in the whole shells.
fn count_word(index: u32) -> u32 {
    return query.capacity * FOUND_WORDS + index;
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
    if query.new_state != SWIMMING {
        motions[slot].tag = with_state(motion.tag, query.new_state);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn count_shells(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let shell = shell_of(thread_index(id, groups));
    if shell < SHELLS {
        atomicAdd(&answer.words[count_word(shell)], 1u);
    }
}

// Where a thread's share of a list of counts passes `room`.
struct Cut {
    own: u32,
    index: u32, // SHELLS unless it is this thread that passes it
    before: u32,
}

fn find_cut(thread: u32, first: u32, room: u32) -> Cut {
    let each = SHELLS / WORKGROUP_SIZE;
    var cut = Cut(0u, SHELLS, 0u);
    for (var index = thread * each; index < (thread + 1u) * each; index++) {
        cut.own += atomicLoad(&answer.words[count_word(first + index)]);
    }
    var before = sum_before(thread, cut.own);
    for (var index = thread * each; index < (thread + 1u) * each; index++) {
        let count = atomicLoad(&answer.words[count_word(first + index)]);
        if before <= room && before + count > room {
            cut = Cut(cut.own, index, before);
        }
        before += count;
    }
    return cut;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn cut_shells(@builtin(local_invocation_index) thread: u32) {
    let cut = find_cut(thread, 0u, query.capacity);
    atomicAdd(&answer.head.matched, cut.own);
    if cut.index < SHELLS {
        atomicStore(&answer.head.cut, ~cut.index);
        atomicStore(&answer.words[count_word(2u * SHELLS)], cut.before);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn count_ties(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = thread_index(id, groups);
    let cut = ~atomicLoad(&answer.head.cut);
    if cut < SHELLS && shell_of(index) == cut {
        atomicAdd(&answer.words[count_word(SHELLS + tie_of(query.first + index))], 1u);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn cut_ties(@builtin(local_invocation_index) thread: u32) {
    let cut = find_cut(thread, SHELLS, query.capacity - atomicLoad(&answer.words[count_word(2u * SHELLS)]));
    if cut.index < SHELLS {
        atomicStore(&answer.head.tie_cut, cut.index);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn collect(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = thread_index(id, groups);
    let slot = query.first + index;
    let shell = shell_of(index);
    let cut = ~atomicLoad(&answer.head.cut);
    if shell < SHELLS && (shell < cut || (shell == cut && tie_of(slot) < atomicLoad(&answer.head.tie_cut))) {
        report(slot);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn measure_nearest(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = thread_index(id, groups);
    if shell_of(index) < SHELLS {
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
    let slot = query.first + index;
    if shell_of(index) < SHELLS && bitcast<u32>(distance_to(slot)) <= ~atomicLoad(&answer.head.cut) + 4u {
        report(slot);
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
    motions[slot].tag = with_state(motions[slot].tag, query.new_state);
    if query.new_state == HELD {
        let fixed = (query.metres << vec3u(16u)) + to_fixed(query.fraction);
        positions[slot].fixed = fixed;
        sorted_positions[slot].fixed = fixed;
    }
}
