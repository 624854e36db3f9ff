// One drawn fish. Its mesh is one unit long, with the nose toward +Z and the back toward +Y.
struct FishInstance {
    position: vec3f,          // metres from the view's origin
    scale: f32,               // body length, in metres
    previous_position: vec3f, // where the last update drew it, from the same origin
    tail_phase: f32,          // 0 to 2π, once for each beat
    orientation: vec4f,       // unit quaternion (x, y, z, w), with banking
    glow: f32,                // the species' glow times the night
    bend: f32,                // curvature of its path in radians per body length; positive toward its +X
    school: u32,              // `SchoolId::index`
    id: u32,                  // within the school
    state: u32,               // 0 swimming, 1 stranded, 2 held
    data: u32,                // the word that `set_fish_data` gave it
    effort: u32,              // bytes: its startle, its stroke, its last stroke, and how far its tail has beaten since
    turn_back: u32,           // bytes: the turn and the change of bend that lead back to its last pose
}

fn fish_rotate(orientation: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(orientation.xyz, cross(orientation.xyz, vector) + orientation.w * vector);
}
