// What questions about fish, and acts on them, have in common. Each walks some stretches of slots.
//
// Uses collision/body, shared/stretches.

struct Query {
    epochs: vec2u,
    neighbour_counts_at: u32,
    skipped_states: u32, // a bit for each
    metres: vec3i,
    radius: f32, // for `set_state`, the point's height over the water, in body lengths
    fraction: vec3f,
    capacity: u32,
    id: u32,
    new_state: u32, // the state that a reported fish is put in, or UNCHANGED
    threads: u32,
    groups: u32,
    solid: Body, // that the fish must be within, if it has a mesh
    stretches: array<vec4u, STRETCHES>,
}

// The head of an answer. `FOUND_WORDS` words for each fish, or `TALLY_WORDS` for each school, follow it.
struct AnswerHead {
    matched: atomic<u32>,
    written: atomic<u32>,
    // How far a selection has come: see select.wgsl.
    phase: atomic<u32>,
    digit: atomic<u32>,
    bound_distance: atomic<u32>,
    bound_tie: atomic<u32>,
    below_bound: atomic<u32>,
}

struct Answer {
    head: AnswerHead,
    words: array<atomic<u32>>,
}

fn holds_fish(slot: u32) -> bool {
    if slot == NO_SLOT {
        return false;
    }
    let school = school_of(positions[slot].owner);
    let skipped = (task.skipped_states >> state_of(motions[slot].tag)) & 1u;
    let is_in_a_group = task.groups == 0xffffffffu || (task.groups & schools[school].groups) != 0u;
    return slot - schools[school].first < schools[school].count && skipped == 0u && is_in_a_group;
}
