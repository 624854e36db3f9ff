// Tests that spare a fish its sweeps. Each may find a wall that is not there, and never misses one that is.
//
// They are asked anew in every step. A ball of open water that a fish kept would take memory, and go stale with every
// change to the world.
//
// Uses collision/bvh, water/maps, water/swimmer, water/tiles.

// A fish among more boxes than this is taken to be near a solid.
const OPEN_VISITS = 64u;

// No floor within so many metres is higher than this, from the water's surface there or at the fish.
fn highest_floor_near(fish: Swimmer, metres: f32) -> f32 {
    var floor = frame.terrain.flat_floor;
    if has_heightfield() {
        floor = greatest_near(frame.terrain, floor_tiles, fish, metres, DRY);
    }
    // The surface's tiles say how far it sinks.
    if has_surface() {
        floor += greatest_near(frame.surface, surface_tiles, fish, metres, 0.0);
    }
    return floor - level_of(fish.school);
}

// Whether an obstacle or a solid may come within so many metres of a fish, in so many seconds.
fn may_meet_a_solid(fish: Swimmer, metres: f32, seconds: f32) -> bool {
    let parts = solids_to_walk(fish, metres, seconds);
    var visits = 0u;
    var at = onward(parts.x, parts);
    while at < parts.w {
        let node = bvh[at];
        let reach = node_reach(node, seconds) + metres * UNITS_PER_METRE;
        let met = all(abs(vec3f(node_centre(node) - fish.fixed)) <= reach);
        if (met && is_leaf(node)) || visits == OPEN_VISITS {
            break;
        }
        at = onward(next_node(at, node, met), parts);
        visits++;
    }
    return at < parts.w;
}
