// Whether a mesh lies between a fish and a point. Obstacles are mostly thin, and hide nothing.
//
// Uses collision/bodies, collision/body, collision/bvh, collision/crossings, collision/meshes, water/swimmer.

// After so many boxes and triangles, a line counts as open.
const SIGHT_VISITS = 1024u;

// A boat does not hide the threat that it carries. A point is taken to be within a mesh if the line to the fish, and
// one straight down, both meet its back first.
fn hides(mesh: Body, point: vec3f, to_fish: vec3f, opacity: f32, visits: ptr<function, u32>) -> bool {
    let start = into_axes_of(mesh, point);
    var travel = to_fish;
    for (var ray = 0u; ray < 2u; ray++) {
        let met = cross_mesh(mesh, start, into_axes_of(mesh, travel), visits);
        if min(met.back, met.front) == NOWHERE {
            return ray > 0u;
        }
        if opacity == OPAQUE || met.front < met.back - TWO_SIDED / length(travel) {
            return true;
        }
        travel = vec3f(0.0, -2.0 * length(node_half_width(bvh[mesh.mesh_at], mesh.size)), 0.0);
    }
    return false;
}

// Each mesh counts as having at least `least_opacity`.
fn is_behind_a_mesh(fish: Swimmer, offset: vec3f, least_opacity: f32) -> bool {
    let parts = solids_to_walk(fish, length(offset), 0.0);
    var visits = select(0u, SIGHT_VISITS, frame.placed_meshes > 0u);
    var at = onward(parts.x, parts);
    while at < parts.w && visits > 0u {
        visits--;
        let node = bvh[at];
        let centre = to_metres(node_centre(node) - fish.fixed);
        let meets = meets_box(centre, small_floats(node.xyz) / UNITS_PER_METRE, offset, 0.0, 1.0);
        if meets && is_leaf(node) {
            let body = body_at(at + 1u);
            let opacity = select(max(opacity_of(body), least_opacity), CLEAR, body.mesh_end == 0u);
            if opacity != CLEAR && hides(body, from_body(fish, body) + offset, -offset, opacity, &visits) {
                return true;
            }
        }
        at = onward(next_node(at, node, meets), parts);
    }
    return false;
}
