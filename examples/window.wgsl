// A fish of five triangles. `FishPackedInput` and the `fish_` functions come from the library.

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;

const WATER = vec3f(0.004, 0.06, 0.13);
// One unit long, with the nose toward +Z and the back toward +Y.
const MESH = array(
    vec3f(0, 0, 0.5), vec3f(0, 0.13, 0.2), vec3f(0, -0.11, 0.2), // head
    vec3f(0, 0.13, 0.2), vec3f(0, -0.11, 0.2), vec3f(0, 0, -0.36), // body
    vec3f(0, 0, 0.5), vec3f(0.07, 0, 0.2), vec3f(0, 0, -0.36), // flanks, which show from above
    vec3f(0, 0, 0.5), vec3f(-0.07, 0, 0.2), vec3f(0, 0, -0.36),
    vec3f(0, 0, -0.27), vec3f(0, 0.13, -0.5), vec3f(0, -0.13, -0.5), // tail
);

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, input: FishPackedInput) -> Varyings {
    let point = MESH[index];
    let swum = fish_swim(fish_pose(fish_instance(input)), point, vec3f(1, 0, 0));
    let clip = clip_from_world * vec4f(swum.position, 1.0);

    // A dark back over a silver belly, which flashes as its flank turns to the sun.
    let skin = mix(vec3f(0.75, 0.85, 0.85), vec3f(0.03, 0.2, 0.3), smoothstep(-0.08, 0.13, point.y));
    let sun = abs(dot(swum.normal, normalize(vec3f(0.3, 0.7, 0.6))));
    return Varyings(clip, mix(WATER, skin * (0.5 + 1.5 * sun * sun), exp(-0.009 * clip.w * clip.w)));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return vec4f(in.color, 1.0);
}
