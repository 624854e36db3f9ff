// Tests that spare a fish its sweeps. Each may find a wall that is not there, and never misses one that is.
//
// They are asked anew in every step. A ball of open water that a fish kept would take memory, and go stale with every
// change to the world.
//
// Uses collision/bvh, shared/frame, water/maps, water/swimmer.

// The finest tiles of a heightfield are two to this power of its samples wide. `src/gpu/tiles.rs` has the rest.
const TILE_SHIFT = 2u;
// A fish among more boxes than this is taken to be near a solid.
const OPEN_VISITS = 64u;

// The greatest value of a heightfield's tiles within so many metres of a fish, and `outside` if that leaves the map.
fn greatest_near(map: Terrain, tiles: texture_2d<f32>, fish: Swimmer, metres: f32, outside: f32) -> f32 {
    let point = map_point(map, fish.fixed, fish.school);
    let cells = metres * map.cells_per_metre;
    let count = max(vec2u(map.samples) >> vec2u(TILE_SHIFT), vec2u(1u));
    // A tile speaks for all that is within its own width. The corners of a cell are up to two samples farther.
    let coarsest = firstLeadingBit(max(count.x, count.y));
    let level = min(firstLeadingBit((u32(cells) + 1u) | (1u << (TILE_SHIFT - 1u))) + 1u - TILE_SHIFT, coarsest);
    let unwrapped = vec2u(clamp(point.xy, vec2f(), map.samples - 1.0) + map.wrap);
    let stored = min(unwrapped, unwrapped - vec2u(map.samples));
    let tile = min(stored >> vec2u(TILE_SHIFT + level), max(count >> vec2u(level), vec2u(1u)) - 1u);
    let greatest = textureLoad(tiles, tile, level).x;

    let first = point.xy + floor(point.zw - cells);
    let last = point.xy + floor(point.zw + cells);
    return select(max(greatest, outside), greatest, all(first >= vec2f()) && all(last < map.samples - 1.0));
}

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
