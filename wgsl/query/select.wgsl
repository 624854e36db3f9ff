// Lists the fish that match a query or, past the cap, exactly the nearest of them, the same on every run.
//
// It is a radix select. A fish's key is its distance, then a hash that breaks ties. `sift` counts the keys by their
// next digit, and `narrow` finds the digit at which the cap is passed. Once that bound is exact, `sift` reports the
// keys below it, and the other dispatches do nothing. Appending until the list is full would keep a race's winners.
//
// Uses query/bindings, query/enclosure, query/task, shared/stretches, shared/workgroup_scan.

const DIGITS = 6u;
const DIGIT_VALUES = 2048u;

const COUNTING = 0u;
const REPORTING = 1u;
const DONE = 2u;

// Each half of a key is cut into 11, 11 and 10 bits.
fn digit_shift(digit: u32) -> u32 {
    return 21u - min(11u * (digit % 3u), 21u);
}

// The bits of a key that come before a digit.
fn mask_before(digit: u32) -> vec2u {
    let part = ~(0xffffffffu >> (11u * (digit % 3u)));
    return select(vec2u(0xffffffffu, part), vec2u(part, 0u), digit < 3u);
}

// The counts lie behind the room for the fish, and a bit for each thread behind those.
fn count_word(value: u32) -> u32 {
    return task.capacity * FOUND_WORDS + value;
}

fn enclosure_word(thread: u32) -> u32 {
    return count_word(DIGIT_VALUES) + thread / 32u;
}

fn is_enclosed(thread: u32) -> bool {
    return (atomicLoad(&answer.words[enclosure_word(thread)]) & (1u << (thread % 32u))) != 0u;
}

// It has a kernel of its own, so that `sift` stays light and no ray is cast twice.
// Register budget: 64
@compute @workgroup_size(WORKGROUP_SIZE)
fn enclose(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let thread = thread_index(group, lane);
    let slot = slot_of_thread(thread);
    if holds_fish(slot) && encloses(task.solid, offset_of(slot, Place(task.solid.metres, task.solid.fraction))) {
        atomicOr(&answer.words[enclosure_word(thread)], 1u << (thread % 32u));
    }
}

// Puts a removed fish at a point of its own in the query's sphere, calm and at its cruising speed.
fn revive(slot: u32) {
    let school = school_of(positions[slot].owner);
    let id = motions[slot].tag & ID_MASK;
    let seed = fish_seed(schools[school].seed, id);
    let fixed = task_point() + to_fixed(task.radius * limit_length(random3(seed + DRAW_HIDING), 1.0));
    let bearing = bearing_of(vec3f(), schools[school].seed);
    positions[slot] = Position(fixed, school);
    sorted_positions[slot] = Neighbour(fixed, 0u);
    motions[slot] = Motion(horizontal(bearing) * schools[school].species.cruise_speed, id);
    // It joins its path anew, and has no drives. They follow the progress of every slot, if there are any.
    let word = schools[school].first + id;
    memories[word] = 0u;
    memories[word + arrayLength(&memories) - arrayLength(&positions)] = 0u;
}

// One kernel both counts and reports, since two might round a distance differently.
// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn sift(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let phase = atomicLoad(&answer.head.phase);
    if phase == DONE {
        return;
    }
    let thread = thread_index(group, lane);
    let slot = slot_of_thread(thread);
    if !holds_fish(slot) || (task.solid.mesh_end != 0u && !is_enclosed(thread)) {
        return;
    }
    let school = school_of(positions[slot].owner);
    let is_removed = state_of(motions[slot].tag) == REMOVED;
    let distance = select(length(offset_of(slot, Place(task.metres, task.fraction))), 0.0, is_removed);
    if distance > task.radius {
        return;
    }

    let key = vec2u(bitcast<u32>(distance), fish_seed(schools[school].serial, motions[slot].tag));
    let bound = vec2u(atomicLoad(&answer.head.bound_distance), atomicLoad(&answer.head.bound_tie));
    let digit = atomicLoad(&answer.head.digit);
    let rest = key ^ bound;
    if phase == REPORTING {
        if key.x < bound.x || (key.x == bound.x && key.y < bound.y) {
            if is_removed {
                revive(slot);
            }
            report(slot);
        }
    } else if all((rest & mask_before(digit)) == vec2u()) {
        atomicAdd(&answer.words[count_word(select(rest.y, rest.x, digit < 3u) >> digit_shift(digit))], 1u);
    }
}

fn extend_bound(digit: u32, value: u32, below: u32) {
    let bits = value << digit_shift(digit);
    atomicOr(&answer.head.bound_distance, select(0u, bits, digit < 3u));
    atomicOr(&answer.head.bound_tie, select(bits, 0u, digit < 3u));
    atomicStore(&answer.head.below_bound, below);
    atomicStore(&answer.head.digit, digit + 1u);
    atomicStore(&answer.head.phase, select(COUNTING, REPORTING, below == task.capacity || digit + 1u == DIGITS));
}

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn narrow(@builtin(local_invocation_index) thread: u32) {
    let phase = atomicLoad(&answer.head.phase);
    let digit = atomicLoad(&answer.head.digit);
    var below = atomicLoad(&answer.head.below_bound);
    storageBarrier();

    let values = vec2u(thread, thread + 1u) * (DIGIT_VALUES / WORKGROUP_SIZE);
    var own = 0u;
    for (var value = values.x; value < values.y; value++) {
        own += atomicLoad(&answer.words[count_word(value)]);
    }
    below += sum_before(thread, own);
    if phase != COUNTING {
        atomicStore(&answer.head.phase, DONE);
        return;
    }

    for (var value = values.x; value < values.y; value++) {
        let count = atomicExchange(&answer.words[count_word(value)], 0u);
        if below <= task.capacity && below + count > task.capacity {
            extend_bound(digit, value, below);
        }
        below += count;
    }
    if digit == 0u && thread == WORKGROUP_SIZE - 1u {
        atomicStore(&answer.head.matched, below);
        if below <= task.capacity {
            atomicStore(&answer.head.bound_distance, 0xffffffffu);
            atomicStore(&answer.head.phase, REPORTING);
        }
    }
}
