// How a fish answers its home. Each term is a function that returns an acceleration, and docs/model.md has
// the formulas.
//
// Uses shared/handover, steer/homing, steer/steering, steer/way_ahead, water/swimmer.

// Two fish at one point have no direction to separate in, so each takes one of its own.
fn part(fish: Swimmer, report: u32) -> vec3f {
    let species = &schools[fish.school].species;
    if (report & COINCIDENT) == 0u {
        return vec3f();
    }
    return species.separation * MAX_PUSH * normalize(random3(fish.seed + DRAW_PARTING));
}

// `room` weakens the two pulls that act from anywhere: the tether's, and a fright's.
fn containment(fish: Swimmer, way_home: u32, room: f32, fright: f32) -> vec3f {
    let species = &schools[fish.school].species;
    let steering = steering_of(fish.school);
    let outside = outside_home(fish) * mix(1.0, room, steering.elbow_room);
    let rate = room * steering.tether + species.containment * max(outside, room * fright);
    if rate == 0.0 {
        return vec3f();
    }
    return rate * turn_toward(fish, way_into_home(fish, way_home));
}

fn spin(fish: Swimmer) -> vec3f {
    let steering = steering_of(fish.school);
    if steering.spin == 0.0 {
        return vec3f();
    }
    let outward = direction2_or(fish.local.xz, fish.bearing);
    return abs(steering.spin) * turn_toward(fish, rotate(outward, vec2f(0.0, -sign(steering.spin))));
}
