// Keeps a fish in its depth band, and off the floor and the surface.
//
// Uses collision/placements, steer/pace, steer/steering, steer/way_ahead, water/swimmer.

// The heights of the bottom and the top of a fish's water, which its solid may narrow.
fn water_column(fish: Swimmer, ground: f32) -> vec2f {
    let floor = min(ground, GREATEST_RISE);
    if !is_inside(fish.school) {
        return vec2f(floor, 0.0);
    }
    let heights = tank_heights(fish.school) - fish.level;
    let top = clamp(heights.y, floor, 0.0);
    return vec2f(clamp(heights.x, floor, top), top);
}

// The lowest and the highest that a fish wants to swim. As much as it rises and sinks, they close on one height, which
// drifts through the band. Within a solid, the band is all of it.
fn depth_band(fish: Swimmer, water: vec2f) -> vec2f {
    let species = &schools[fish.school].species;
    let steering = steering_of(fish.school);
    let own = BAND_VARIATION * random3(fish.seed).z;
    let bottom = max(-steering.depth_max * (1.0 + own), water.x + min(species.shallows, -BAND_BOTTOM_SHARE * water.x));
    let lifted = bottom + (steering.depth_max - steering.depth_min) * (1.0 + own);
    let top = max(-steering.depth_min * (1.0 + own), min(lifted, BAND_TOP_SHARE * water.x * (1.0 + own)));
    let band = select(vec2f(min(bottom, top), top), water, is_inside(fish.school));
    let wave = slow_wave(fish, vec2f(SWAY_BEARING.y, -SWAY_BEARING.x) / RISE_LENGTH, RISE_DRIFTS);
    let height = mix(band.x, band.y, saturate(0.5 + 0.5 * wave + own));
    return mix(band, vec2f(height), select(steering.rise, 1.0, is_inside(fish.school)));
}

fn depth(fish: Swimmer, water: vec2f) -> vec3f {
    let steering = steering_of(fish.school);
    let band = depth_band(fish, water);
    let steepest = fish.speed * schools[fish.school].sin_max_pitch;
    let to_band = clamp(fish.local.y, band.x, band.y) - fish.local.y;
    let climb = clamp(0.5 * steering.depth_pull * to_band, -steepest, steepest);
    return vec3f(0.0, steering.depth_pull * (climb - fish.velocity.y), 0.0);
}

// Pulls out of a dive or a climb that would end too near the floor or the surface.
fn avoid_floor_and_surface(fish: Swimmer, water: vec2f) -> vec3f {
    let species = &schools[fish.school].species;
    let lengths = select(FLOOR_MARGIN, EATER_MARGIN, species.bite > 0.0);
    let margin = min(lengths * species.body_length, FLOOR_MARGIN_SHARE * (water.y - water.x));
    let height = fish.local.y + FLOOR_FORESIGHT * species.look_ahead * fish.velocity.y;
    let excess = clamp(height, water.x + margin, water.y - margin) - height;
    return vec3f(0.0, FLOOR_STIFFNESS * species.avoidance * excess / species.look_ahead, 0.0);
}
