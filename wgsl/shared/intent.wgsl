// What the stages between the sort and the move hand on about a fish.
//
// By then the fish lives in the sorted copy, so its slots in `motions` and `positions` are free. The first holds the
// acceleration so far and a report. The second holds the highest startle that the fish sees, and a vector: from
// `sense`, how far it overlaps others; from `look`, its `Prospect`; and from `steer`, how far it is carried, as floats.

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
