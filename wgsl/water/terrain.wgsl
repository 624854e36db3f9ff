// The floor: bilinear between the heightfield's samples, and dry land off the map or beside a sample without data.
// Heights are from the school's surface.

// Samples without data are stored as this height.
const DRY: f32 = 1e30;
const NO_DATA = vec4f(DRY, 0.0, 0.0, 0.0);

// A point on the map, with its cell's surface, which serves again for any point in that cell.
struct Site {
    cell: vec2f,
    within: vec2f,
    surface: vec4f, // the cell's height as a + b·u + c·v + d·u·v
    level: f32,     // the world height of the water
}

fn has_heightfield() -> bool {
    return frame.terrain.samples.x > 0.0;
}

// The texture wraps, so that a sliding window rewrites only its new edge.
fn cell_surface(cell: vec2f, level: f32) -> vec4f {
    let terrain = frame.terrain;
    let corners = textureGather(0, heights, heights_sampler, (cell + terrain.wrap + 1.0) / terrain.samples);
    let wet = all(cell >= vec2f(0.0)) && all(cell < terrain.samples - 1.0) && all(corners < vec4f(0.5 * DRY));
    let along_x = corners.z - corners.w;
    let surface = vec4f(corners.w - level, along_x, corners.x - corners.w, corners.y - corners.x - along_x);
    return select(NO_DATA, surface, wet);
}

fn height_on(surface: vec4f, within: vec2f) -> f32 {
    return surface.x + surface.y * within.x + (surface.z + surface.w * within.x) * within.y;
}

// The cell, and the point within it. The whole metres of the cells before it come off as integers, so that the point
// is as exact at the far end of a large map as at its origin.
fn map_point(fixed: vec3i, school: u32) -> vec4f {
    let terrain = frame.terrain;
    let place = place_of(fixed, schools[school].home_metres);
    let metres = place.metres.xz - terrain.origin_metres;
    let about = floor(vec2f(metres) * terrain.cells_per_metre);
    let rest = vec2f(metres - vec2i(about) * terrain.cell_metres) - about * terrain.cell_fraction;
    let cells = (rest + (place.fraction.xz - terrain.origin_fraction)) * terrain.cells_per_metre;
    return vec4f(about + floor(cells), cells - floor(cells));
}

fn site_at(fixed: vec3i, school: u32) -> Site {
    let level = to_metres(schools[school].home).y;
    if !has_heightfield() {
        return Site(vec2f(), vec2f(), vec4f(frame.terrain.flat_floor - level, 0.0, 0.0, 0.0), level);
    }
    let point = map_point(fixed, school);
    return Site(point.xy, point.zw, cell_surface(point.xy, level), level);
}

fn floor_of(site: Site) -> f32 {
    return height_on(site.surface, site.within);
}

// The floor under a point, as `site_at` will find it.
fn floor_near(site: Site, fixed: vec3i, school: u32) -> f32 {
    let point = map_point(fixed, school);
    var surface = site.surface;
    if has_heightfield() && any(point.xy != site.cell) {
        surface = cell_surface(point.xy, site.level);
    }
    return height_on(surface, point.zw);
}

fn height_in_water(height: f32, floor: f32, clearance: f32) -> f32 {
    return min(max(height, floor + clearance), -clearance);
}

// Such a fish lies on the ground until the water comes back.
fn is_stranded(site: Site, body_length: f32) -> bool {
    return floor_of(site) > -2.0 * CLEARANCE * body_length;
}
