// What the stages between the sort and the move hand on about a fish.
//
// By then the fish lives in the sorted copy, so its slots in `motions` and `positions` are free, and are bound as
// `intents` and `contacts`. No buffer can be bound twice for writing, so the stage that ends their use stores its own
// result with one of the `in_place_of` functions.

// A report is the number of neighbours, in as many bits as an id has, and then these.
const COINCIDENT = ID_MASK + 1u; // a schoolmate is at the fish's very position
const DODGED = 2u * COINCIDENT;
const SAMPLED = 4u * COINCIDENT;
const NEAR_PREDATORS = 8u * COINCIDENT;
const NEAR_LURES = 16u * COINCIDENT; // or refuges
const FACES_DANGER = 32u * COINCIDENT;

// From `sense`, by way of `avoid`, to `steer`.
struct Intent {
    acceleration: vec3f,
    report: u32,
}

fn neighbours_in(report: u32) -> u32 {
    return report & ID_MASK;
}

// Marks in an owner, above the school. Most send the fish to a kernel that the others skip, and none outlives a step.
const GLANCES = SCHOOLS;
const NEAR_WALLS = 2u * SCHOOLS;
const UNSWEPT = 4u * SCHOOLS; // its new position is only where it wants to be
const MAY_BE_TRAPPED = 8u * SCHOOLS; // it was moved without a sweep, or a solid left it no room
const SHELTERED = 16u * SCHOOLS; // it is in a refuge
const FRIGHTENED = 32u * SCHOOLS;
const REACHES_A_LURE = 64u * SCHOOLS;
const RUNS_AGROUND = 128u * SCHOOLS;
const SWALLOWED = RUNS_AGROUND; // until `steer` removes it; the other is only set after that
const NEWS = FRIGHTENED | REACHES_A_LURE | RUNS_AGROUND;

// From `sense`, by way of `avoid`, to `integrate`.
struct Contact {
    overlap: vec2u, // with other bodies, in body lengths, as three half floats; the fourth is its `WayAhead`'s
    way_ahead: u32,  // zero in open water. Before `avoid`, it is lent to `set_victim`
    owner: u32,     // with the highest startle that it sees
}

fn pack_overlap(overlap: vec3f) -> vec2u {
    return vec2u(pack2x16float(overlap.xy), pack2x16float(vec2f(overlap.z, 0.0)));
}

fn unpack_overlap(packed: vec2u) -> vec3f {
    return vec3f(unpack2x16float(packed.x), unpack2x16float(packed.y).x);
}

fn position_in_place_of_contact(fixed: vec3i, owner: u32) -> Contact {
    let words = bitcast<vec3u>(fixed);
    return Contact(words.xy, words.z, owner);
}

fn motion_in_place_of_intent(motion: Motion) -> Intent {
    return Intent(motion.velocity, motion.tag);
}
