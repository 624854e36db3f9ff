// What a ray meets of one mesh.
//
// Uses collision/body, collision/bvh, collision/meshes, collision/shapes.

const NOWHERE = 1e30;
// Faces that are this near each other, in metres, are the two sides of one.
const TWO_SIDED = 1e-3;

// Distances are shares of the ray.
struct Crossings {
    back: f32,    // to the nearest face that turns its back, or the end of a capsule that the ray starts in
    front: f32,   // to the nearest that faces it
    tank: f32,    // to the school's own tank, which counts for nothing else
    winding: i32, // backs less fronts, of the meshes whose box the ray starts in
}

fn is_in_box(body: Body, start: vec3f) -> bool {
    let root = bvh[body.mesh_at];
    return all(abs(vec3f(node_centre(root)) * body.size - start) <= node_half_width(root, body.size));
}

fn along_axes(vector: vec3f, x: vec3f, y: vec3f) -> vec3f {
    return vec3f(dot(vector, x), dot(vector, y), dot(vector, cross(x, y)));
}

// The line is in the mesh's own units.
fn meets_hull(at: u32, start: vec3f, travel: vec3f) -> bool {
    let hull = triangle_at(at + 1u, vec3f(1.0), start);
    let x = normalize(hull.b);
    let y = normalize(hull.c);
    let half_width = vec3f(length(hull.b), length(hull.c), bitcast<f32>(bvh[at + 1u].w));
    return meets_box(-along_axes(hull.to_start, x, y), half_width, along_axes(travel, x, y), 0.0, 1.0);
}

fn cross_mesh(body: Body, start: vec3f, travel: vec3f, visits: ptr<function, u32>) -> Crossings {
    var met = Crossings(NOWHERE, NOWHERE, NOWHERE, 0);
    let handedness = sign(body.size.x) * sign(body.size.y) * sign(body.size.z);
    var leaf_end = 0u;
    var at = body.mesh_at;
    while at < body.mesh_end && *visits > 0u {
        *visits -= 1u;
        if at < leaf_end {
            let share = crossing(triangle_at(at, body.size, start), travel) * handedness;
            met.back = min(met.back, select(NOWHERE, share, share > 0.0));
            met.front = min(met.front, select(NOWHERE, -share, share < 0.0));
            met.winding += i32(sign(share));
            at += 3u;
        } else {
            let node = bvh[at];
            let centre = vec3f(node_centre(node)) * body.size - start;
            var meets = meets_box(centre, node_half_width(node, body.size), travel, 0.0, 1.0);
            if meets && has_hull(node) {
                meets = meets_hull(at, start / body.size, travel / body.size);
            }
            leaf_end = select(0u, at + node_skip(node), meets && is_leaf(node));
            at = select(at + node_skip(node), into_node(at, node), meets);
        }
    }
    return met;
}
