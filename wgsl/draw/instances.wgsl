// Turns fish into draw instances: interpolates, poses, culls, and appends each to its look's batch.
//
// Uses draw/view, shared/gait, shared/instance, shared/stretches.

// A batch is twice its look, and one more if it is far.
const UNSEEN = 0xffffffffu;
// The batches that a workgroup counts for itself.
const TALLIES = 32u;
// Body lengths swum in one tail beat, and the beats a second of a fish at rest.
const STRIDE = 0.9;
const IDLE_BEATS = 0.25;
// A sleeper beats its tail as for this speed at most, in body lengths a second.
const HOVERING = 1.0;
// A fast fish swims 0.75 body lengths a beat, less one a second (Bainbridge 1958). That takes over between these
// speeds.
const FAST_STRIDE = 0.75;
const FAST_SPEEDS = vec2f(1.5, 2.75);
// The tail beats from this many cycles before a burst until that many after it began, fading in and out.
const STROKE_IN = vec2f(-0.1, 0.02);
const STROKE_OUT = vec2f(0.25, 0.5);
// The mean of that, and the share of its rate that a clip keeps in a glide.
const MEAN_STROKE = 0.415;
const GLIDING_RATE = 0.35;
// The bend that a whole startle gives, as it comes on.
const DART_BEND = 2.5;
// Radians of bank for each radian per body length of curvature, and the most.
const BANK = 0.9;
const MAX_BEND = 0.8;
// The bend follows the path with this lag, in body lengths swum.
const BEND_LAG = 0.6;
// In seconds.
const UNHOOKING = 0.25;

// What a drawn fish remembers between frames. Poses are in id order, so sorting does not move them.
struct Pose {
    fixed: vec3i,
    phase_and_bend: u32,
    orientation: vec2u,
    stroke: f32,
    hooked: f32, // how much it is drawn by its mouth, from 0 to 1
}

struct DrawArguments {
    elements: u32,
    instances: atomic<u32>,
    zeros: array<u32, 3>,
}

struct LookDraws {
    arguments: array<DrawArguments, 2>,
    starts: array<u32, 2>, // its batches' first instances
    clip_rate: f32,        // cycles a second at cruising speed, or zero for a look that has no clip
    radius: f32,           // of a ball that holds its mesh in every pose, in body lengths
}

@group(0) @binding(0) var<uniform> task: View;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> positions: array<Position>;
@group(0) @binding(3) var<storage, read> motions: array<Motion>;
@group(0) @binding(4) var<storage, read> previous_positions: array<Neighbour>;
@group(0) @binding(5) var<storage, read> previous_motions: array<Motion>;
@group(0) @binding(6) var<storage, read_write> poses: array<Pose>;
@group(0) @binding(7) var<storage, read_write> instances: array<FishInstance>;
@group(0) @binding(8) var<storage, read_write> draws: array<LookDraws>;

var<workgroup> tallied: array<atomic<u32>, TALLIES>;
var<workgroup> tallies: array<atomic<u32>, TALLIES>;
var<workgroup> firsts: array<u32, TALLIES>;

