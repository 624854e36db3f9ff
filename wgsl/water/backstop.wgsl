// The backstops, which keep a move in the water whatever the forces ask.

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
        let approach = dot(capsules[index].velocity * frame.dt - travel, face.normal);
        travel += face.normal * max(approach - face.gap, 0.0);
    }
    return travel;
}

// The level push that frees a fish from the obstacles that a move ends in, as under a hull in shallow water.
fn squeeze_out(fish: Swimmer, species: Species, nearby: vec2u, travel: vec3f) -> vec3f {
    var push = vec3f();
    for (var index = nearby.x; index < nearby.y; index++) {
        let face = face_of_obstacle(fish, species, index, travel + push, frame.dt);
        if face.gap < -0.25 * CLEARANCE * species.body_length {
            let radius = capsules[index].radius + CLEARANCE * species.body_length;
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
