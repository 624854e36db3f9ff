// Small pure functions: hashing, safe directions and dispatch indices.

const TAU = 6.283185307;
const WORKGROUP_SIZE = 128u;

// One dimension of a dispatch ends at 65,535 workgroups, so a longer one is folded into rows of this many.
const DISPATCH_ROW = 4096u;

fn group_index(group: vec3u) -> u32 {
    return group.y * DISPATCH_ROW + group.x;
}

fn thread_index(group: vec3u, lane: u32) -> u32 {
    return group_index(group) * WORKGROUP_SIZE + lane;
}

// Chris Wellons's public-domain "lowbias32" multipliers.
fn hash(value: u32) -> u32 {
    let a = (value ^ (value >> 16u)) * 0x7feb352du;
    let b = (a ^ (a >> 15u)) * 0x846ca68bu;
    return b ^ (b >> 16u);
}

// Three numbers in (-1, 1), never zero.
fn random3(key: u32) -> vec3f {
    let fields = (vec3u(hash(key)) >> vec3u(0u, 10u, 20u)) & vec3u(1023u);
    return (vec3f(vec3i(fields)) - 511.5) / 512.0;
}

// Rounds values within ±2^22 by an addition, which is cheaper than a conversion on every adapter.
fn nearest_integers(value: vec3f) -> vec3i {
    return bitcast<vec3i>(value + 12582912.0) - 0x4b400000;
}

fn direction_or(vector: vec3f, fallback: vec3f) -> vec3f {
    let length2 = dot(vector, vector);
    return select(fallback, vector * inverseSqrt(max(length2, 1e-20)), length2 > 1e-20);
}

fn direction2_or(vector: vec2f, fallback: vec2f) -> vec2f {
    let length2 = dot(vector, vector);
    return select(fallback, vector * inverseSqrt(max(length2, 1e-20)), length2 > 1e-20);
}

fn limit_length(vector: vec3f, most: f32) -> vec3f {
    return vector * min(1.0, most * inverseSqrt(max(dot(vector, vector), 1e-20)));
}

fn horizontal(vector: vec2f) -> vec3f {
    return vec3f(vector.x, 0.0, vector.y);
}

fn cross2(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}

// +1 if `b` lies on the side of `a` that `rotate` turns toward, else -1.
fn side_of(a: vec2f, b: vec2f) -> f32 {
    return select(-1.0, 1.0, cross2(a, b) >= 0.0);
}

// `turn` is the cosine and the sine of the angle.
fn rotate(vector: vec2f, turn: vec2f) -> vec2f {
    return vec2f(vector.x * turn.x - vector.y * turn.y, vector.x * turn.y + vector.y * turn.x);
}

// The multiple of `axis` that is nearest to `offset`.
fn project(offset: vec3f, axis: vec3f) -> f32 {
    return dot(offset, axis) / max(dot(axis, axis), 1e-12);
}

// What is left of `offset` from the nearest point of the segment -half_axis .. half_axis.
fn off_segment(offset: vec3f, half_axis: vec3f) -> vec3f {
    return offset - half_axis * clamp(project(offset, half_axis), -1.0, 1.0);
}

// Turns a vector by a unit quaternion.
fn turn_by(rotation: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}
