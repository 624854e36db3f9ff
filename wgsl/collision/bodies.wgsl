// The bodies in `bvh`, and how they move.
//
// A body is stored as it stands at the end of the step. A fish's start is carried there too, as though it were fixed to
// the body. One straight sweep from that point then covers the body's moving, turning and growing alike.
//
// Uses collision/body, water/swimmer.

// It follows each body of the BVH of those that move.
struct Movement {
    // What fish foresee, each in a second.
    velocity: vec3f,
    reach: f32, // of its farthest point from its centre
    spin: vec3f,
    growth: f32,
    // How far this step carries a point, from the point's offset and a one. Each gives one axis.
    carry_x: vec4f,
    carry_y: vec4f,
    carry_z: vec4f,
    padding: vec2u,
    has_jumped: u32, // it is carried so far, but sweeps nothing on its way
    is_fresh: u32,   // it may have come down on fish
}

// A turn is foreseen up to this many radians, and growth up to half as much. Past that a chord says nothing of the arc.
const FORESEEN_TURN: f32 = 0.6;

fn body_at(at: u32) -> Body {
    return Body(
        bitcast<vec3i>(bvh[at].xyz),
        bvh[at].w,
        bitcast<vec3f>(bvh[at + 1u].xyz),
        bvh[at + 1u].w,
        bitcast<vec3f>(bvh[at + 2u].xyz),
        bitcast<f32>(bvh[at + 2u].w),
        bitcast<vec4f>(bvh[at + 3u]),
    );
}

fn has_movement(body: u32) -> bool {
    return body >= frame.solids.y;
}

fn movement_of(body: u32) -> Movement {
    let linear = bitcast<vec4f>(bvh[body + 4u]);
    let angular = bitcast<vec4f>(bvh[body + 5u]);
    return Movement(
        linear.xyz, linear.w, angular.xyz, angular.w,
        bitcast<vec4f>(bvh[body + 6u]), bitcast<vec4f>(bvh[body + 7u]), bitcast<vec4f>(bvh[body + 8u]),
        vec2u(), bvh[body + 9u].z, bvh[body + 9u].w,
    );
}

fn from_body(fish: Swimmer, body: Body) -> vec3f {
    return offset_between(place_of(fish.fixed, schools[fish.school].home_metres), Place(body.metres, body.fraction));
}

fn carry_of(body: u32, offset: vec3f) -> vec3f {
    let movement = movement_of(body);
    let point = vec4f(offset, 1.0);
    return vec3f(dot(movement.carry_x, point), dot(movement.carry_y, point), dot(movement.carry_z, point));
}

fn swept_carry_of(body: u32, offset: vec3f) -> vec3f {
    return carry_of(body, offset) * f32(movement_of(body).has_jumped == 0u);
}

// How far a body is foreseen to come in so many seconds, where it is nearest to a point.
fn foreseen_of(body: u32, offset: vec3f, seconds: f32) -> vec3f {
    let movement = movement_of(body);
    let near = limit_length(offset, movement.reach);
    let turn = limit_length(movement.spin * seconds, FORESEEN_TURN);
    let grown = clamp(movement.growth * seconds, -0.5 * FORESEEN_TURN, 0.5 * FORESEEN_TURN);
    return movement.velocity * seconds + cross(turn, near - 0.5 * cross(turn, near)) + grown * near;
}
