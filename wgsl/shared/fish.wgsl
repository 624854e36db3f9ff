// What the fish buffers hold. Lengths are metres, times seconds and angles radians.
//
// A position is fixed-point and wraps every 65,536 m. The difference of two nearby positions is therefore exact
// anywhere in the world, and the school's home says which wrap a fish is in.

const UNITS_PER_METRE: f32 = 65536.0;

// A fish's tag is its id within the school, then four bits of alarm, then two of state.
const ID_MASK = 0x3ffffffu;
const ALARM_SHIFT = 26u;
const MAX_ALARM = 15u;
const STATE_SHIFT = 30u;
const SWIMMING = 0u;
const STRANDED = 1u;
const HELD = 2u;
const REMOVED = 3u;

struct Position {
    fixed: vec3i,
    school: u32,
}

struct Motion {
    velocity: vec3f,
    tag: u32,
}

// All that a fish needs to know of a neighbour, in one 16-byte load.
struct Neighbour {
    fixed: vec3i,
    packed_velocity: u32,
}

// A world position that does not wrap.
struct Place {
    metres: vec3i,
    fraction: vec3f,
}

fn state_of(tag: u32) -> u32 {
    return tag >> STATE_SHIFT;
}

fn with_state(tag: u32, state: u32) -> u32 {
    return insertBits(tag, state, STATE_SHIFT, 2u);
}

fn alarm_of(tag: u32) -> u32 {
    return (tag >> ALARM_SHIFT) & MAX_ALARM;
}

fn with_alarm(tag: u32, alarm: u32) -> u32 {
    return insertBits(tag, alarm, ALARM_SHIFT, 4u);
}

fn to_metres(fixed: vec3i) -> vec3f {
    return vec3f(fixed) / UNITS_PER_METRE;
}

fn to_fixed(metres: vec3f) -> vec3i {
    return vec3i(round(metres * UNITS_PER_METRE));
}

fn place_of(fixed: vec3i, home_metres: vec2i) -> Place {
    let anchor = vec3i(home_metres.x, 0, home_metres.y);
    return Place(anchor + ((fixed - (anchor << vec3u(16u))) >> vec3u(16u)), to_metres(fixed & vec3i(0xffff)));
}

// The vector from `b` to `a`.
fn offset_between(a: Place, b: Place) -> vec3f {
    return vec3f(a.metres - b.metres) + (a.fraction - b.fraction);
}

// 11, 10 and 11 bits, as shares of the top speed.
const VELOCITY_STEPS = vec3f(1023.0, 511.0, 1023.0);

fn pack_velocity(share: vec3f) -> u32 {
    let steps = bitcast<vec3u>(nearest_integers(clamp(share, vec3f(-1.0), vec3f(1.0)) * VELOCITY_STEPS));
    return (steps.x << 21u) | ((steps.y & 0x3ffu) << 11u) | (steps.z & 0x7ffu);
}

fn velocity_steps(packed: u32) -> vec3f {
    let bits = bitcast<i32>(packed);
    return vec3f(vec3i(bits >> 21u, extractBits(bits, 11u, 10u), extractBits(bits, 0u, 11u)));
}

fn unpack_velocity(packed: u32) -> vec3f {
    return velocity_steps(packed) * (1.0 / VELOCITY_STEPS);
}

// A number of the fish's own, from which all its variation is drawn.
fn fish_seed(school_seed: u32, tag: u32) -> u32 {
    return hash(school_seed + hash(tag & ID_MASK));
}

// The direction on the map that a fish faces. One that is still, or vertical, faces a seeded way.
fn bearing_of(velocity: vec3f, seed: u32) -> vec2f {
    return direction2_or(velocity.xz, normalize(random3(seed).xz));
}
