// Whether a point is within a mesh that may be open above and below, as a net is.
//
// Uses collision/body, collision/crossings, collision/meshes.

const LEVEL_RAYS = 8u;
// So many of them may escape, as they do at the mouth of a trawl.
const ESCAPING_RAYS = 2u;
// Each ends after so many boxes and triangles.
const ENCLOSURE_VISITS = 4096u;

// A ray is shut in by a back, by a face with two sides, or by one more wall than it leaves by. Walls that all face the
// point shut it in only over a bottom: a tank of thick glass has one, and the middle of a ring has none.
fn encloses(mesh: Body, offset: vec3f) -> bool {
    let start = into_axes_of(mesh, offset);
    let metres = 2.0 * length(node_half_width(bvh[mesh.mesh_at], mesh.size));
    var has_bottom = false;
    var escapes = select(LEVEL_RAYS, 0u, is_in_box(mesh, start));
    var ray = 0u;
    while ray <= LEVEL_RAYS && escapes <= ESCAPING_RAYS {
        let angle = TAU * ((f32(ray) - 0.63) / f32(LEVEL_RAYS) - 0.5);
        let direction = select(vec3f(cos(angle), 0.0, sin(angle)), vec3f(0.0, -1.0, 0.0), ray == 0u);
        var visits = ENCLOSURE_VISITS;
        let met = cross_mesh(mesh, start, into_axes_of(mesh, direction * metres), &visits);
        let meets = min(met.back, met.front) < NOWHERE;
        has_bottom |= ray == 0u && meets;
        let is_shut = meets && (has_bottom || met.winding != 0 || met.back <= met.front + TWO_SIDED / metres);
        escapes += u32(ray > 0u && !is_shut);
        ray++;
    }
    return escapes <= ESCAPING_RAYS;
}
