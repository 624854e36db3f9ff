// How a fish answers the walls that it sees.
//
// Uses avoid/feelers, avoid/reach, steer/way_ahead, water/swimmer.

// Turns a fish hard toward an open way, slows it, and pushes it off the wall.
fn avoid_walls(fish: Swimmer, feelers: Feelers, best: vec3f, way: vec3f) -> vec3f {
    let species = &schools[fish.school].species;
    // It rises steeply, since the front of a school must hold against the press from behind. It is measured against
    // the best way there is, so that a fish in a small tank is not for ever turning.
    let clear = feelers.ahead / max(feelers.space, 1e-3);
    let urgency = saturate(1.0 - clear) / (NEAREST_URGENCY + clear);
    let climb = vec3f(0.0, way.y * fish.speed - fish.velocity.y, 0.0);
    let braking = -BRAKING * horizontal(fish.velocity.xz);
    // One that a wall has stopped must still turn from it.
    let vigour = max(SLOWEST_SWERVE * species.cruise_speed / max(fish.speed, 1e-9), 1.0);
    let swerve = vigour * turn_toward(fish, direction2_or(way.xz, fish.bearing)) + climb + braking;
    // In a corner each wall would push the fish back toward the other, so no push may undo the turn to the best way.
    let turn = direction_or(best - fish.heading * dot(best, fish.heading), vec3f());
    return species.avoidance * (urgency * swerve + feelers.recoil - turn * min(dot(feelers.recoil, turn), 0.0));
}

// From 0 to 1.
fn dodging_of(school: u32, avoidance: vec3f) -> f32 {
    let species = &schools[school].species;
    return saturate(length(avoidance) / max(DODGE * species.cruise_speed, 1e-9));
}

// In a channel the nearest open way is always onward, so a fish that turns back must swing past the bank.
fn swings_past_the_bank(fish: Swimmer, feelers: Feelers, homeward: vec2f) -> bool {
    let has_room = feelers.ahead * feeler_length(fish) > TURNING_ROOM * schools[fish.school].species.body_length;
    return has_room && dot(fish.bearing, homeward) < TURNED_BACK;
}