fn multiply(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

fn about(axis: vec3f, angle: f32) -> vec4f {
    return vec4f(axis * sin(0.5 * angle), cos(0.5 * angle));
}

fn orientation_of(velocity: vec3f, seed: u32, bank: f32) -> vec4f {
    let bearing = bearing_of(velocity, seed);
    // The half-way vector, which needs no `atan2` and its quirks on the axes.
    let half_yaw = direction2_or(vec2f(bearing.x, 1.0 + bearing.y), vec2f(1.0, 0.0));
    let heading = direction_or(velocity, horizontal(bearing));
    let half_pitch = normalize(vec2f(-heading.y, 1.0 + length(heading.xz)));
    let level = multiply(vec4f(0.0, half_yaw.x, 0.0, half_yaw.y), vec4f(half_pitch.x, 0.0, 0.0, half_pitch.y));
    return normalize(multiply(level, about(vec3f(0.0, 0.0, 1.0), -bank)));
}

// `speed` is in body lengths a second.
fn beats_a_second(speed: f32) -> f32 {
    return mix(
        IDLE_BEATS + speed / STRIDE, (speed + 1.0) / FAST_STRIDE, smoothstep(FAST_SPEEDS.x, FAST_SPEEDS.y, speed),
    );
}

// How much of a glide a school's fish make, from 0 to 1.
fn glides_of(school: u32) -> f32 {
    return select(0.0, sqrt(schools[school].species.burst), schools[school].burst_rate > 0u);
}

// A wave dies down in a glide. A clip cannot, so it slows, and still takes its own length on the whole.
fn cycles_a_second(school: u32, speed: f32, cruise_speed: f32, stroke: f32) -> f32 {
    let clip_rate = draws[schools[school].look].clip_rate;
    let strokes = mix(vec2f(GLIDING_RATE), vec2f(1.0), vec2f(stroke, mix(1.0, MEAN_STROKE, glides_of(school))));
    let of_clip = clip_rate * strokes.x / (strokes.y * beats_a_second(cruise_speed));
    return beats_a_second(speed) * select(1.0, of_clip, clip_rate > 0.0);
}

// How hard the tail beats, `behind` steps before the last.
fn stroke_of(school: u32, seed: u32, behind: f32, startle: f32) -> f32 {
    let rate = schools[school].burst_rate;
    let gait = gait_at(seed, task.step - schools[school].birth, rate);
    let back = behind * f32(rate) / 65536.0;
    let last_start = burst_start(burst_draw(seed, (gait.phase >> 16u) - 1u));
    let since = vec2f(gait.since, gait.since + burst_start(gait.draw) + 1.0 - last_start) - back;
    let strokes = smoothstep(vec2f(STROKE_IN.x), vec2f(STROKE_IN.y), since)
        - smoothstep(vec2f(STROKE_OUT.x), vec2f(STROKE_OUT.y), since);
    let effort = saturate(max(max(strokes.x, strokes.y), 3.0 * startle));
    return mix(1.0, effort, glides_of(school));
}

// These two are what `fish_previous_pose` reads.
fn beat_since(last: Pose, now: Pose) -> f32 {
    return sqrt(f32((now.phase_and_bend - last.phase_and_bend) & 0xffffu) / 65536.0);
}

fn turn_since(last: Pose, now: Pose) -> u32 {
    let undo =
        vec4f(unpack2x16snorm(now.orientation.x), unpack2x16snorm(now.orientation.y)) * vec4f(-1.0, -1.0, -1.0, 1.0);
    let back = multiply(undo, vec4f(unpack2x16snorm(last.orientation.x), unpack2x16snorm(last.orientation.y)));
    let unbend = 0.5 * (unpack2x16snorm(last.phase_and_bend).y - unpack2x16snorm(now.phase_and_bend).y);
    let change = vec4f(select(back.xyz, -back.xyz, back.w < 0.0), unbend);
    return pack4x8snorm(sign(change) * sqrt(abs(change)));
}

fn pose_fish(slot: u32, school: u32) -> FishInstance {
    let species = &schools[school].species;
    let motion = motions[slot];
    let id = motion.tag & ID_MASK;
    let seed = fish_seed(schools[school].seed, motion.tag);
    let scale = drawn_length(species.body_length, species.size_variation, seed);

    // Each school is drawn by its own share of its own leap. A sleeper has none, and hangs where it is.
    let leap = f32(extractBits(schools[school].drawn_leap, 0u, AHEAD_SHIFT));
    let is_moving = leap > 0.0;
    let steps_behind = f32(schools[school].drawn_leap >> AHEAD_SHIFT) + (1.0 - task.fraction);
    let behind = select(0.0, steps_behind / max(leap, 1.0), is_moving);
    let dt = task.dt * max(leap, 1.0);
    let elapsed = task.elapsed;
    let after = motion.velocity;
    let before = select(after, previous_motions[slot].velocity, is_moving);
    let latest = positions[slot].fixed;
    let velocity = mix(after, before, behind);
    let pose = poses[schools[school].first + id];
    // A held fish's position is that of its mouth. Once let go, it swims up to it.
    let was_here = length(to_metres(difference(latest, pose.fixed))) < 2.0 * scale;
    let unhooking = saturate(pose.hooked * f32(was_here) - task.elapsed / UNHOOKING);
    let hooked = select(unhooking, 1.0, state_of(motion.tag) == HELD);
    let to_centre = direction_or(velocity, vec3f()) * (-MOUTH * scale * hooked);
    let fixed = latest + to_fixed(to_metres(previous_positions[slot].fixed - latest) * behind + to_centre);

    var phase = pose.phase_and_bend & 0xffffu;
    var bend = unpack2x16snorm(pose.phase_and_bend).y;
    let swum = length(velocity) / scale;
    let speed = select(select(min(swum, HOVERING), swum, is_moving), 0.0, state_of(motion.tag) == STRANDED);
    let turned = cross2(bearing_of(after, seed), bearing_of(before, seed));
    let curvature = clamp(turned / (dt * max(speed, 1e-3)), -MAX_BEND, MAX_BEND);
    // A dart begins with a curl, to the side of its turn.
    let startles = vec2f(startle_of(positions[slot].owner), startle_of(previous_positions[slot].packed_velocity));
    let startle = mix(startles.x, startles.y, behind);
    let onset = select(0.0, max(startles.x - startles.y, 0.0), is_moving);
    let curl = DART_BEND * onset * min(elapsed / dt, 4.0) * select(-1.0, 1.0, bend >= 0.0);
    let packed_bend = pack2x16snorm(vec2f(0.0, mix(curvature, bend, exp(-speed * elapsed / BEND_LAG)) + curl));
    let stroke = select(stroke_of(school, seed, 1.0 - task.fraction, startle), 1.0, state_of(motion.tag) == HELD);
    bend = unpack2x16snorm(packed_bend).y;
    let cycles = cycles_a_second(school, speed, species.cruise_speed / scale, stroke) * elapsed;
    phase = (phase + u32(round(fract(cycles) * 65536.0))) & 0xffffu;

    // A fish that is farther from its last pose than it could have come is new, and has no motion to blur.
    let moved = to_metres(difference(fixed, pose.fixed));
    let furthest = scale + 2.0 * (species.max_speed + length(schools[school].current)) * elapsed;
    let orientation = orientation_of(velocity, seed, BANK * clamp(bend, -MAX_BEND, MAX_BEND));
    let packed = vec2u(pack2x16snorm(orientation.xy), pack2x16snorm(orientation.zw));
    let now = Pose(fixed, phase | packed_bend, packed, stroke, hooked);
    poses[schools[school].first + id] = now;
    let is_known = length(moved) <= furthest && any(pose.orientation != vec2u());
    var last = now;
    if is_known {
        last = pose;
    }

    let origin = Place(task.origin_metres, task.origin_fraction);
    let position = offset_between(place_of(fixed, schools[school].home_metres), origin);
    return FishInstance(
        position,
        scale,
        position - select(vec3f(), moved, is_known),
        f32((phase + seed) & 0xffffu) * (TAU / 65536.0),
        orientation,
        species.glow * task.night,
        bend,
        school,
        id,
        state_of(motion.tag),
        0u,
        pack4x8unorm(vec4f(startle, stroke, last.stroke, beat_since(last, now))),
        turn_since(last, now),
    );
}

fn batch_of(instance: FishInstance, look: u32) -> u32 {
    let distance = length(instance.position - task.eye);
    let radius = instance.scale * draws[look].radius;
    var seen = distance - radius <= task.max_distance;
    for (var plane = 0u; plane < 6u; plane++) {
        seen = seen && dot(task.planes[plane], vec4f(instance.position, 1.0)) >= -radius;
    }
    return select(UNSEEN, 2u * look + select(0u, 1u, distance / instance.scale > task.detail_distance), seen);
}

// The first of so many more instances of a batch.
fn claim(batch: u32, count: u32) -> u32 {
    return draws[batch / 2u].starts[batch % 2u] + atomicAdd(&draws[batch / 2u].arguments[batch % 2u].instances, count);
}

// Each workgroup claims room once for a batch, so that a million fish do not queue on one counter. Where two batches
// want the same tally, the fish of the later one claim their own.
// Register budget: 64
@compute @workgroup_size(WORKGROUP_SIZE)
fn fill(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = slot_of_thread(thread_index(group, lane));
    if lane < TALLIES {
        atomicStore(&tallied[lane], UNSEEN);
        atomicStore(&tallies[lane], 0u);
    }
    workgroupBarrier();

    var instance: FishInstance;
    var batch = UNSEEN;
    if slot != NO_SLOT {
        let school = school_of(positions[slot].owner);
        if slot - schools[school].first < schools[school].count && state_of(motions[slot].tag) != REMOVED {
            instance = pose_fish(slot, school);
            batch = batch_of(instance, schools[school].look);
        }
    }
    let tally = batch % TALLIES;
    atomicMin(&tallied[tally], batch);
    workgroupBarrier();

    let is_tallied = batch != UNSEEN && atomicLoad(&tallied[tally]) == batch;
    var rank = 0u;
    if is_tallied {
        rank = atomicAdd(&tallies[tally], 1u);
    }
    workgroupBarrier();

    if is_tallied && rank == 0u {
        firsts[tally] = claim(batch, atomicLoad(&tallies[tally]));
    }
    workgroupBarrier();

    if is_tallied {
        rank += firsts[tally];
    } else if batch != UNSEEN {
        rank = claim(batch, 1u);
    }
    if batch != UNSEEN {
        instances[rank] = instance;
    }
}
