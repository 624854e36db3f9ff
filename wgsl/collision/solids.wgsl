// Sweeps a probe against capsules and meshes.
//
// Triangles are two-sided walls, since game meshes are not watertight and nets have no thickness. A baked distance
// field would be quicker to ask, but it never reaches zero at a thin wall, and so leaks.
//
// Uses collision/bvh, collision/walls, water/swimmer.

// The most nodes and triangles that one sweep visits, which bounds a fish's work.
const FEELER_VISITS = 512u;
const MOVE_VISITS = 4096u;
// A sweep closes in on a shape in this many steps at most, until it is within this share of the probe's radius.
const APPROACH_STEPS = 5u;
const TOUCHING = 0.03;

// The first touch so far. It is all that a walk keeps, and the wall is worked out from it afterward.
struct Touch {
    share: f32,
    item: u32,
    triangle: u32, // zero for a capsule
}

// A probe closing in on one convex shape. Each step goes as far as the shape's tangent plane, so none goes too far.
struct Approach {
    share: f32,
    steps_left: u32,
}

// `offset` leads to the probe's centre from the nearest point of the shape's core, and `first` is the share to beat.
fn close_in(before: Approach, offset: vec3f, thickness: f32, travel: vec3f, probe: Probe, first: f32) -> Approach {
    let distance = length(offset);
    let gap = distance - thickness - probe.radius - probe.spread * before.share;
    let closing = probe.spread - dot(travel, offset) / max(distance, 1e-20);
    let touches = gap <= TOUCHING * probe.radius;
    // Of the walls that are already touched, the one that is run into hardest comes first.
    let touched = select(before.share, -closing, before.share == 0.0);
    let ahead = select(1.0, select(before.share + gap / max(closing, 1e-20), touched, touches), closing > 0.0);
    let share = select(ahead, select(1.0, gap, probe.ejects), distance < thickness && before.share == 0.0);
    return Approach(share, select(before.steps_left - 1u, 0u, touches || share >= first));
}

fn sweep_capsule(start: vec3f, travel: vec3f, capsule: Item, probe: Probe, first: f32) -> f32 {
    var approach = Approach(0.0, APPROACH_STEPS);
    while approach.steps_left > 0u {
        let offset = off_segment(start + travel * approach.share, capsule.size);
        approach = close_in(approach, offset, capsule.radius, travel, probe, first);
    }
    return approach.share;
}

fn off_edge(from_corner: vec3f, edge: vec3f) -> vec3f {
    return from_corner - edge * saturate(dot(from_corner, edge) / max(dot(edge, edge), 1e-30));
}

fn shorter(a: vec3f, b: vec3f) -> vec3f {
    return select(b, a, dot(a, a) < dot(b, b));
}

// A triangle is stored as a corner and two edges.
struct Triangle {
    from_corner: vec3f, // to the probe's start
    b: vec3f,
    c: vec3f,
}

fn triangle_at(at: u32, size: vec3f, start: vec3f) -> Triangle {
    let corner = bitcast<vec3f>(bvh[at].xyz) * size;
    return Triangle(
        start - corner, bitcast<vec3f>(bvh[at + 1u].xyz) * size, bitcast<vec3f>(bvh[at + 2u].xyz) * size,
    );
}

// The vector from the nearest point of a triangle to the probe's centre, once that has moved by `travel`.
fn off_triangle(triangle: Triangle, travel: vec3f) -> vec3f {
    let point = triangle.from_corner + travel;
    let normal = cross(triangle.b, triangle.c);
    let area2 = dot(normal, normal);
    let across = cross(point, normal);
    let weights = vec2f(-dot(across, triangle.c), dot(across, triangle.b));
    let is_over = min(weights.x, weights.y) > 0.0 && weights.x + weights.y < area2;
    let off_two = shorter(off_edge(point, triangle.b), off_edge(point, triangle.c));
    let off_edges = shorter(off_two, off_edge(point - triangle.b, triangle.c - triangle.b));
    return select(off_edges, normal * (dot(point, normal) / max(area2, 1e-36)), is_over);
}

