// An obstacle or a placed mesh.

struct Body {
    metres: vec3i,
    mesh_at: u32,
    fraction: vec3f,
    mesh_end: u32, // zero for a capsule
    size: vec3f,   // half a capsule's axis, or the metres in a unit of a mesh
    radius: f32,   // of a capsule. A mesh has its opacity here
    rotation: vec4f,
}

// A mesh hides nothing, or all but what lies within it, or all.
const CLEAR: f32 = 0.0;
const OPAQUE_FROM_WITHOUT: f32 = 1.0;
const OPAQUE: f32 = 2.0;

fn opacity_of(mesh: Body) -> f32 {
    return mesh.radius;
}

fn into_axes_of(body: Body, vector: vec3f) -> vec3f {
    return turn_by(body.rotation * vec4f(-1.0, -1.0, -1.0, 1.0), vector);
}
