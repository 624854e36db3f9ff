// What the stages between the sort and the move hand on about a fish.
//
// By then the fish lives in the sorted copy, so its slots in `motions` and `positions` are free. The first holds its
// `Intent`, and the second its `Contact`.

// A report has the number of neighbours where a tag has the id, and then these. The first three are for `steer`, which
// writes the new alarm over them.
const COINCIDENT = 1u << ALARM_SHIFT; // a schoolmate is at the fish's very position
const HUNTED = 2u << ALARM_SHIFT;
const DODGED = 4u << ALARM_SHIFT;
const SAMPLED = 1u << STATE_SHIFT;
const FRIGHTENED = 2u << STATE_SHIFT;

struct Intent {
    acceleration: vec3f,
    report: u32,
}

fn neighbours_in(report: u32) -> u32 {
    return report & ID_MASK;
}

// Marks in an owner, above the school. Each sends the fish to a kernel that the others skip, and none outlives a step.
const GLANCES = SCHOOLS;
const NEAR_WALLS = 2u * SCHOOLS;
const UNSWEPT = 4u * SCHOOLS; // its new position is only where it wants to be

struct Contact {
    overlap: vec2u, // with other bodies, in body lengths, as three half floats; the fourth is its `Prospect`'s
    prospect: u32,  // zero in open water
    owner: u32,     // with the highest startle that it sees
}

fn pack_overlap(overlap: vec3f) -> vec2u {
    return vec2u(pack2x16float(overlap.xy), pack2x16float(vec2f(overlap.z, 0.0)));
}

fn unpack_overlap(packed: vec2u) -> vec3f {
    return vec3f(unpack2x16float(packed.x), unpack2x16float(packed.y).x);
}

// A position, to be stored where the contact was.
fn in_place_of_contact(fixed: vec3i, owner: u32) -> Contact {
    let words = bitcast<vec3u>(fixed);
    return Contact(words.xy, words.z, owner);
}

fn in_place_of_intent(motion: Motion) -> Intent {
    return Intent(motion.velocity, motion.tag);
}
