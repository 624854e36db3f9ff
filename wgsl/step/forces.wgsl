// The model: each term is a function that returns an acceleration. docs/model.md gives the formulas.
//
// No term is normalised, and every weight fades to zero at its radius. Normalised rules clump, and hard edges jitter.

// Containment grows to full strength over this share of the home radius.
const HOME_EDGE = 0.25;
// A fish that has turned for home keeps turning as though it were this share of the radius farther out. It then
// crosses its water, where it would otherwise glance off the edge and orbit.
const HOME_LINGER = 0.35;

// The neighbours of a fish in a settled school, over the cube of the ratio of its two radii.
const FULL_NEIGHBOURHOOD = 8.0;
// The wave in the wander: its share of the strength, and its length in body lengths. Its period is 16 drifts.
// A shorter wave turns the two ends of a shoal different ways, and in time tears it.
const MEANDER = 0.08;
const MEANDER_LENGTH = 400.0;
// Past an obstacle a fish curves back in, with this share of the force that turned it aside, so a school closes again.
const WAKE = 0.1;

fn separation(fish: Swimmer, species: Species, sensed: Sensed, strangers: Strangers) -> vec3f {
    let parting = select(vec3f(), normalize(random3(fish.character + 1u)) * MAX_PUSH, sensed.coincident > 0.0);
    return species.separation * (sensed.push + strangers.push + parting);
}

// Dividing by at least one lets a first, faint neighbour fade in.
fn alignment(fish: Swimmer, species: Species, sensed: Sensed) -> vec3f {
    return species.alignment * (sensed.velocity - sensed.weight * fish.velocity) / max(sensed.weight, 1.0);
}

fn cohesion(species: Species, sensed: Sensed) -> vec3f {
    return species.cohesion * sensed.offset / max(sensed.weight, 1.0);
}

// Falls to zero in a crush. It weakens the pulls that act on a whole school, whose pressure would grow with its size.
fn room_around(species: Species, sensed: Sensed) -> f32 {
    let radii = species.perception_radius / species.separation_radius;
    return saturate(2.0 - sensed.count / (FULL_NEIGHBOURHOOD * radii * radii * radii));
}

// A wary fish makes for schoolmates that it sees farther off, once it has nothing to dodge and if the way is open.
fn rejoin(fish: Swimmer, species: Species, sensed: Sensed, alarm: u32, dodging: f32, lookout: Lookout) -> vec3f {
    if alarm == 0u || dodging >= 1.0 {
        return vec3f();
    }
    let mates = glance(fish, species);
    let clear = sound(lookout, direction2_or(mates.xz, fish.bearing)).clear;
    let freedom = (1.0 - dodging) * room_around(species, sensed) * select(0.0, 1.0, clear >= 1.0);
    return species.cohesion * species.body_length * freedom * mates;
}

fn pace(fish: Swimmer, species: Species) -> vec3f {
    let preferred = species.cruise_speed * (1.0 + species.speed_variation * random3(fish.character).y);
    return fish.heading * (species.pace * (preferred - fish.speed));
}

// A fish's own smooth noise, to the side and a little up and down. Over a school that averages away, so a faint slow
// wave through the water is added, which neighbours share and which makes their path meander.
fn wander(fish: Swimmer, species: Species) -> vec3f {
    let time = (inputs.frame.step - schools[fish.school].birth) * species.wander_rate;
    let phase = time + fish.character;
    let knots = (vec2u(phase >> 16u) + vec2u(0u, 1u)) & vec2u(0xffffu);
    let blend = smoothstep(0.0, 65536.0, f32(phase & 0xffffu));
    let noise = mix(random3(fish.character ^ knots.x), random3(fish.character ^ knots.y), blend);

    let wave_time = f32((time + schools[fish.school].seed) & 0xfffffu) / 1048576.0;
    let wave = fract(dot(fish.local.xz, vec2f(0.8, 0.6)) / (MEANDER_LENGTH * species.body_length) + wave_time);
    let aside = noise.x + MEANDER * sin(TAU * (wave - 0.5));
    return species.wander * vec3f(-fish.bearing.y * aside, 0.3 * noise.y, fish.bearing.x * aside);
}

