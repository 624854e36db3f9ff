// What the fish buffers hold. Lengths are metres, times seconds and angles radians.
//
// A position is fixed-point and wraps every 65,536 m. The difference of two nearby positions is therefore exact
// anywhere in the world, and the school's home says which wrap a fish is in.

const UNITS_PER_METRE: f32 = 65536.0;

// A fish is carried no farther from its home than the first of these, in metres, and is dragged along at the second.
const LEASH: f32 = 30000.0;
const WRAPPING = 32000.0;

// A fish's tag is its id within the school, then four bits of alarm, then two of state.
const ID_MASK = 0x3ffffffu;
const ALARM_SHIFT = 26u;
const MAX_ALARM = 15u;
const STATE_SHIFT = 30u;
const SWIMMING = 0u;
const STRANDED = 1u;
const HELD = 2u;
const REMOVED = 3u;

// The top five bits of a position's owner, and of a neighbour's packed velocity, are the fish's startle.
const STARTLE_SHIFT = 27u;
const MAX_STARTLE = 31u;
// The low bits of an owner are its school, of which there are at most so many.
const SCHOOLS = 1u << 19u;

struct Position {
    fixed: vec3i,
    owner: u32, // its school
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

fn school_of(owner: u32) -> u32 {
    return owner & (SCHOOLS - 1u);
}

fn startle_of(word: u32) -> f32 {
    return f32(word >> STARTLE_SHIFT) / f32(MAX_STARTLE);
}

fn with_startle_of(word: u32, source: u32) -> u32 {
    return insertBits(source, word, 0u, STARTLE_SHIFT);
}

fn state_of(tag: u32) -> u32 {
    return tag >> STATE_SHIFT;
}

fn with_state(tag: u32, state: u32) -> u32 {
    return insertBits(tag, state, STATE_SHIFT, 2u);
}

// Held and stranded fish keep a velocity only as the way that they face.
fn swimming_velocity(motion: Motion) -> vec3f {
    return motion.velocity * f32(state_of(motion.tag) == SWIMMING);
}

fn alarm_of(tag: u32) -> u32 {
    return (tag >> ALARM_SHIFT) & MAX_ALARM;
}

fn with_alarm(tag: u32, alarm: u32) -> u32 {
    return insertBits(tag, alarm, ALARM_SHIFT, 4u);
}

// Given a struct's `vec3i` to add or subtract, naga 29 writes Metal that does not compile. A parameter is safe.
fn difference(a: vec3i, b: vec3i) -> vec3i {
    return a - b;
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

// Nine bits for each axis, as shares of the top speed. The startle lies above them.
const VELOCITY_STEPS = 255.0;

fn pack_velocity(share: vec3f) -> u32 {
    let steps = nearest_integers(clamp(share, vec3f(-1.0), vec3f(1.0)) * VELOCITY_STEPS);
    return dot(bitcast<vec3u>(steps) & vec3u(0x1ffu), vec3u(1u, 1u << 9u, 1u << 18u));
}

fn velocity_steps(packed: u32) -> vec3f {
    let bits = bitcast<i32>(packed);
    return vec3f(vec3i(extractBits(bits, 0u, 9u), extractBits(bits, 9u, 9u), extractBits(bits, 18u, 9u)));
}

fn unpack_velocity(packed: u32) -> vec3f {
    return velocity_steps(packed) * (1.0 / VELOCITY_STEPS);
}

// A number of the fish's own, from which all its variation is drawn.
fn fish_seed(school_seed: u32, tag: u32) -> u32 {
    return hash(school_seed + hash(tag & ID_MASK));
}

fn drawn_length(body_length: f32, size_variation: f32, seed: u32) -> f32 {
    return body_length * (1.0 + size_variation * random3(seed + DRAW_SIZE).x);
}

// The direction on the map that a fish faces. One that is still, or vertical, faces a seeded way.
fn bearing_of(velocity: vec3f, seed: u32) -> vec2f {
    return direction2_or(velocity.xz, normalize(random3(seed).xz));
}
