// How a fish swims of its own will: its pace, its bursts and glides, its darts, and its wandering.
//
// Uses shared/gait, shared/leap, steer/steering, water/swimmer.

// `space` is the open share of the best way, so a fish slows where it is hemmed in.
fn preferred_speed(fish: Swimmer, space: f32) -> f32 {
    let species = &schools[fish.school].species;
    let steering = steering_of(fish.school);
    return space * species.cruise_speed * (1.0 + steering.speed_variation * random3(fish.seed).y);
}

fn pace(fish: Swimmer, preferred: f32) -> vec3f {
    let species = &schools[fish.school].species;
    let steering = steering_of(fish.school);
    let steady = select(1.0, 1.0 - species.burst, schools[fish.school].burst_rate > 0u);
    return fish.heading * (steady * steering.pace * (preferred - fish.speed));
}

// To the side, and a little up and down.
fn aside(fish: Swimmer, sideways: f32, upward: f32) -> vec3f {
    return vec3f(-fish.bearing.y * sideways, VERTICAL_WANDER * upward, fish.bearing.x * sideways);
}

fn burst_and_coast(fish: Swimmer, preferred: f32) -> vec3f {
    let species = &schools[fish.school].species;
    let steering = steering_of(fish.school);
    let rate = schools[fish.school].burst_rate;
    if rate == 0u {
        return vec3f();
    }
    let gait = gait_at(fish.seed, school_age(fish.school), rate);
    // The parts of a cycle that this step spends in all, and in the burst.
    let step = f32(rate * schools[fish.school].leap) / 65536.0;
    let bursting = clamp(gait.since + step, 0.0, BURST_LENGTH) - clamp(gait.since, 0.0, BURST_LENGTH);

    // Two spreads of the noise either way, less what that would add to the mean.
    let mood =
        (2.0 * smooth_noise(hash(fish.seed + DRAW_MOOD), gait.phase >> MOOD_SHIFT).x - 0.5 * steering.mood)
        * steering.mood;
    let goal = preferred * mix(1.0, BURST_SPEED, species.burst) * exp(mood);
    let thrust = max(goal - fish.speed, 0.0) * (1.0 - exp(-BURST_RATE * bursting));
    let drag = fish.speed * (1.0 - exp(-GLIDE_RATE * species.burst * (step - bursting)));
    // An even draw from -√3 to √3 has a spread of one.
    let veer = sqrt(3.0) * steering.veer * fish.speed * bursting / BURST_LENGTH;
    let change = fish.heading * (thrust - drag) + veer * aside(fish, gait.draw.x, gait.draw.y);
    return change / seconds_a_step(fish.school);
}

fn dart(fish: Swimmer, startle: f32) -> vec3f {
    let species = &schools[fish.school].species;
    if startle == 0.0 {
        return vec3f();
    }
    let goal = species.cruise_speed * (1.0 + species.dart * startle);
    return fish.heading * (DART_RATE * saturate(2.0 * startle) * max(goal - fish.speed, 0.0));
}

// A wave through the water, from -1 to 1, which neighbours share. `waves` is its number a BL along x and z.
fn slow_wave(fish: Swimmer, waves: vec2f, drifts: f32) -> f32 {
    let species = &schools[fish.school].species;
    // Whole numbers wrap exactly, however old the school is.
    let rate = u32(f32(schools[fish.school].wander_rate) * (65536.0 / drifts));
    let start = schools[fish.school].seed * u32(drifts * 256.0);
    let time = f32((school_age(fish.school) * rate + start) >> 8u) / 16777216.0;
    return sin(TAU * (fract(dot(fish.local.xz, waves) / species.body_length + time) - 0.5));
}

// A fish's own smooth noise. Over a school that averages away, so a little of a long wave is added.
fn wander(fish: Swimmer) -> vec3f {
    let steering = steering_of(fish.school);
    let noise = smooth_noise(fish.seed, school_age(fish.school) * schools[fish.school].wander_rate + fish.seed);
    let wave = slow_wave(fish, SWAY_BEARING / SWAY_LENGTH, SWAY_DRIFTS);
    return steering.wander * aside(fish, noise.x + SWAY * wave, noise.y);
}

// Two waves that cross, and whose periods have no common measure, make eddies that never repeat.
fn meander(fish: Swimmer) -> vec3f {
    let steering = steering_of(fish.school);
    if steering.meander == 0.0 {
        return vec3f();
    }
    let first = slow_wave(fish, vec2f(0.28, 0.96) / EDDY_SIZE, EDDY_DRIFTS);
    let second = slow_wave(fish, vec2f(-1.2, 0.5) / EDDY_SIZE, 1.618 * EDDY_DRIFTS);
    return steering.meander * aside(fish, 0.5 * (first + second), 0.0);
}
