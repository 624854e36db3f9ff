// The threads of the kernels that only predators need, and what those hand on.
//
// Uses grid/slots.

// `lists` has a school and a first slot for each so many of them.
const HUNTERS_AN_ENTRY = 8u;

fn hunter_of(group: vec3u, lane: u32) -> Member {
    let index = thread_index(group, lane);
    if index >= frame.hunters.y || !is_in_step() {
        return Member();
    }
    let at = frame.hunters.x + 2u * (index / HUNTERS_AN_ENTRY);
    let school = lists[at];
    let slot = lists[at + 1u] + index % HUNTERS_AN_ENTRY;
    return Member(slot, school, is_stepped(slot, school) && state_of(sorted_motions[slot].tag) < HELD);
}

// From `hunt` to `swallow`: the slot of the fish that a predator's jaws close on. No victim leaves the word at zero.
const NO_VICTIM = 0xffffffffu;

fn set_victim(hunter: u32, victim: u32) {
    contacts[hunter].way_ahead = victim + 1u;
}

fn victim_of(hunter: u32) -> u32 {
    return contacts[hunter].way_ahead - 1u;
}