fn sweep_triangle(triangle: Triangle, travel: vec3f, probe: Probe, first: f32) -> f32 {
    var approach = Approach(0.0, APPROACH_STEPS);
    while approach.steps_left > 0u {
        approach = close_in(approach, off_triangle(triangle, travel * approach.share), 0.0, travel, probe, first);
    }
    return approach.share;
}

// A probe's line as an item sees it: from its centre, along its own axes, and less its own motion.
struct Line {
    start: vec3f,
    travel: vec3f,
}

fn line_by(item: Item, fish: Swimmer, probe: Probe) -> Line {
    var line = Line(from_item(fish, item), probe.travel - item.velocity * probe.seconds);
    // A capsule's axes are the world's.
    if item.mesh_end != 0u {
        let inverse = item.rotation * vec4f(-1.0, -1.0, -1.0, 1.0);
        line = Line(turn_by(inverse, line.start), turn_by(inverse, line.travel));
    }
    return line;
}

fn sweep_item(fish: Swimmer, item_index: u32, probe: Probe, before: Touch, visits: ptr<function, u32>) -> Touch {
    let item = item_at(item_index);
    let line = line_by(item, fish, probe);
    var first = before;
    if item.mesh_end == 0u {
        let share = sweep_capsule(line.start, line.travel, item, probe, first.share);
        if share < first.share {
            first = Touch(share, item_index, 0u);
        }
    }
    var leaf_end = 0u;
    var at = item.link;
    while at < item.mesh_end && *visits > 0u {
        if at < leaf_end {
            let share = sweep_triangle(triangle_at(at, item.size, line.start), line.travel, probe, first.share);
            if share < first.share {
                first = Touch(share, item_index, at);
            }
            at += 3u;
        } else {
            let node = bvh[at];
            let half_width = small_floats(node.xyz) * abs(item.size) + (probe.radius + probe.spread);
            let met =
                meets_box(vec3f(node_centre(node)) * item.size - line.start, half_width, line.travel, first.share);
            leaf_end = select(0u, at + node_skip(node), met && is_leaf(node));
            at += select(node_skip(node), 1u, met);
        }
        *visits -= 1u;
    }
    return first;
}

fn wall_at(touch: Touch, fish: Swimmer, probe: Probe) -> Wall {
    let item = item_at(touch.item);
    let line = line_by(item, fish, probe);
    let travel = line.travel * max(touch.share, 0.0);
    var offset = off_segment(line.start + travel, item.size);
    if touch.triangle != 0u {
        offset = off_triangle(triangle_at(touch.triangle, item.size, line.start), travel);
    }
    let normal = direction_or(offset, direction_or(-line.travel, vec3f(1.0, 0.0, 0.0)));
    let distance = length(offset) - item.radius;
    let room = distance - probe.radius - dot(travel, normal);
    return Wall(
        touch.share, turn_by(item.rotation, normal), select(max(room, 0.0), room, distance < 0.0), item.velocity,
    );
}

// The first solid that a probe touches. A move that runs out of visits is stopped, though it may have touched no item.
fn sweep_solids(fish: Swimmer, probe: Probe) -> Touch {
    var first = Touch(1.0, 0u, 0u);
    if frame.solids.x == frame.solids.y {
        return first;
    }
    var visits = select(FEELER_VISITS, MOVE_VISITS, probe.is_move);
    let part = solids_to_walk(fish, length(probe.travel) + probe.radius + probe.spread, probe.seconds);
    var at = part.x;
    while at < part.y && visits > 0u {
        visits--;
        let node = bvh[at];
        let centre = to_metres(node_centre(node) - fish.fixed);
        let half_width = node_reach(node, probe.seconds) / UNITS_PER_METRE + (probe.radius + probe.spread);
        let met = meets_box(centre, half_width, probe.travel, first.share);
        let item_index = at + 1u;
        at = next_node(at, node, met);
        if met && is_leaf(node) {
            first = sweep_item(fish, item_index, probe, first, &visits);
        }
    }
    first.share = min(first.share, select(1.0, 0.0, visits == 0u && probe.is_move));
    return first;
}
