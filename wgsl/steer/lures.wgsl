// What a fish senses of lures and refuges.
//
// Uses collision/bvh, steer/steering, water/items, water/swimmer, water/threats.

struct Lures {
    pull: vec3f, // Σ toward × strength × (1 − distance / radius), over lures
    // Where `bvh` has the nearest lure and the nearest refuge that it feels, or zero.
    food: u32,
    refuge: u32,
}

fn sense_lures(fish: Swimmer) -> Lures {
    var lures: Lures;
    var nearest = vec2f(1e30);
    let part = threats_to_walk(fish);
    var at = part.x;
    while at < part.y {
        let node = bvh[at];
        let met = holds(node, fish.fixed, frame.dt);
        if met && may_feel(fish, at, node) && item_at(at + 1u).strength < 0.0 {
            let lure = item_at(at + 1u);
            let offset = from_threat(fish, lure);
            let distance = length(offset);
            let is_nearest = (vec2f(distance, distance - lure.shelter) < nearest) & vec2(distance < lure.radius);
            if lure.shelter == 0.0 {
                // A lure lets go within a body length, so that fish mill about it and do not pile into it.
                let hold = saturate(1.0 - distance / lure.radius)
                    * saturate(distance / schools[fish.school].species.body_length);
                lures.pull += direction_or(offset, fish.heading) * (lure.strength * hold);
                lures.food = select(lures.food, at + 1u, is_nearest.x);
                nearest.x = select(nearest.x, distance, is_nearest.x);
            } else if is_nearest.y {
                lures.refuge = at + 1u;
                nearest.y = distance - lure.shelter;
            }
        }
        at = next_node(at, node, met);
    }
    return lures;
}

fn feed(fish: Swimmer, lures: Lures) -> vec3f {
    return steering_of(fish.school).appetite * lures.pull;
}
