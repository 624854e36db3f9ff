// What a fish senses of threats and lures.
//
// Uses collision/bvh, sense/reactions, water/items, water/swimmer.

struct Stimuli {
    fright: vec3f, // Σ away × strength × (1 − distance / fear radius), over threats
    lure: vec3f,   // the same over lures, whose strength is negative
}

// What is left of `offset` from the nearest point that a capsule's axis passes through as it moves by `sweep`.
fn off_swept_axis(offset: vec3f, half_axis: vec3f, sweep: vec3f) -> vec3f {
    let across = sweep - half_axis * project(sweep, half_axis);
    let first_guess = sweep * saturate(project(offset, across));
    let along = half_axis * clamp(project(offset - first_guess, half_axis), -1.0, 1.0);
    return off_segment(offset - sweep * saturate(project(offset - along, sweep)), half_axis);
}

fn sense_threats(fish: Swimmer) -> Stimuli {
    var stimuli: Stimuli;
    var part = frame.threats;
    if keeps_to_vicinity(fish, 0.0, frame.dt) {
        part = schools[fish.school].near_threats;
    }
    var at = part.x;
    while at < part.y {
        let node = bvh[at];
        let met = holds(node, fish.fixed);
        if met && is_leaf(node) && (item_at(at + 1u).link & schools[fish.school].groups) != 0u {
            let threat = item_at(at + 1u);
            let offset = off_swept_axis(from_item(fish, threat), threat.size, threat.velocity * frame.dt);
            let distance = length(offset);
            let away = direction_or(offset, fish.heading);
            let nearness = saturate(1.0 - distance / threat.radius);
            let strength = threat.strength * nearness;
            if strength > 0.0 {
                stimuli.fright += way_to_flee(away, nearness, threat.velocity, fish.school) * strength;
            } else {
                // A lure lets go within a body length, so that fish mill about it and do not pile into it.
                stimuli.lure += away * strength * saturate(distance / schools[fish.school].species.body_length);
            }
        }
        at = next_node(at, node, met);
    }
    return stimuli;
}
