// Heightfields, which are bilinear between their samples, and the one that raises the water.
//
// Uses shared/frame.

// Samples without data are stored as this height.
const DRY: f32 = 1e30;
const NO_DATA = vec4f(DRY, 0.0, 0.0, 0.0);

// A move is traced through at most this many cells, and then meets a shore.
const MAX_CELLS_CROSSED = 64u;
// A line of sight has no width to catch a bar with, so it is traced for as long as it surely crosses few enough.
const SIGHT_CELLS = 0.65 * f32(MAX_CELLS_CROSSED);

// The cell, and the point within it. The whole metres of the cells before it come off as integers, so that the point
// is as exact at the far end of a large map as at its origin.
fn map_point(map: Terrain, fixed: vec3i, school: u32) -> vec4f {
    let place = place_of(fixed, schools[school].home_metres);
    let metres = place.metres.xz - map.origin_metres;
    let about = floor(vec2f(metres) * map.cells_per_metre);
    let rest = vec2f(metres - vec2i(about) * map.cell_metres) - about * map.cell_fraction;
    let cells = (rest + (place.fraction.xz - map.origin_fraction)) * map.cells_per_metre;
    return vec4f(about + floor(cells), cells - floor(cells));
}

// A cell's height as a + b·u + c·v + d·u·v. The texture wraps, so that a sliding window rewrites only its new edge.
fn cell_of_map(map: Terrain, samples: texture_2d<f32>, cell: vec2f) -> vec4f {
    let corners = textureGather(0, samples, heights_sampler, (cell + map.wrap + 1.0) / map.samples);
    let is_known = all(cell >= vec2f(0.0)) && all(cell < map.samples - 1.0) && all(corners < vec4f(0.5 * DRY));
    let along_x = corners.z - corners.w;
    return select(NO_DATA, vec4f(corners.w, along_x, corners.x - corners.w, corners.y - corners.x - along_x), is_known);
}

fn height_on(surface: vec4f, within: vec2f) -> f32 {
    return surface.x + surface.y * within.x + (surface.z + surface.w * within.x) * within.y;
}

fn has_heightfield() -> bool {
    return frame.terrain.samples.x > 0.0;
}

// The world height of a school's own surface.
fn level_of(school: u32) -> f32 {
    return f32(schools[school].home.y) / UNITS_PER_METRE;
}

fn has_surface() -> bool {
    return frame.surface.samples.x > 0.0;
}

// How far the water at a point is above the school's own surface.
fn swell_at(fixed: vec3i, school: u32) -> f32 {
    var swell = 0.0;
    if has_surface() {
        let point = map_point(frame.surface, fixed, school);
        swell = height_on(cell_of_map(frame.surface, levels, point.xy), point.zw);
    }
    return select(0.0, swell, swell < 0.5 * DRY);
}
