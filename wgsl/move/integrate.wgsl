// From an acceleration to a new state, within the limits of the body. `steer` ends with this, or `add_force` does.
//
// Uses move/decision, move/startle, shared/handover, shared/leap, water/maps, water/swimmer.

// The tangent of a quarter of a right angle, which is the most that a fish turns at once.
const SHARPEST_TURN = 0.41421357;

// Turns one unit vector toward another, by no more than the angle whose cosine and sine are `most`.
fn turn_at_most(have: vec2f, want: vec2f, most: vec2f) -> vec2f {
    let within = dot(have, want) > 0.0 && abs(cross2(have, want)) <= most.y;
    return select(rotate(have, most * vec2f(1.0, side_of(have, want))), want, within);
}

// Yaw and pitch turn apart, so that a fish never loops over the vertical. Pitch turns at half the rate.
fn accelerate(fish: Swimmer, force: vec3f, may_rest: bool) -> vec3f {
    let species = &schools[fish.school].species;
    let dt = seconds_a_step(fish.school);
    let change = limit_length(force, species.max_acceleration) * dt;
    let forward = dot(change, fish.heading);
    let least = select(species.min_speed, min(species.min_speed, STILL * species.cruise_speed), may_rest);
    let slowest = min(least, fish.speed + species.max_acceleration * dt);
    let speed = clamp(fish.speed + forward, slowest, species.max_speed);
    let wanted = direction_or(fish.heading * (speed - forward) + change, fish.heading);

    // The half-angle in rational form: it is exact to rounding on every adapter, which `sin` is not.
    let tangent = min(schools[fish.school].tan_quarter_turn * f32(schools[fish.school].leap), SHARPEST_TURN);
    let half_turn = vec2f(1.0 - tangent * tangent, 2.0 * tangent) / (1.0 + tangent * tangent);
    let bearing = turn_at_most(fish.bearing, direction2_or(wanted.xz, fish.bearing), rotate(half_turn, half_turn));
    let rise = clamp(wanted.y, -schools[fish.school].sin_max_pitch, schools[fish.school].sin_max_pitch);
    let slope = vec2f(length(fish.heading.xz), fish.heading.y);
    let pitch = turn_at_most(slope, vec2f(sqrt(1.0 - rise * rise), rise), half_turn);
    return speed * vec3f(bearing.x * pitch.x, pitch.y, bearing.y * pitch.x);
}

fn on_the_leash(fish: Swimmer, travel: vec3f) -> vec3f {
    // One that its home has moved away from may stay where it is, until it is about to wrap.
    let farthest = clamp(abs(fish.local), vec3f(LEASH), vec3f(WRAPPING));
    return clamp(travel, -farthest - fish.local, farthest - fish.local);
}

// Less than half a unit either way, so that a move of under one unit a step is made in some steps and not in none.
fn dither(fish: Swimmer) -> vec3f {
    return vec3f((step_dither(fish.school) - 0.5) * (0.999 / UNITS_PER_METRE));
}

// Touching bodies each slide half the overlap. Steering alone cannot part two fish that meet head on.
fn sidestep(fish: Swimmer, contact: Contact) -> vec3f {
    let species = &schools[fish.school].species;
    let half_overlap = unpack_overlap(contact.overlap) * free_axes(fish.school) * (0.5 * species.body_length);
    return limit_length(half_overlap, SLIDE_SPEED * species.max_speed * seconds_a_step(fish.school));
}

// For a fish that `scout` did not mark, no floor or solid comes within SIGHT body lengths in this step, and the water
// that near is deep enough. So a move that keeps its whole body inside that, and under the surface, needs no sweep.
fn is_surely_open(fish: Swimmer, contact: Contact, travel: vec3f) -> bool {
    let body_length = schools[fish.school].species.body_length;
    let longest = min((SIGHT - 1.0) * body_length, SIGHT_CELLS / max(frame.terrain.cells_per_metre, 1e-9));
    let is_under = fish.local.y + max(travel.y, 0.0) < -2.0 * CLEARANCE * body_length;
    return (contact.owner & NEAR_WALLS) == 0u && is_under && dot(travel, travel) < longest * longest;
}

fn integrate(slot: u32, fish: Swimmer, decision: Decision, current: vec3f) {
    let velocity = accelerate(fish, decision.acceleration, decision.may_rest);
    let tag = with_alarm(with_state(sorted_motions[slot].tag, SWIMMING), decision.alarm);
    intents[slot] = motion_in_place_of_intent(Motion(velocity, tag));

    let contact = contacts[slot];
    let swum = (velocity + current) * seconds_a_step(fish.school);
    let travel = on_the_leash(fish, swum + sidestep(fish, contact)) + dither(fish);
    let startle = next_startle(fish, sorted_positions[slot].packed_velocity, contact.owner);
    let marks = select(UNSWEPT, 0u, is_surely_open(fish, contact, travel)) | (contact.owner & NEWS);
    contacts[slot] = position_in_place_of_contact(fish.fixed + to_fixed(travel), fish.school | marks | startle);
}
