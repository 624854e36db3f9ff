// The model beyond the three rules: each term is a function that returns an acceleration. docs/model.md has the formulas.

// Two fish at one point have no direction to separate in, so each takes one of its own.
fn part(fish: Swimmer, species: Species, report: u32) -> vec3f {
    if (report & COINCIDENT) == 0u {
        return vec3f();
    }
    return species.separation * MAX_PUSH * normalize(random3(fish.seed + DRAW_PARTING));
}

// Falls to zero in a crush. It weakens the pulls that act on a whole school, whose pressure would grow with its size.
fn room_around(species: Species, neighbours: u32) -> f32 {
    let radii = species.perception_radius / species.separation_radius;
    return saturate(2.0 - f32(neighbours) / (FULL_NEIGHBOURHOOD * radii * radii * radii));
}

// A wary fish falls in with the course of schoolmates farther off. Groups that only drew each other would meet head on,
// and pass. It needs no sight of them, so the two halves of a school do not diverge behind a pier.
fn fall_in(fish: Swimmer, species: Species, mates: Glance) -> vec3f {
    let mismatch = limit_length((mates.velocity - fish.velocity) / species.cruise_speed, HEAD_ON);
    return species.cohesion * species.body_length * mates.share * FALL_IN * mismatch;
}

// It also makes for them, if it sees them.
fn rejoin(fish: Swimmer, species: Species, mates: Glance) -> vec3f {
    let toward = direction_or(mates.offset, vec3f());
    let hurry = fish.heading * (CATCH_UP * dot(toward, fish.heading));
    return species.cohesion * species.body_length * mates.share * (toward + hurry);
}

// `space` is the open share of the best way, so a fish slows where it is hemmed in.
fn pace(fish: Swimmer, species: Species, space: f32) -> vec3f {
    let preferred = space * species.cruise_speed * (1.0 + species.speed_variation * random3(fish.seed).y);
    return fish.heading * (species.pace * (preferred - fish.speed));
}

fn wander_time(fish: Swimmer) -> u32 {
    return (frame.step - schools[fish.school].birth) * schools[fish.school].wander_rate;
}

// A slow wave through the water, from -1 to 1, which neighbours share. Its period is 16 drifts.
fn slow_wave(fish: Swimmer, species: Species, phase: f32) -> f32 {
    let time = f32((wander_time(fish) + schools[fish.school].seed) & 0xfffffu) / 1048576.0;
    let along = dot(fish.local.xz, MEANDER_BEARING) / (MEANDER_LENGTH * species.body_length);
    return sin(TAU * (fract(along + time + phase) - 0.5));
}

// A fish's own smooth noise, to the side and a little up and down. Over a school that averages away, so a little of
// the slow wave is added, which makes their path meander.
fn wander(fish: Swimmer, species: Species) -> vec3f {
    let phase = wander_time(fish) + fish.seed;
    let knots = (vec2u(phase >> 16u) + vec2u(0u, 1u)) & vec2u(0xffffu);
    let blend = smoothstep(0.0, 65536.0, f32(phase & 0xffffu));
    let noise = mix(random3(fish.seed ^ knots.x), random3(fish.seed ^ knots.y), blend);
    let aside = noise.x + MEANDER * slow_wave(fish, species, 0.0);
    return species.wander * vec3f(-fish.bearing.y * aside, VERTICAL_WANDER * noise.y, fish.bearing.x * aside);
}

// Turns a fish toward a bearing at one radian a second, and more gently once it is within a right angle.
fn turn_toward(fish: Swimmer, bearing: vec2f) -> vec3f {
    let turn = select(side_of(fish.bearing, bearing), cross2(fish.bearing, bearing), dot(fish.bearing, bearing) > 0.0);
    return horizontal(rotate(fish.bearing, vec2f(0.0, turn))) * fish.speed;
}

// `room` weakens the two pulls that act from anywhere: the tether's, and a fright's.
fn containment(fish: Swimmer, species: Species, homeward: vec2f, room: f32, fright: f32) -> vec3f {
    let rate = room * species.tether + species.containment * max(outside_home(fish), room * fright);
    return rate * turn_toward(fish, homeward);
}

