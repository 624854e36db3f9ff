// The parts of a mesh's BVH, as shapes.
//
// Triangles are two-sided walls, since game meshes are not watertight and nets have no thickness. A baked distance
// field would be quicker to ask, but it never reaches zero at a thin wall, and so leaks.
//
// Uses collision/bvh, collision/shapes.

// Set in the index of a part that is a node, and not a triangle.
const NODE_PART = 1u << 31u;

fn has_hull(node: vec4u) -> bool {
    return (node.w & HULL) != 0u;
}

// Where a walk goes on if it enters a node.
fn into_node(at: u32, node: vec4u) -> u32 {
    return at + select(1u, 4u, has_hull(node));
}

fn node_half_width(node: vec4u, size: vec3f) -> vec3f {
    return small_floats(node.xyz) * abs(size);
}

// `size` is the metres in a unit of the mesh, and `start` is the probe's.
fn triangle_at(at: u32, size: vec3f, start: vec3f) -> Shape {
    let corner = bitcast<vec3f>(bvh[at].xyz) * size;
    let b = bitcast<vec3f>(bvh[at + 1u].xyz) * size;
    return Shape(start - corner, b, bitcast<vec3f>(bvh[at + 2u].xyz) * size, 0.0, true);
}

// A triangle, or what bounds a node: its hull, or else the ball round its box.
fn shape_of(part: u32, size: vec3f, start: vec3f) -> Shape {
    let at = part & ~NODE_PART;
    var shape = triangle_at(at + u32(part != at), size, start);
    if part != at {
        let node = bvh[at];
        let ball = length(node_half_width(node, size));
        // A scale that is not even skews the hull, so it is squared up round what it has become.
        let skew = project(shape.c, shape.b);
        let thickness = bitcast<f32>(bvh[at + 1u].w) * max(abs(size.x), max(abs(size.y), abs(size.z)));
        shape = Shape(shape.to_start, shape.b * (1.0 + abs(skew)), shape.c - shape.b * skew, thickness, false);
        if !has_hull(node) {
            shape = Shape(start - vec3f(node_centre(node)) * size, vec3f(), vec3f(), ball, false);
        }
    }
    return shape;
}
