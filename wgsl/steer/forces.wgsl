// The model beyond the three rules: each term is a function that returns an acceleration. docs/model.md has the formulas.

// Past an obstacle a fish curves back in, with this share of the force that turned it aside, so a school closes again.
const WAKE = 0.15;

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

// A wary fish makes for schoolmates that it sees farther off, as far as it has the `freedom` to.
fn rejoin(fish: Swimmer, species: Species, freedom: f32, water: Water, nearby: vec2u) -> vec3f {
    if freedom == 0.0 {
        return vec3f();
    }
    let mates = glance(fish, species);
    if is_behind_land(water, mates.offset) || clear_of_obstacles(fish, species, nearby, mates.offset) < 1.0 {
        return vec3f();
    }
    // It falls in with their course too. Two groups that only drew each other would meet head on, and pass.
    let course = FALL_IN * limit_length((mates.velocity - fish.velocity) / species.cruise_speed, 2.0);
    let pull = direction_or(mates.offset, vec3f()) + course;
    return species.cohesion * species.body_length * freedom * mates.share * pull;
}

fn pace(fish: Swimmer, species: Species) -> vec3f {
    let preferred = species.cruise_speed * (1.0 + species.speed_variation * random3(fish.seed).y);
    return fish.heading * (species.pace * (preferred - fish.speed));
}

// A fish's own smooth noise, to the side and a little up and down. Over a school that averages away, so a faint slow
// wave through the water is added, which neighbours share and which makes their path meander.
fn wander(fish: Swimmer, species: Species) -> vec3f {
    let time = (frame.step - schools[fish.school].birth) * schools[fish.school].wander_rate;
    let phase = time + fish.seed;
    let knots = (vec2u(phase >> 16u) + vec2u(0u, 1u)) & vec2u(0xffffu);
    let blend = smoothstep(0.0, 65536.0, f32(phase & 0xffffu));
    let noise = mix(random3(fish.seed ^ knots.x), random3(fish.seed ^ knots.y), blend);

    let wave_time = f32((time + schools[fish.school].seed) & 0xfffffu) / 1048576.0;
    let wave = fract(dot(fish.local.xz, MEANDER_BEARING) / (MEANDER_LENGTH * species.body_length) + wave_time);
    let aside = noise.x + MEANDER * sin(TAU * (wave - 0.5));
    return species.wander * vec3f(-fish.bearing.y * aside, VERTICAL_WANDER * noise.y, fish.bearing.x * aside);
}

// Turns a fish toward a bearing at one radian a second, and more gently once it is within a right angle.
fn turn_toward(fish: Swimmer, bearing: vec2f) -> vec3f {
    let turn = select(side_of(fish.bearing, bearing), cross2(fish.bearing, bearing), dot(fish.bearing, bearing) > 0.0);
    return horizontal(rotate(fish.bearing, vec2f(0.0, turn))) * fish.speed;
}

fn containment(fish: Swimmer, homing: Homing) -> vec3f {
    return homing.rate * turn_toward(fish, homing.bearing);
}

fn depth(fish: Swimmer, species: Species, ahead: Sounding) -> vec3f {
    let water = -ahead.floor;
    let own = 1.0 + BAND_VARIATION * random3(fish.seed).z;
    let top = -min(species.depth_min, BAND_TOP_SHARE * water) * own;
    let bottom = min(max(-species.depth_max * own, ahead.floor + min(species.shallows, BAND_BOTTOM_SHARE * water)), top);
    let steepest = fish.speed * schools[fish.school].sin_max_pitch;
    let to_band = clamp(fish.local.y, bottom, top) - fish.local.y;
    let climb = clamp(0.5 * species.depth_pull * to_band, -steepest, steepest);
    return vec3f(0.0, species.depth_pull * (climb - fish.velocity.y), 0.0);
}

// Pulls out of a dive or a climb that would end within a body and a half of the floor or the surface.
fn avoid_floor_and_surface(fish: Swimmer, species: Species, ahead: Sounding) -> vec3f {
    let margin = min(1.5 * species.body_length, -0.45 * ahead.floor);
    let height = fish.local.y + 0.25 * species.look_ahead * fish.velocity.y;
    let excess = clamp(height, ahead.floor + margin, -margin) - height;
    return vec3f(0.0, 8.0 * species.avoidance * excess / species.look_ahead, 0.0);
}

// Turns a fish hard toward a bearing, and slows it.
fn swerve(fish: Swimmer, bearing: vec2f) -> vec3f {
    return turn_toward(fish, bearing) - 0.25 * horizontal(fish.velocity.xz);
}

fn avoid_shore(fish: Swimmer, species: Species, homing: Homing, lookout: Lookout, ahead: Sounding) -> vec3f {
    if ahead.clear >= 1.0 {
        return vec3f();
    }
    // In a channel the nearest open bearing is always onward, so a fish that turns back must swing past the bank.
    var open = homing.bearing;
    if !homing.turns_back {
        // In a dead end both sides are alike. A school that all takes the side of home turns as one.
        open = open_bearing(lookout, fish.bearing, side_of(fish.bearing, -fish.local.xz), EITHER_SIDE);
    }
    // It rises steeply, since the front of a school must hold against the press from behind.
    let urgency = (1.0 - ahead.clear) / (0.3 + ahead.clear);
    return species.avoidance * urgency * swerve(fish, open);
}

fn avoid_obstacle(fish: Swimmer, species: Species, homing: Homing, water: Water, index: u32) -> vec3f {
    let obstacle = capsules[index];
    let face = face_to_steer_by(fish, species, water, index);
    let relative = fish.velocity - obstacle.velocity;
    let closing = -dot(relative, face.normal);
    let sight = species.look_ahead * length(relative);
    let margin = 1.2 * species.body_length;
    let stand_off = face.normal * (0.5 * species.cruise_speed * saturate(1.0 - face.gap / species.body_length));

    // The fish's course in the obstacle's cross-section, and how far to the side of that course the axis lies.
    let course = direction_or(relative - obstacle.half_axis * project(relative, obstacle.half_axis), face.normal);
    let aside = face.normal - course * dot(face.normal, course);
    if closing <= 0.0 {
        return stand_off + aside * (WAKE * closing * saturate(1.0 - face.gap / (margin + WAKE_SIGHTS * sight)));
    }
    let miss = length(aside) * (face.gap + obstacle.radius) - obstacle.radius;
    let urgency = saturate(1.0 - face.gap / (margin + sight)) * saturate(2.0 - 2.0 * miss / margin);

    if homing.turns_back && dot(fish.bearing, homing.bearing) < 0.0 {
        return stand_off + urgency * swerve(fish, homing.bearing);
    }
    let around = direction_or(relative + face.normal * closing, horizontal(rotate(fish.bearing, vec2f(0.0, 1.0))));
    let push = face.normal + around;
    // It may turn the fish and slow it. Were it to drive it on too, a fish would race along a wall.
    return stand_off + (push - relative * max(project(push, relative), 0.0)) * (urgency * closing);
}

fn avoid_obstacles(fish: Swimmer, species: Species, homing: Homing, water: Water, nearby: vec2u) -> vec3f {
    if nearby.x >= nearby.y {
        return vec3f();
    }
    var sum = vec3f();
    for (var index = nearby.x; index < nearby.y; index++) {
        sum += avoid_obstacle(fish, species, homing, water, index);
    }
    return species.avoidance * sum;
}

fn flee(species: Species, stimuli: Stimuli) -> vec3f {
    return species.fear * stimuli.fright;
}

fn feed(species: Species, stimuli: Stimuli) -> vec3f {
    return species.appetite * stimuli.lure;
}