fn is_inside(fish: Swimmer) -> bool {
    return schools[fish.school].inside < frame.placed_meshes;
}

// The heights of the bottom and the top of a fish's water, which its solid may narrow.
fn water_column(fish: Swimmer, floor: f32) -> vec2f {
    if !is_inside(fish) {
        return vec2f(floor, 0.0);
    }
    let extent = bitcast<vec2f>(trees[frame.extents_at + schools[fish.school].inside].xy);
    let heights = extent - to_metres(schools[fish.school].home).y;
    let top = clamp(heights.y, floor, 0.0);
    return vec2f(clamp(heights.x, floor, top), top);
}

// The lowest and the highest that a fish wants to swim. Within a solid it is one height, which drifts through all of it.
fn depth_band(fish: Swimmer, species: Species, water: vec2f) -> vec2f {
    let own = BAND_VARIATION * random3(fish.seed).z;
    let floor = water.x;
    if is_inside(fish) {
        return vec2f(mix(floor, water.y, saturate(0.5 + 0.5 * slow_wave(fish, species, RISE_PHASE) + own)));
    }
    let top = -min(species.depth_min, -BAND_TOP_SHARE * floor) * (1.0 + own);
    let bottom = max(-species.depth_max * (1.0 + own), floor + min(species.shallows, -BAND_BOTTOM_SHARE * floor));
    return vec2f(min(bottom, top), top);
}

fn depth(fish: Swimmer, species: Species, water: vec2f) -> vec3f {
    let band = depth_band(fish, species, water);
    let steepest = fish.speed * schools[fish.school].sin_max_pitch;
    let to_band = clamp(fish.local.y, band.x, band.y) - fish.local.y;
    let climb = clamp(0.5 * species.depth_pull * to_band, -steepest, steepest);
    return vec3f(0.0, species.depth_pull * (climb - fish.velocity.y), 0.0);
}

// Pulls out of a dive or a climb that would end too near the floor or the surface.
fn avoid_floor_and_surface(fish: Swimmer, species: Species, water: vec2f) -> vec3f {
    let margin = min(FLOOR_MARGIN * species.body_length, FLOOR_MARGIN_SHARE * (water.y - water.x));
    let height = fish.local.y + FLOOR_FORESIGHT * species.look_ahead * fish.velocity.y;
    let excess = clamp(height, water.x + margin, water.y - margin) - height;
    return vec3f(0.0, FLOOR_STIFFNESS * species.avoidance * excess / species.look_ahead, 0.0);
}

// Turns a fish hard toward an open way, slows it, and pushes it off the wall.
fn avoid_walls(fish: Swimmer, species: Species, outlook: Outlook, way: vec3f) -> vec3f {
    // It rises steeply, since the front of a school must hold against the press from behind. It is measured against
    // the best way there is, so that a fish in a small tank is not for ever turning.
    let clear = outlook.ahead / max(outlook.space, 1e-3);
    let urgency = saturate(1.0 - clear) / (NEAREST_URGENCY + clear);
    let climb = vec3f(0.0, way.y * fish.speed - fish.velocity.y, 0.0);
    let swerve = turn_toward(fish, direction2_or(way.xz, fish.bearing)) + climb - BRAKING * horizontal(fish.velocity.xz);
    // In a corner each wall would push the fish back toward the other, so no push may undo the turn to the best way.
    let best = way_of(fish, outlook.best, outlook);
    let turn = direction_or(best - fish.heading * dot(best, fish.heading), vec3f());
    return species.avoidance * (urgency * swerve + outlook.recoil - turn * min(dot(outlook.recoil, turn), 0.0));
}

// As a wall comes near, what drives or draws a fish does so along the open way instead. So no fish is pinned.
fn along_walls(drive: vec3f, species: Species, outlook: Outlook, way: vec3f) -> vec3f {
    let blocked = saturate((1.0 - outlook.ahead) / DRIVE_GIVES_WAY);
    return mix(drive, way * length(drive), select(0.0, blocked, species.avoidance > 0.0));
}

fn flee(species: Species, stimuli: Stimuli) -> vec3f {
    return species.fear * stimuli.fright;
}

fn feed(species: Species, stimuli: Stimuli) -> vec3f {
    return species.appetite * stimuli.lure;
}
