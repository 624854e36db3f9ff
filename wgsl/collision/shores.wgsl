// Sweeps a probe against the floor. It is a wall where it rises into the probe, and a shore where it is too shallow.
//
// Uses collision/shapes, collision/walls, water/maps, water/swimmer, water/terrain.

// A feeler traces its first stride or its own width, and no more cells than this. So no bar is thin enough to hide in
// front of the nose, and a bank there has its true normal. Then it samples, about twice a cell, within these bounds.
const FEELER_CELLS = 8.0;
const MIN_SAMPLES = 3.0;
const MAX_SAMPLES = 12u;

// The heights that the floor must stay under, as a line along the probe and a level.
struct Ceiling {
    start: f32,
    rise: f32,
    shallow: f32,
}

fn ceiling_at(ceiling: Ceiling, share: f32) -> f32 {
    return min(ceiling.shallow, ceiling.start + ceiling.rise * share);
}

// How far the floor is above the ceiling at three points of a line through one cell.
fn excesses(surface: vec4f, within: vec2f, cells: vec2f, ceiling: Ceiling, shares: vec3f) -> vec3f {
    let slope = dot(surface.yz + surface.w * within.yx, cells);
    let floors = height_on(surface, within) + (slope + surface.w * cells.x * cells.y * shares) * shares;
    return floors - min(vec3f(ceiling.shallow), ceiling.start + ceiling.rise * shares);
}

// The floor where a line meets it. A shore stands upright, and ground without data faces the way it was entered by.
fn floor_wall(surface: vec4f, at: vec2f, is_shore: bool, entered_by: vec2f, share: f32, travel: vec3f) -> Wall {
    let downhill = -(surface.yz + surface.w * at.yx) * frame.terrain.cells_per_metre;
    let upright = horizontal(direction2_or(downhill, entered_by));
    let normal = select(normalize(vec3f(downhill.x, 1.0, downhill.y)), upright, is_shore);
    return Wall(share, normal, max(-dot(travel, normal) * share, 0.0), vec3f());
}

// Follows a line exactly up to `end`: along it, each cell's surface is a parabola.
fn trace_floor(site: Site, ceiling: Ceiling, travel: vec3f, end: f32) -> Wall {
    let cells = travel.xz * frame.terrain.cells_per_metre;
    var within = site.within;
    var surface = site.surface;
    var entered = 0.0;
    var entered_by = direction2_or(-travel.xz, vec2f(1.0, 0.0));
    var shares: vec3f;
    var over: vec3f;
    var crossed = 1u;
    loop {
        let exits = select(within, 1.0 - within, cells > vec2f(0.0)) / max(abs(cells), vec2f(1e-20));
        let edges = select(exits, vec2f(1.0), cells == vec2f(0.0));
        let left = min(min(edges.x, edges.y), end);

        // The floor is nearest to the ceiling where the line leaves the cell, or where it runs parallel to either part.
        let slope = dot(surface.yz + surface.w * within.yx, cells);
        let crests = vec2f(slope, slope - ceiling.rise) / max(-2.0 * surface.w * cells.x * cells.y, 1e-20);
        shares = vec3f(clamp(crests, vec2f(entered), vec2f(left)), left);
        over = excesses(surface, within, cells, ceiling, shares);
        if any(over > vec3f()) || left >= end || crossed > MAX_CELLS_CROSSED {
            break;
        }
        entered_by = -select(vec2f(0.0, sign(cells.y)), vec2f(sign(cells.x), 0.0), edges.x <= edges.y);
        within += entered_by;
        entered = left;
        surface = cell_surface(site.cell + round(site.within - within), site.level);
        surface = select(surface, NO_DATA, crossed == MAX_CELLS_CROSSED);
        crossed++;
    }

    let most = max(max(over.x, over.y), over.z);
    if most <= 0.0 {
        return no_wall();
    }
    let worst = select(select(shares.z, shares.y, over.y == most), shares.x, over.x == most);
    let under = max(-excesses(surface, within, cells, ceiling, vec3f(entered)).x, 0.0);
    let share = min(mix(entered, worst, under / (under + most)), 0.999);
    let is_shore = ceiling_at(ceiling, worst) == ceiling.shallow || surface.x > 0.5 * DRY;
    return floor_wall(surface, within + cells * share, is_shore, entered_by, share, travel);
}

