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

fn from_item(fish: Swimmer, item: Item) -> vec3f {
    return offset_between(place_of(fish.fixed, schools[fish.school].home_metres), Place(item.metres, item.fraction));
}

// Whether the school's vicinity has all that may come within so many metres of a fish, in so many seconds.
fn keeps_to_vicinity(fish: Swimmer, metres: f32, seconds: f32) -> bool {
    let farthest = max(abs(fish.local.x), abs(fish.local.z)) + metres;
    return farthest < frame.vicinity * schools[fish.school].home_radius && seconds <= VICINITY_SECONDS;
}

// The part of `bvh` that has every obstacle and solid that may do so.
fn solids_to_walk(fish: Swimmer, metres: f32, seconds: f32) -> vec2u {
    var part = frame.solids;
    if keeps_to_vicinity(fish, metres, seconds) {
        part = schools[fish.school].near_solids;
    }
    return part;
}
