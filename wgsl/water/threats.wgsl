// Finds the threats, lures and refuges that a fish may feel.
//
// Uses collision/bvh, water/items, water/swimmer.

// What is left of `offset` from the nearest point that a capsule's axis passes through as it moves by `sweep`.
fn off_swept_axis(offset: vec3f, half_axis: vec3f, sweep: vec3f) -> vec3f {
    let across = sweep - half_axis * project(sweep, half_axis);
    let first_guess = sweep * saturate(project(offset, across));
    let along = half_axis * clamp(project(offset - first_guess, half_axis), -1.0, 1.0);
    return off_segment(offset - sweep * saturate(project(offset - along, sweep)), half_axis);
}

// To a fish, from the nearest point of all that a threat sweeps in this step.
fn from_threat(fish: Swimmer, threat: Item) -> vec3f {
    return off_swept_axis(from_item(fish.fixed, fish.school, threat), threat.size, threat.velocity * frame.dt);
}

// The part of `bvh` that has them all.
fn threats_to_walk(fish: Swimmer) -> vec2u {
    var part = frame.threats;
    if keeps_to_vicinity(fish, 0.0, frame.dt) {
        part = schools[fish.school].near_threats;
    }
    return part;
}

fn may_feel(fish: Swimmer, at: u32, node: vec4u) -> bool {
    return is_leaf(node) && (item_at(at + 1u).link & schools[fish.school].groups) != 0u;
}
