// Sums what a fish would flee from, were nothing in the way: threats, and the fish of predators' schools.
//
// Uses collision/bvh, grid/partners, grid/predators, grid/slots, sense/others, sense/reactions, shared/handover,
// shared/sums, water/items, water/swimmer, water/threats.

// No two offsets of one length are likely to come equally far along this.
const ASKEW = vec3f(0.7211, 0.4362, 0.5381);

struct Danger {
    fright: vec3f, // Σ away × strength × (1 − distance / fear radius)
    // Of the strongest of those terms:
    strength: f32,
    offset: vec3f, // to its source
    fear_radius: f32,
    is_sheltered: bool,
    flags: u32, // for its report
}

// The term of one source, unless it is as strong as `ceiling`. The strongest does not depend on their order.
fn fright_of(danger: ptr<function, Danger>, fish: Swimmer, offset: vec3f, source: Item, ceiling: f32) -> vec3f {
    let nearness = saturate(1.0 - length(offset) / source.radius);
    let strength = source.strength * nearness;
    if strength <= 0.0 || strength >= ceiling {
        return vec3f();
    }
    let wins_a_tie = strength == (*danger).strength && dot(offset + (*danger).offset, ASKEW) < 0.0;
    if strength > (*danger).strength || wins_a_tie {
        (*danger).strength = strength;
        (*danger).offset = -offset;
        (*danger).fear_radius = source.radius;
    }
    return way_to_flee(direction_or(offset, fish.heading), nearness, source.velocity, fish.school) * strength;
}

fn add_threats(danger: ptr<function, Danger>, fish: Swimmer, ceiling: f32) {
    let part = threats_to_walk(fish);
    var at = part.x;
    while at < part.y {
        let node = bvh[at];
        let met = holds(node, fish.fixed, frame.dt);
        if met && may_feel(fish, at, node) {
            let threat = item_at(at + 1u);
            if threat.strength > 0.0 || threat.shelter > 0.0 {
                let offset = from_threat(fish, threat);
                let fright = fright_of(danger, fish, offset, threat, ceiling);
                (*danger).fright += fright;
                (*danger).is_sheltered |= length(offset) < threat.shelter;
            }
            (*danger).flags |= select(0u, NEAR_LURES, threat.strength < 0.0);
        }
        at = next_node(at, node, met);
    }
}

// Returns how many it examined. A school with no predator grid is one list: its slots, up to the removed ones.
fn add_school_of_predators(danger: ptr<function, Danger>, fish: Swimmer, other: u32, ceiling: f32) -> u32 {
    let school = &schools[other];
    let has_grid = has_predator_grid(other);
    let corner = vec3i(floor(vec3f(from_home(fish.fixed, other)) * school.fear_scale - 0.5));
    var examined = 0u;
    var cell = 0u;
    while cell < select(1u, 8u, has_grid) {
        var population = grid.words[2u * school.first + 1u] - grid.words[2u * school.first];
        var link = school.first + 1u;
        if has_grid {
            let bucket = bucket_of(corner + vec3i((vec3u(cell) >> vec3u(0u, 1u, 2u)) & vec3u(1u)), other);
            population = grid.words[frame.regions.predator_buckets + bucket];
            link = grid.words[frame.regions.predator_buckets + bucket + 1u];
        }
        var fright = vec3i();
        var seen = 0u;
        while seen < population && link != 0u {
            let predator = sorted_positions[link - 1u];
            var source: Item;
            source.radius = school.fear_radius;
            source.strength = 1.0;
            source.velocity = unpack_velocity(predator.packed_velocity) * school.species.max_speed;
            let offset = to_metres(difference(fish.fixed, predator.fixed));
            fright += summand(fright_of(danger, fish, offset, source, ceiling));
            link = select(link + 1u, grid.words[frame.regions.predator_links + link - 1u], has_grid);
            seen++;
        }
        let crowded = population > CROWDED_BUCKET;
        let weight = select(1.0, f32(population) / f32(MEAN_BUCKET_SAMPLE), crowded);
        (*danger).fright += weight * total_of(fright, i32(seen));
        (*danger).flags |= select(0u, SAMPLED, crowded);
        examined += seen;
        cell++;
    }
    return examined;
}

fn add_predators(danger: ptr<function, Danger>, fish: Swimmer, ceiling: f32) {
    let end = schools[fish.school].partners.y;
    var place = schools[fish.school].partners.x;
    var examined = 0u;
    var looked_at = 0u;
    while place < end && looked_at < OVERLAPPING_SCHOOLS {
        place = next_partner(fish.fixed, fish.school, 0.0, place) + 1u;
        looked_at++;
        let other = school_in_order(place - 1u);
        if place > end || other == fish.school || schools[other].fear_radius == 0.0 || !frightens(other, fish.school) {
            continue;
        }
        if distance_from_school(fish.fixed, fish.school, other) < schools[other].fear_radius {
            if examined > STRANGER_BUDGET {
                (*danger).flags |= SAMPLED;
                break;
            }
            examined += add_school_of_predators(danger, fish, other, ceiling);
        }
    }
}