// Turns a fish toward a bearing at one radian a second, and more gently once it is within a right angle.
fn turn_toward(fish: Swimmer, bearing: vec2f) -> vec3f {
    let turn = select(side_of(fish.bearing, bearing), cross2(fish.bearing, bearing), dot(fish.bearing, bearing) > 0.0);
    return horizontal(rotate(fish.bearing, vec2f(0.0, turn))) * fish.speed;
}

fn containment(fish: Swimmer, species: Species, sensed: Sensed, alarm: u32, lookout: Lookout) -> vec3f {
    let radius = schools[fish.school].home_radius;
    var homeward = direction2_or(-fish.local.xz, fish.bearing);
    let inward = dot(fish.bearing, homeward);
    let lead = select(-0.5 * species.look_ahead * fish.speed, HOME_LINGER * radius, inward > 0.0) * inward;
    let outside = saturate((length(fish.local.xz) + lead - radius) / (HOME_EDGE * radius));
    // A tethered or frightened fish turns for home from anywhere.
    let room = room_around(species, sensed);
    let rate = room * species.tether + species.containment * max(outside, room * fright_in(alarm));
    // With land in the way, it follows the shore in the direction that it is already going.
    if rate > 0.0 && sound(lookout, homeward).clear < 1.0 {
        homeward = open_bearing(lookout, homeward, side_of(homeward, fish.bearing), false);
    }
    return rate * turn_toward(fish, homeward);
}

fn depth(fish: Swimmer, species: Species, ahead: Sounding) -> vec3f {
    let water = -ahead.floor;
    // Each fish has a band of its own, so that a school has no flat lid.
    let own = 1.0 + 0.2 * random3(fish.character).z;
    let top = -min(species.depth_min, 0.3 * water) * own;
    let bottom = min(max(-species.depth_max * own, ahead.floor + min(species.shallows, 0.35 * water)), top);
    let steepest = fish.speed * species.sin_max_pitch;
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

fn avoid_shore(fish: Swimmer, species: Species, lookout: Lookout, ahead: Sounding) -> vec3f {
    if ahead.clear >= 1.0 {
        return vec3f();
    }
    // In a dead end both sides are alike. A school that all takes the side of home turns as one.
    let open = open_bearing(lookout, fish.bearing, side_of(fish.bearing, -fish.local.xz), true);
    // It rises steeply, since the front of a school must hold against the press from behind.
    let urgency = (1.0 - ahead.clear) / (0.3 + ahead.clear);
    return species.avoidance * urgency * (turn_toward(fish, open) - 0.25 * horizontal(fish.velocity.xz));
}

fn avoid_obstacle(fish: Swimmer, species: Species, index: u32) -> vec3f {
    let obstacle = inputs.capsules[index];
    let face = face_of_obstacle(fish, species, index, vec3f(), 0.0);
    let relative = fish.velocity - obstacle.velocity;
    let closing = -dot(relative, face.normal);
    let tangential = relative + face.normal * closing;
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
    let around = direction_or(tangential, horizontal(rotate(fish.bearing, vec2f(0.0, 1.0))));
    return stand_off + (face.normal + around) * (urgency * closing);
}

fn avoid_obstacles(fish: Swimmer, species: Species, nearby: vec2u) -> vec3f {
    if nearby.x >= nearby.y {
        return vec3f();
    }
    var sum = vec3f();
    for (var index = nearby.x; index < nearby.y; index++) {
        sum += avoid_obstacle(fish, species, index);
    }
    return species.avoidance * sum;
}

fn flee(species: Species, stimuli: Stimuli) -> vec3f {
    return species.fear * stimuli.fright;
}

fn feed(species: Species, stimuli: Stimuli) -> vec3f {
    return species.appetite * stimuli.lure;
}
