// Sweeps the moves that are not surely open, and cuts them to what the walls allow.
//
// Uses collision/backstop, grid/slots, shared/frame, shared/handover, shared/leap, water/maps, water/swimmer,
// water/terrain.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> sorted_positions: array<Neighbour>;
@group(0) @binding(4) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(5) var<storage, read_write> positions: array<Position>;
@group(0) @binding(6) var<storage, read_write> motions: array<Motion>;
@group(0) @binding(7) var<storage, read_write> grid: AtomicGrid;
@group(0) @binding(8) var<storage, read> bvh: array<vec4u>;
@group(0) @binding(9) var heights: texture_2d<f32>;
@group(0) @binding(10) var heights_sampler: sampler;
@group(0) @binding(11) var levels: texture_2d<f32>;

fn owner_at(slot: u32) -> u32 {
    return positions[slot].owner;
}

fn count_clamp() {
    if atomicAdd(&grid.counters.clamps_low, 1u) == 0xffffffffu {
        atomicAdd(&grid.counters.clamps_high, 1u);
    }
}

// A fish that is let go out of the water falls, whatever it wanted. It keeps a little way on, and so its bearing. Its
// full alarm tells it from one that a tide or a wave has dropped past, which goes down with the water.
fn fall(slot: u32, fish: Swimmer) -> vec3f {
    let drift = max(length(fish.velocity.xz), LEAST_SPEED * schools[fish.school].species.cruise_speed);
    let dt = seconds_a_step(fish.school);
    let velocity = horizontal(fish.bearing * drift) + vec3f(0.0, min(fish.velocity.y, 0.0) - GRAVITY * dt, 0.0);
    motions[slot] = Motion(velocity, with_alarm(motions[slot].tag, MAX_ALARM));
    return velocity * dt;
}

// It lies on the ground or, with none to lie on, stays put.
fn strand(member: Member, fish: Swimmer, floor: f32) {
    let to_ground = floor + CLEARANCE * schools[member.school].species.body_length - fish.local.y;
    let travel = vec3f(0.0, select(to_ground, 0.0, floor > 0.5 * DRY), 0.0);
    motions[member.slot] = Motion(fish.velocity, with_state(sorted_motions[member.slot].tag, STRANDED));
    let is_news = state_of(sorted_motions[member.slot].tag) != STRANDED;
    positions[member.slot] = Position(fish.fixed + to_fixed(travel), member.school | select(0u, RUNS_AGROUND, is_news));
    atomicStore(&grid.words[frame.regions.neighbour_counts + member.slot], 0u);
}

// Takes from a fish's speed what the walls took from its move, so that it reports the speed that it has.
fn slow(member: Member, lost: vec3f) {
    let velocity = motions[member.slot].velocity;
    let speed = max(length(velocity), 1e-9);
    let left = speed - max(dot(lost, velocity), 0.0) / (speed * seconds_a_step(member.school));
    let least = min(LEAST_SPEED * schools[member.school].species.cruise_speed, speed);
    motions[member.slot].velocity = velocity * (max(left, least) / speed);
}

// A fish on dry ground has no move left to sweep.
fn plan(member: Member) -> Move {
    let swell = swell_over(member);
    let fish = swimmer_of(member, swell);
    let body_length = schools[member.school].species.body_length;
    let site = site_at(fish);
    var wanted = to_metres(difference(positions[member.slot].fixed, fish.fixed));
    let is_in_the_air = fish.local.y > max(floor_of(site) + 2.0 * CLEARANCE * body_length, DRAUGHT * body_length);
    let is_falling = is_in_the_air && alarm_of(sorted_motions[member.slot].tag) == MAX_ALARM;
    if is_falling {
        wanted = fall(member.slot, fish);
    }
    var planned = move_of(fish, swell, site, wanted, is_falling);
    positions[member.slot] = Position(fish.fixed + vec3i(0, planned.lift, 0), positions[member.slot].owner & ~UNSWEPT);
    if is_stranded(site, body_length) {
        planned.first_stage = SWEPT;
        if is_falling && fish.local.y + wanted.y > floor_of(site) + CLEARANCE * body_length {
            positions[member.slot].fixed = fish.fixed + to_fixed(vec3f(0.0, wanted.y, 0.0));
        } else {
            strand(member, fish, floor_of(site));
        }
    }
    return planned;
}

// Register budget: 96
@compute @workgroup_size(WORKGROUP_SIZE)
fn collide(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let member = marked_member(group, lane, UNSWEPT);
    // In a branch of its own, or compilers would hold all that it has read through the sweeps.
    var planned = Move(vec3f(), 0.0, 0, SWEPT);
    if member.is_awake {
        planned = plan(member);
    }
    if planned.first_stage == SWEPT {
        return;
    }
    let is_free = backstop(member, planned);
    let made = difference(positions[member.slot].fixed, sorted_positions[member.slot].fixed);
    let lost = planned.wanted - to_metres(made);
    if any(abs(lost) > vec3f(1.5 / UNITS_PER_METRE)) {
        count_clamp();
        slow(member, lost);
    }
    // A solid may have passed over it while it was stranded.
    let was_stranded = state_of(sorted_motions[member.slot].tag) == STRANDED;
    if frame.solids.x != frame.solids.z && (!is_free || was_stranded) {
        positions[member.slot].owner |= MAY_BE_TRAPPED;
    }
}
