// What the host tells each update of the instances.
//
// Uses shared/stretches.

struct View {
    epochs: vec2u,
    step: u32,
    padding: u32,
    planes: array<vec4f, 6>, // unit normals that point inward
    origin_metres: vec3i,
    fraction: f32, // between the last two steps
    origin_fraction: vec3f,
    elapsed: f32,  // simulated seconds since the last update
    eye: vec3f,
    night: f32,
    max_distance: f32,
    detail_distance: f32,
    dt: f32,
    threads: u32,
    stretches: array<vec4u, STRETCHES>,
}
