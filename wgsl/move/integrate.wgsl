// From an acceleration to a new state: the limits of the body, then the backstops.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> sorted_positions: array<Neighbour>;
@group(0) @binding(4) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(5) var<storage, read_write> positions: array<Position>;
@group(0) @binding(6) var<storage, read_write> motions: array<Motion>;
@group(0) @binding(7) var<storage, read_write> grid: AtomicGrid;
@group(0) @binding(8) var<storage, read> trees: array<vec4u>;
@group(0) @binding(9) var heights: texture_2d<f32>;
@group(0) @binding(10) var heights_sampler: sampler;
@group(0) @binding(11) var levels: texture_2d<f32>;

// Turns one unit vector toward another, by no more than the angle whose cosine and sine are `most`.
fn turn_at_most(have: vec2f, want: vec2f, most: vec2f) -> vec2f {
    let within = dot(have, want) > 0.0 && abs(cross2(have, want)) <= most.y;
    return select(rotate(have, most * vec2f(1.0, side_of(have, want))), want, within);
}

// Yaw and pitch turn apart, so that a fish never loops over the vertical. Pitch turns at half the rate.
fn accelerate(fish: Swimmer, force: vec3f) -> vec3f {
    let species = &schools[fish.school].species;
    let dt = frame.dt;
    let change = limit_length(force, species.max_acceleration) * dt;
    let forward = dot(change, fish.heading);
    let slowest = min(species.min_speed, fish.speed + species.max_acceleration * dt);
    let speed = clamp(fish.speed + forward, slowest, species.max_speed);
    let wanted = direction_or(fish.heading * (speed - forward) + change, fish.heading);

    // The half-angle in rational form: it is exact to rounding on every adapter, which `sin` is not.
    let tangent = schools[fish.school].tan_quarter_turn;
    let half_turn = vec2f(1.0 - tangent * tangent, 2.0 * tangent) / (1.0 + tangent * tangent);
    let bearing = turn_at_most(fish.bearing, direction2_or(wanted.xz, fish.bearing), rotate(half_turn, half_turn));
    let rise = clamp(wanted.y, -schools[fish.school].sin_max_pitch, schools[fish.school].sin_max_pitch);
    let slope = vec2f(length(fish.heading.xz), fish.heading.y);
    let pitch = turn_at_most(slope, vec2f(sqrt(1.0 - rise * rise), rise), half_turn);
    return speed * vec3f(bearing.x * pitch.x, pitch.y, bearing.y * pitch.x);
}

// Farther from home than this, in metres, a position would soon be taken for another wrap of it.
const LEASH: f32 = 30000.0;

fn on_the_leash(fish: Swimmer, travel: vec3f) -> vec3f {
    return clamp(travel, min(-LEASH - fish.local, vec3f()), max(LEASH - fish.local, vec3f()));
}

// Less than half a unit either way, so that a move of under one unit a step is made in some steps and not in none.
fn dither(fish: Swimmer) -> vec3f {
    return vec3f((step_dither(fish.school) - 0.5) * (0.999 / UNITS_PER_METRE));
}

fn record(slot: u32, motion: Motion, report: u32) {
    motions[slot] = motion;
    atomicStore(&grid.words[frame.scratch_at + slot], neighbours_in(report));
    if (report & SAMPLED) != 0u {
        atomicAdd(&grid.counters.sampled, 1u);
    }
}

fn count_clamp() {
    if atomicAdd(&grid.counters.clamps_low, 1u) == 0xffffffffu {
        atomicAdd(&grid.counters.clamps_high, 1u);
    }
}

// Register budget: 96
@compute @workgroup_size(WORKGROUP_SIZE)
fn integrate(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let member = member_of(id, groups);
    if !member.is_awake {
        return;
    }
    let motion = sorted_motions[member.slot];
    let fish = swimmer_of(member, swell_over(member));
    if state_of(motion.tag) >= HELD {
        record(member.slot, motion, 0u);
        positions[member.slot] = Position(fish.fixed, member.school);
        return;
    }
    let species = &schools[member.school].species;
    let site = site_at(fish);
    if is_stranded(site, species.body_length) {
        // With no ground to lie on, it stays put.
        let to_ground = floor_of(site) + CLEARANCE * species.body_length - fish.local.y;
        let travel = vec3f(0.0, select(to_ground, 0.0, floor_of(site) > 0.5 * DRY), 0.0);
        record(member.slot, Motion(motion.velocity, with_state(motion.tag, STRANDED)), 0u);
        positions[member.slot] = Position(fish.fixed + to_fixed(travel), member.school);
        return;
    }

    let intent = Intent(motions[member.slot].velocity, motions[member.slot].tag);
    let velocity = accelerate(fish, intent.acceleration);
    let wanted = on_the_leash(fish, velocity * frame.dt + bitcast<vec3f>(positions[member.slot].fixed)) + dither(fish);
    let tag = with_alarm(with_state(motion.tag, SWIMMING), alarm_of(intent.report));
    record(member.slot, Motion(velocity, tag), intent.report);
    let own = sorted_positions[member.slot].packed_velocity;
    let is_frightened = (intent.report & FRIGHTENED) != 0u;
    let startle = next_startle(fish, own, positions[member.slot].owner, is_frightened);
    positions[member.slot].owner = member.school | startle;

    let travel = backstop(fish, site, wanted);
    positions[member.slot].fixed = fish.fixed + travel;
    if any(abs(vec3f(travel) - wanted * UNITS_PER_METRE) > vec3f(1.5)) {
        count_clamp();
    }
}
