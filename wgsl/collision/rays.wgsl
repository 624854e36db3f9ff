// Whether a point is within a solid, by what a ray from it meets. `src/collision/enclosure.rs` is the host's like.
//
// Uses collision/bodies, collision/bvh, collision/meshes, collision/placements, collision/shapes, water/swimmer.

const NOWHERE = 1e30;
const RAY_VISITS = 4096u;
// Faces that are this near each other, in metres, are the two sides of one.
const TWO_SIDED = 1e-3;
// A ray leaves a capsule by at most so many strides, of at least this share of its radius.
const CAPSULE_STRIDES = 32u;
const CAPSULE_STRIDE = 0.1;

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

fn leave_capsule(capsule: Body, start: vec3f, travel: vec3f) -> f32 {
    var share = 0.0;
    for (var stride = 0u; stride < CAPSULE_STRIDES; stride++) {
        let depth = capsule.radius - length(off_segment(start + travel * share, capsule.size));
        if depth <= 0.0 {
            break;
        }
        share += max(depth, CAPSULE_STRIDE * capsule.radius) / length(travel);
    }
    return select(share, NOWHERE, share == 0.0);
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
            let meets = meets_box(centre, node_half_width(node, body.size), travel, 0.0, 1.0);
            leaf_end = select(0u, at + node_skip(node), meets && is_leaf(node));
            at = select(at + node_skip(node), into_node(at, node), meets);
        }
    }
    return met;
}

// With `only_near`, it passes over the meshes whose box it does not start in.
fn cast_ray(fish: Swimmer, travel: vec3f, only_near: bool) -> Crossings {
    var all_met = Crossings(NOWHERE, NOWHERE, NOWHERE, 0);
    var visits = RAY_VISITS;
    var at = frame.solids.x;
    while at < frame.solids.z && visits > 0u {
        visits--;
        let node = bvh[at];
        let centre = to_metres(node_centre(node) - fish.fixed);
        let meets = meets_box(centre, small_floats(node.xyz) / UNITS_PER_METRE, travel, 0.0, 1.0);
        let index = at + 1u;
        at = next_node(at, node, meets);
        if !meets || !is_leaf(node) {
            continue;
        }
        let body = body_at(index);
        let start = into_axes_of(body, from_body(fish, body));
        if body.mesh_end == 0u {
            let share = leave_capsule(body, start, travel);
            all_met.back = min(all_met.back, share);
            all_met.winding += i32(share < NOWHERE);
        } else if !only_near || is_in_box(body, start) {
            let met = cross_mesh(body, start, into_axes_of(body, travel), &visits);
            if index == tank_of(fish.school) {
                all_met.tank = min(met.back, met.front);
            } else {
                let winding = all_met.winding + select(0, met.winding, is_in_box(body, start));
                all_met = Crossings(min(all_met.back, met.back), min(all_met.front, met.front), all_met.tank, winding);
            }
        }
    }
    return all_met;
}

// A mesh that is wound inside out is told from a basin by its lid.
fn starts_within(met: Crossings, metres: f32, has_lid: bool) -> bool {
    let meets_a_back = met.back < NOWHERE && met.back <= met.front + TWO_SIDED / metres;
    return min(met.back, met.front) < met.tank && (meets_a_back || met.winding > 0 || (met.winding < 0 && has_lid));
}
