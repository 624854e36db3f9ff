// Whether a point is within a solid, by what a ray from it meets. `src/collision/enclosure.rs` is the host's like.
//
// Uses collision/bodies, collision/body, collision/bvh, collision/crossings, collision/placements, water/swimmer.

const RAY_VISITS = 4096u;
// A ray leaves a capsule by at most so many strides, of at least this share of its radius.
const CAPSULE_STRIDES = 32u;
const CAPSULE_STRIDE = 0.1;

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
