// The camera, and light under water. Colours are linear, and positions are metres from the view's origin.

struct Scenery {
    clip_from_origin: mat4x4f,
    origin_from_clip: mat4x4f,
    eye: vec3f,
    surface: f32,
    sun_direction: vec3f, // toward the sun
    visibility: f32,
    sun_color: vec3f,
    time: f32,
    ambient_color: vec3f,
    encode_srgb: f32, // 1 if the target does not encode by itself
    water_color: vec3f,
    padding: f32,
    pattern_offset: vec3f, // ties the patterns on the seabed to the world
    padding2: f32,
}

@group(0) @binding(0) var<uniform> scenery: Scenery;

const PI = 3.14159265;
// How quickly water takes out red, green and blue, over the visibility.
const ABSORPTION = vec3f(2.6, 1.0, 0.75);

fn random(cell: vec3f) -> f32 {
    let lattice = bitcast<vec3u>(vec3i(cell)) * vec3u(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
    let mixed = lattice.x ^ lattice.y ^ lattice.z;
    return f32(((mixed ^ (mixed >> 15u)) * 0x846ca68bu) >> 8u) / 16777216.0;
}

// Value noise, from 0 to 1.
fn noise(point: vec3f) -> f32 {
    let cell = floor(point);
    let blend = smoothstep(vec3f(0.0), vec3f(1.0), point - cell);
    let step = vec2f(0.0, 1.0);
    let near = vec4f(random(cell), random(cell + step.yxx), random(cell + step.xyx), random(cell + step.yyx));
    let far = vec4f(random(cell + step.xxy), random(cell + step.yxy), random(cell + step.xyy), random(cell + step.yyy));
    let face = mix(near, far, blend.z);
    let edge = mix(face.xy, face.zw, blend.y);
    return mix(edge.x, edge.y, blend.x);
}

// The open water's colour in a direction: bright above, deep below.
fn open_water(direction: vec3f) -> vec3f {
    let toward_sun = max(dot(direction, scenery.sun_direction), 0.0);
    let brightness = exp2(2.0 * direction.y) + 1.5 * pow(toward_sun, 4.0);
    return scenery.water_color * brightness * mix(vec3f(1.0), vec3f(1.6, 1.25, 1.0), direction.y);
}

fn sunlight_at(position: vec3f) -> vec3f {
    return scenery.sun_color * exp(-ABSORPTION * max(scenery.surface - position.y, 0.0) / scenery.visibility);
}

fn diffuse_light(position: vec3f, normal: vec3f) -> vec3f {
    let ambient = scenery.ambient_color * (0.75 + 0.45 * normal.y);
    return ambient + sunlight_at(position) * max(dot(normal, scenery.sun_direction), 0.0);
}

// The share of a point's light that reaches the eye, through the part of the way that is under water.
fn transmittance(position: vec3f) -> vec3f {
    let depths = scenery.surface - vec2f(position.y, scenery.eye.y);
    let wet = max(depths, vec2f(0.0));
    let share = (wet.x + wet.y) / max(abs(depths.x) + abs(depths.y), 1e-6);
    return exp(-(0.5 * ABSORPTION + 1.3) * share * distance(position, scenery.eye) / scenery.visibility);
}

fn through_water(color: vec3f, position: vec3f) -> vec3f {
    return mix(open_water(normalize(position - scenery.eye)), color, transmittance(position));
}

fn to_target(color: vec3f) -> vec3f {
    let curved = 1.055 * pow(max(color, vec3f(0.0)), vec3f(1.0 / 2.4)) - 0.055;
    let encoded = select(curved, 12.92 * color, color < vec3f(0.0031308));
    return mix(color, encoded, scenery.encode_srgb);
}
