// What a force is told of a fish. Lengths are metres, and times seconds.
struct ForceInput {
    position: vec3f,  // in the world, so to 8 mm at 100 km
    from_home: vec3f, // from its school's home and surface, and exact anywhere
    velocity: vec3f,  // through the water
    depth: f32,
    body_length: f32,
    id: u32,
    seed: u32, // random bits of its own, which never change
    data: u32,
    school: u32, // `SchoolId::index`
    groups: u32,
    time: f32, // since the first step
    dt: f32,
    current: vec3f,  // its school's, and the flows
    steering: vec3f, // the sum of the library's own forces, before the limit
    neighbours: u32, // schoolmates within its perception radius
    startle: f32,    // from 0 to 1, and brief
    alarm: f32,      // from 0 to 1, and long
    uniforms: array<vec4f, 8>,
}
