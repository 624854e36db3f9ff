// From an acceleration to a new state: the limits of the body, then the backstops.

// Turns one unit vector toward another, by no more than the angle whose cosine and sine are `most`.
fn turn_at_most(have: vec2f, want: vec2f, most: vec2f) -> vec2f {
    let within = dot(have, want) > 0.0 && abs(cross2(have, want)) <= most.y;
    return select(rotate(have, most * vec2f(1.0, side_of(have, want))), want, within);
}

// Yaw and pitch turn apart, so that a fish never loops over the vertical. Pitch turns at half the rate.
fn accelerate(fish: Swimmer, species: Species, force: vec3f) -> vec3f {
    let dt = inputs.frame.dt;
    let change = limit_length(force, species.max_acceleration) * dt;
    let forward = dot(change, fish.heading);
    let slowest = min(species.min_speed, fish.speed + species.max_acceleration * dt);
    let speed = clamp(fish.speed + forward, slowest, species.max_speed);
    let wanted = direction_or(fish.heading * (speed - forward) + change, fish.heading);

    // The half-angle in rational form: it is exact to rounding on every adapter, which `sin` is not.
    let tangent = species.tan_quarter_turn;
    let half_turn = vec2f(1.0 - tangent * tangent, 2.0 * tangent) / (1.0 + tangent * tangent);
    let bearing = turn_at_most(fish.bearing, direction2_or(wanted.xz, fish.bearing), rotate(half_turn, half_turn));
    let rise = clamp(wanted.y, -species.sin_max_pitch, species.sin_max_pitch);
    let slope = vec2f(length(fish.heading.xz), fish.heading.y);
    let pitch = turn_at_most(slope, vec2f(sqrt(1.0 - rise * rise), rise), half_turn);
    return speed * vec3f(bearing.x * pitch.x, pitch.y, bearing.y * pitch.x);
}

// Touching bodies each slide half the overlap. Steering alone cannot part two fish that meet head on.
fn sidestep(species: Species, overlap: vec3f) -> vec3f {
    return limit_length(0.5 * overlap, 0.5 * species.max_speed * inputs.frame.dt);
}

// Refuses a move through water that is too shallow or into a cliff, then clamps between floor and surface. A refused
// move is tried along x alone and along z alone, so that a fish slides past a corner.
fn keep_in_water(fish: Swimmer, species: Species, water: Water, wanted: vec3i) -> vec3i {
    let clearance = CLEARANCE * species.body_length;
    let step_up = fish.local.y - clearance + 2.0 * length(to_metres(wanted));
    let highest_allowed = max(min(-DRAUGHT * species.body_length, step_up), water.floor);

    var travel = vec3i(0, wanted.y, 0);
    var ground = water.floor;
    for (var axes = 3; axes > 0; axes--) {
        let tried = wanted * vec3i(axes & 1, 1, axes >> 1u);
        // The end is looked up as the next step will look it up, so that rounding cannot strand the fish.
        let end = map_point(place_of(fish.fixed + tried, schools[fish.school].home_metres));
        let end_floor = floor_near(water.site, end) - water.surface;
        if max(highest_floor(water.site, end - water.site.point) - water.surface, end_floor) <= highest_allowed {
            travel = tried;
            ground = end_floor;
            break;
        }
    }

    let height = fish.local.y + to_metres(travel).y;
    if height < ground + clearance || height > -clearance {
        travel.y = to_fixed(vec3f(min(max(height, ground + clearance), -clearance) - fish.local.y)).y;
    }
    return travel;
}

// Keeps a move on its own side of each obstacle's tangent plane. A capsule is convex, so nothing can tunnel through.
fn slide_along_obstacles(fish: Swimmer, species: Species, nearby: vec2u, wanted: vec3f) -> vec3f {
    var travel = wanted;
    for (var index = nearby.x; index < nearby.y; index++) {
        let face = face_of_obstacle(fish, species, index, vec3f(), 0.0);
        let approach = dot(inputs.capsules[index].velocity * inputs.frame.dt - travel, face.normal);
        travel += face.normal * max(approach - face.gap, 0.0);
    }
    return travel;
}

// The level push that frees a fish from the obstacles that a move ends in, as under a hull in shallow water.
fn squeeze_out(fish: Swimmer, species: Species, nearby: vec2u, travel: vec3f) -> vec3f {
    var push = vec3f();
    for (var index = nearby.x; index < nearby.y; index++) {
        let face = face_of_obstacle(fish, species, index, travel + push, inputs.frame.dt);
        if face.gap < -0.25 * CLEARANCE * species.body_length {
            let radius = inputs.capsules[index].radius + CLEARANCE * species.body_length;
            let offset = face.normal * (radius + face.gap);
            let needed = sqrt(max(radius * radius - offset.y * offset.y, 0.0)) - length(offset.xz);
            push += horizontal(direction2_or(offset.xz, fish.bearing)) * needed;
        }
    }
    return push;
}

// The move that the water and the obstacles allow. Where the two leave no room at all, the water wins.
fn backstop(fish: Swimmer, species: Species, water: Water, nearby: vec2u, wanted: vec3f) -> vec3i {
    if nearby.x >= nearby.y {
        return keep_in_water(fish, species, water, to_fixed(wanted));
    }
    var travel = to_fixed(slide_along_obstacles(fish, species, nearby, wanted));
    for (var attempt = 0u; attempt < 4u; attempt++) {
        travel = keep_in_water(fish, species, water, travel);
        let push = squeeze_out(fish, species, nearby, to_metres(travel));
        if all(push == vec3f()) || attempt == 3u {
            break;
        }
        // A fish that is wedged after its first try stays where it was, and is squeezed out from there if need be.
        travel = select(travel + to_fixed(push), vec3i(), attempt == 1u);
    }
    return travel;
}
