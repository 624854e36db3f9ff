// The floor: bilinear between the heightfield's samples, and dry land off the map or beside a sample without data.
// Heights are from the water's surface.
//
// Uses water/maps, water/swimmer.

// A point on the map, with its cell's surface, which serves again for any point in that cell.
struct Site {
    cell: vec2f,
    within: vec2f,
    surface: vec4f, // the cell's height as a + b·u + c·v + d·u·v
    level: f32,     // the world height of the water
}

fn site_at(fish: Swimmer) -> Site {
    if !has_heightfield() {
        return Site(vec2f(), vec2f(), vec4f(frame.terrain.flat_floor - fish.level, 0.0, 0.0, 0.0), fish.level);
    }
    let point = map_point(frame.terrain, fish.fixed, fish.school);
    return Site(point.xy, point.zw, cell_surface(point.xy, fish.level), fish.level);
}

fn cell_surface(cell: vec2f, level: f32) -> vec4f {
    return cell_of_map(frame.terrain, heights, cell) - vec4f(level, 0.0, 0.0, 0.0);
}

fn floor_of(site: Site) -> f32 {
    return height_on(site.surface, site.within);
}

// How much higher the water is where a fish would travel to.
fn surface_from(fish: Swimmer, travel: vec3i) -> f32 {
    return level_of(fish.school) + swell_at(fish.fixed + travel, fish.school) - fish.level;
}

fn height_in_water(height: f32, floor: f32, clearance: f32) -> f32 {
    return min(max(height, floor + clearance), -clearance);
}

// Such a fish lies on the ground until the water comes back.
fn is_stranded(site: Site, body_length: f32) -> bool {
    return floor_of(site) > -2.0 * CLEARANCE * body_length;
}