fn sweep_floor(fish: Swimmer, site: Site, probe: Probe) -> Sweep {
    // A fish that is already too near the floor, or too shallow, only minds what is worse.
    let here = floor_of(site) + TOUCHING * probe.radius;
    let shallow = max(probe.shallow, select(SHALLOWER, 1.0, probe.kind != FEELER) * here);
    let ceiling = Ceiling(max(fish.local.y - probe.radius, here), probe.travel.y + probe.rise, shallow);
    let cells = probe.travel.xz * frame.terrain.cells_per_metre;
    let samples = clamp(ceil(2.0 * length(cells)), MIN_SAMPLES, f32(MAX_SAMPLES));
    let per_cell = 1.0 / max(length(cells), 1.0);
    let near = clamp((probe.radius + probe.spread) / max(length(probe.travel), 1e-9), 1.0 / samples, 1.0);
    let felt = select(min(SIGHT_CELLS * per_cell, 1.0), min(FEELER_CELLS * per_cell, near), probe.spread > 0.0);
    let traced = select(felt, 1.0, probe.kind != FEELER);

    var found = Sweep(trace_floor(site, ceiling, probe.travel, traced), floor_of(site), 0.0, false);
    // Samples fall to the left and to the right in turn, which gives the line a body.
    var aside = rotate(direction2_or(cells, vec2f()), vec2f(0.0, probe.spread * frame.terrain.cells_per_metre));
    let last = select(min(u32(samples), MAX_SAMPLES), 0u, probe.kind != FEELER || !has_heightfield());
    var sample = 2u;
    while sample <= last && found.wall.share >= 1.0 {
        let share = f32(sample) / samples;
        let point = site.within + cells * share + aside;
        var ground = height_on(cell_surface(site.cell + floor(point), site.level), point - floor(point));
        // A river's bed rises with its surface, and is no nearer to a fish that keeps its depth.
        if has_surface() {
            ground -= surface_from(fish, to_fixed(probe.travel * share));
        }
        if ground > ceiling_at(ceiling, share) {
            found.wall = wall_across(probe.travel, share - 1.0 / samples);
        } else {
            found.floor = max(found.floor, ground);
        }
        aside = -aside;
        sample++;
    }
    found.rise = found.floor - floor_of(site);
    return found;
}

// Whether the floor is surely below a height everywhere within so many metres. It looks at no more than four cells.
fn is_floor_below(site: Site, metres: f32, height: f32) -> bool {
    let cells = metres * frame.terrain.cells_per_metre;
    var highest = site.surface.x;
    if has_heightfield() {
        highest = -DRY;
        let first = floor(site.within - cells);
        let is_split = floor(site.within + cells) != first;
        for (var corner = 0u; corner < 4u; corner += select(2u, 1u, is_split.x)) {
            let cell = first + vec2f(vec2u(corner & 1u, corner >> 1u));
            let surface = cell_surface(site.cell + cell, site.level);
            // Over a rectangle, a cell's surface is highest at a corner.
            let ends = saturate((site.within - cell).xxyy + vec4f(-cells, cells, -cells, cells));
            let corners = surface.x + surface.y * ends.xyxy + (surface.z + surface.w * ends.xyxy) * ends.zzww;
            highest = max(highest, max(max(corners.x, corners.y), max(corners.z, corners.w)));
            corner |= select(2u, 0u, is_split.y);
        }
    }
    return cells <= 0.5 && highest < height;
}
