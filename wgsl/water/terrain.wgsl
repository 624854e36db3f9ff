// The floor: bilinear between the heightfield's samples, and dry land off the map or beside a sample without data.
// Points on the map are in cells from the first sample. Over a flat floor, every place is the point zero.

// Samples without data are stored as this height.
const DRY: f32 = 1e30;
// A move is traced through at most this many cells.
const MAX_CELLS_CROSSED = 64u;

fn has_heightfield() -> bool {
    return frame.terrain.samples.x > 0.0;
}

fn map_point(place: Place) -> vec2f {
    let terrain = frame.terrain;
    let metres = vec2f(place.metres.xz - terrain.origin_metres) + (place.fraction.xz - terrain.origin_fraction);
    return metres * terrain.cells_per_metre;
}

// A cell's height as a + b·u + c·v + d·u·v. The texture wraps, so that a sliding window rewrites only its new edge.
fn cell_surface(cell: vec2f) -> vec4f {
    let terrain = frame.terrain;
    let corners = textureGather(0, heights, heights_sampler, (cell + terrain.wrap + 1.0) / terrain.samples);
    let wet = all(cell >= vec2f(0.0)) && all(cell < terrain.samples - 1.0) && all(corners < vec4f(0.5 * DRY));
    let along_x = corners.z - corners.w;
    let surface = vec4f(corners.w, along_x, corners.x - corners.w, corners.y - corners.x - along_x);
    return select(vec4f(DRY, 0.0, 0.0, 0.0), surface, wet);
}

fn height_on(surface: vec4f, within: vec2f) -> f32 {
    return surface.x + surface.y * within.x + (surface.z + surface.w * within.x) * within.y;
}

// A point with its cell's surface, which serves again for any point in that cell.
struct Site {
    point: vec2f,
    surface: vec4f,
}

fn site_at(point: vec2f) -> Site {
    if !has_heightfield() {
        return Site(point, vec4f(frame.terrain.flat_floor, 0.0, 0.0, 0.0));
    }
    return Site(point, cell_surface(floor(point)));
}

fn floor_of(site: Site) -> f32 {
    return height_on(site.surface, site.point - floor(site.point));
}

fn floor_near(site: Site, point: vec2f) -> f32 {
    if all(floor(point) == floor(site.point)) {
        return floor_of(Site(point, site.surface));
    }
    return floor_of(site_at(point));
}

// The highest floor on a straight move, exactly: along a line, each cell's surface is a parabola.
fn highest_floor(start: Site, travel: vec2f) -> f32 {
    let forward = travel > vec2f(0.0);
    var cell = floor(start.point);
    var surface = start.surface;
    var entered = 0.0;
    var highest = -DRY;
    for (var crossed = 0u; crossed < MAX_CELLS_CROSSED; crossed++) {
        let within = start.point - cell;
        let exits = select(within, 1.0 - within, forward) / max(abs(travel), vec2f(1e-20));
        let edges = select(exits, vec2f(1.0), travel == vec2f(0.0));
        let left = min(min(edges.x, edges.y), 1.0);

        let slope = dot(surface.yz + surface.w * within.yx, travel);
        let crest = clamp(slope / max(-2.0 * surface.w * travel.x * travel.y, 1e-20), entered, left);
        highest = max(highest, height_on(surface, within + travel * crest));
        highest = max(highest, height_on(surface, within + travel * left));
        if left >= 1.0 {
            return highest;
        }
        cell += select(vec2f(0.0, sign(travel.y)), vec2f(sign(travel.x), 0.0), edges.x <= edges.y);
        surface = cell_surface(cell);
        entered = left;
    }
    return DRY;
}
