// A fish as the step found it, with what every force needs worked out once.
//
// Uses collision/bvh, grid/slots, water/maps.

struct Swimmer {
    school: u32,
    seed: u32,
    fixed: vec3i,
    local: vec3f, // from the home; y is from the surface
    level: f32,   // the world height of the surface
    velocity: vec3f,
    speed: f32,
    heading: vec3f,
    bearing: vec2f,
}

fn swell_over(member: Member) -> f32 {
    return swell_at(sorted_positions[member.slot].fixed, member.school);
}

fn swimmer_of(member: Member, swell: f32) -> Swimmer {
    let motion = sorted_motions[member.slot];
    let fixed = sorted_positions[member.slot].fixed;
    let seed = fish_seed(schools[member.school].seed, motion.tag);
    let bearing = bearing_of(motion.velocity, seed);
    return Swimmer(
        member.school,
        seed,
        fixed,
        to_metres(from_home(fixed, member.school)) - vec3f(0.0, swell, 0.0),
        level_of(member.school) + swell,
        motion.velocity,
        length(motion.velocity),
        direction_or(motion.velocity, horizontal(bearing)),
        bearing,
    );
}

// Whether the school's vicinity has all that may come within so many metres of a fish, in so many seconds.
fn keeps_to_vicinity(fish: Swimmer, metres: f32, seconds: f32) -> bool {
    let farthest = max(abs(fish.local.x), abs(fish.local.z)) + metres;
    return farthest < frame.vicinity * schools[fish.school].home_radius && seconds <= VICINITY_SECONDS;
}

// The two parts of `bvh` that have every obstacle and solid that may do so: those that rest, and those that move.
fn solids_to_walk(fish: Swimmer, metres: f32, seconds: f32) -> vec4u {
    var parts = frame.solids.xyyz;
    if keeps_to_vicinity(fish, metres, seconds) {
        parts = schools[fish.school].near_solids;
    }
    return parts;
}

// Where a walk over two parts goes on from. It ends at `parts.w`.
fn onward(at: u32, parts: vec4u) -> u32 {
    return select(at, max(at, parts.z), at >= parts.y);
}

// A fish that cannot pitch keeps to its level.
fn free_axes(school: u32) -> vec3f {
    return vec3f(1.0, f32(schools[school].sin_max_pitch > 0.0), 1.0);
}

// The same fish, somewhere else.
fn moved_by(swimmer: Swimmer, travel: vec3i) -> Swimmer {
    var fish = swimmer;
    fish.fixed += travel;
    fish.local += to_metres(travel);
    return fish;
}
