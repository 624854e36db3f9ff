// The bounding-volume hierarchies in `bvh`: over threats, obstacles, placed meshes and flows, and over each mesh.
//
// A BVH is laid out depth first, and each node says how far to skip if it is missed. So a walk needs no stack, which
// on a GPU would be scratch memory. What a leaf holds follows its node. `src/collision/bvh.rs` builds them.
//
// A node is one vector. x, y and z are its centre, with its half-width in their low bytes. w is the skip, LEAF, and in
// its high byte the top speed of what it holds.

const LEAF = 1u << 23u;
// A school's vicinity has the things that may come into it in so long. It is longer than any preset looks ahead.
const VICINITY_SECONDS = 8.0;

// In a mesh's BVH: a rectangle with a thickness follows the node, and bounds its triangles far better than its box.
const HULL = 1u << 24u;

// A byte as a number from 1 to 2^32: five bits of exponent and three of mantissa.
fn small_floats(bytes: vec3u) -> vec3f {
    return bitcast<vec3f>(((bytes & vec3u(0xffu)) << vec3u(20u)) + 0x3f800000u);
}

fn node_centre(node: vec4u) -> vec3i {
    return bitcast<vec3i>(node.xyz & vec3u(0xffffff00u));
}

// Half a node's width, with all that it holds may move in so many seconds.
fn node_reach(node: vec4u, seconds: f32) -> vec3f {
    return small_floats(node.xyz) + small_floats(vec3u(node.w >> 24u)) * seconds;
}

// Whether a point is in a node at any time in the next so many seconds.
fn holds(node: vec4u, fixed: vec3i, seconds: f32) -> bool {
    return all(abs(vec3f(node_centre(node) - fixed)) <= node_reach(node, seconds));
}

fn is_leaf(node: vec4u) -> bool {
    return (node.w & LEAF) != 0u;
}

// It is at least one, so a walk ends whatever the buffer holds.
fn node_skip(node: vec4u) -> u32 {
    return max(node.w & (LEAF - 1u), 1u);
}

fn next_node(at: u32, node: vec4u, met: bool) -> u32 {
    return at + select(node_skip(node), 1u, met && !is_leaf(node));
}

// Whether a line from the origin meets a box within `share` of its length, if the box grows by `spread` over the whole
// length. A share below zero counts as zero.
fn meets_box(centre: vec3f, half_width: vec3f, travel: vec3f, spread: f32, share: f32) -> bool {
    let ahead = select(centre, -centre, travel < vec3f());
    let gaining = abs(travel) - spread;
    // The far side is left behind by a line that is faster than its growth, and catches up with one that is slower.
    let far = (ahead + half_width) / select(gaining, vec3f(1e-9), abs(gaining) < vec3f(1e-9));
    let is_faster = gaining > vec3f(-1e-9);
    let enters = max((ahead - half_width) / max(abs(travel) + spread, vec3f(1e-9)), select(far, vec3f(), is_faster));
    let leaves = select(vec3f(1.0), far, is_faster);
    let last = min(min(leaves.x, leaves.y), min(leaves.z, max(share, 0.0)));
    return max(max(enters.x, enters.y), max(enters.z, 0.0)) <= last;
}
