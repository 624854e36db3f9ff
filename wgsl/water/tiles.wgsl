// Bounds on a heightfield, from tiles of its greatest value.
//
// Uses shared/frame, water/maps, water/swimmer.

// The finest tiles of a heightfield are two to this power of its samples wide. `src/gpu/tiles.rs` has the rest.
const TILE_SHIFT = 2u;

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
