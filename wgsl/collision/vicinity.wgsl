// Among many things, finds the part of the BVHs that lies in each school's vicinity: a square round its home.
//
// A fish's walks then start there, and spare the descent from the root. One that is farther out takes the whole.
//
// Uses collision/bvh, shared/frame.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read_write> schools: array<School>;
@group(0) @binding(2) var<storage, read> bvh: array<vec4u>;

// After so many nodes, each one that is met is taken whole. One thread does all of a school's, and the step waits.
const VICINITY_VISITS = 96u;

// From the first thing in the vicinity to the end of the last. A walk may start at any node, since it only goes on.
fn part_near(school: u32, whole: vec2u) -> vec2u {
    // The extra is for rounding.
    let half_width = 1.01 * frame.vicinity * schools[school].home_radius * UNITS_PER_METRE;
    var part = whole.yx;
    var visits = 0u;
    var at = whole.x;
    while at < whole.y {
        let node = bvh[at];
        let apart = abs(vec2f((node_centre(node) - schools[school].home).xz));
        let reach = node_reach(node, VICINITY_SECONDS).xz;
        let met = all(apart - reach <= vec2f(half_width));
        let is_taken = met && (is_leaf(node) || all(apart + reach <= vec2f(half_width)) || visits >= VICINITY_VISITS);
        part = select(part, vec2u(min(part.x, at), at + node_skip(node)), is_taken);
        at = next_node(at, node, met && !is_taken);
        visits++;
    }
    return select(part, whole.xx, part.x > part.y);
}

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn find_vicinities(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let school = thread_index(group, lane);
    if school < arrayLength(&schools) && schools[school].leap > 0u {
        schools[school].near_solids = vec4u(part_near(school, frame.solids.xy), part_near(school, frame.solids.yz));
        schools[school].near_threats = part_near(school, frame.threats);
    }
}
