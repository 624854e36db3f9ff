// Sweeps a probe against capsules and meshes.
//
// A fish's work is bounded, and no wall is missed for that: where a mesh is too fine or too dense to follow, what
// bounds a node is taken for a wall in place of its triangles.
//
// Uses collision/bodies, collision/body, collision/bvh, collision/meshes, collision/shapes, collision/walls,
// water/swimmer.

// That is done for a node that is smaller than this share of the probe's radius, and after so many visits to one mesh.
const GRAIN = 0.15;
const EXACT_VISITS = 384u;
// A node that the fish is in must still be entered. A sweep gives up after so many nodes and triangles in all.
const FEELER_VISITS = 768u;
const MOVE_VISITS = 4096u;

// The first touch so far. It is all that a walk keeps, and the wall is worked out from it afterward.
struct Touch {
    share: f32,
    body: u32,
    part: u32, // of a mesh
}

// A probe's line as a body sees it: from its centre, along its own axes, and less its own motion.
struct Line {
    start: vec3f,
    travel: vec3f,
}

fn line_by(at: u32, fish: Swimmer, probe: Probe) -> Line {
    let body = body_at(at);
    var line = Line(from_body(fish, body), probe.travel);
    if has_movement(at) && probe.seconds > 0.0 {
        let carry = swept_carry_of(at, line.start);
        line.start += carry;
        if probe.kind == FEELER {
            line.travel -= foreseen_of(at, line.start, probe.seconds);
        } else {
            line.travel -= carry;
        }
    }
    // A capsule's axes are the world's.
    if body.mesh_end != 0u {
        line = Line(into_axes_of(body, line.start), into_axes_of(body, line.travel));
    }
    return line;
}

fn sweep_capsule(line: Line, capsule: Body, probe: Probe, first: f32) -> f32 {
    var approach = Approach(0.0, APPROACH_STEPS);
    while approach.steps_left > 0u {
        let offset = off_segment(line.start + line.travel * approach.share, capsule.size);
        approach = close_in(approach, offset, capsule.radius, line.travel, probe, probe.kind == NEARNESS, first);
    }
    return approach.share;
}

fn sweep_shape(shape: Shape, travel: vec3f, probe: Probe, minds_any: bool, first: f32) -> f32 {
    if shape.is_triangle && probe.radius == 0.0 {
        let share = abs(crossing(shape, travel));
        return select(share, 1.0, share == 0.0);
    }
    var approach = Approach(0.0, APPROACH_STEPS);
    while approach.steps_left > 0u {
        let offset = off_shape(shape, travel * approach.share);
        approach = close_in(approach, offset, shape.thickness, travel, probe, minds_any, first);
    }
    return approach.share;
}

fn sweep_mesh(index: u32, line: Line, probe: Probe, before: Touch, visits: ptr<function, u32>) -> Touch {
    let body = body_at(index);
    let exact_above = *visits - min(*visits, EXACT_VISITS);
    var first = before;
    var leaf_end = 0u;
    var at = body.mesh_at;
    while at < body.mesh_end && *visits > 0u && first.share >= probe.decisive {
        *visits -= 1u;
        var part = at;
        var past = at + 3u;
        var is_wall = true;
        var is_swept = true;
        if at >= leaf_end {
            let node = bvh[at];
            let centre = vec3f(node_centre(node)) * body.size - line.start;
            let half_width = node_half_width(node, body.size);
            let met = meets_box(centre, half_width + probe.radius, line.travel, probe.spread, first.share);
            let grain = GRAIN * (probe.radius + probe.spread * saturate(project(centre, line.travel)));
            part |= NODE_PART;
            past = at + node_skip(node);
            is_wall = dot(half_width, half_width) < grain * grain || *visits < exact_above;
            is_swept = met && (is_wall || has_hull(node));
            leaf_end = select(0u, past, met && is_leaf(node));
            at = select(past, into_node(at, node), met);
        }
        if is_swept {
            let shape = shape_of(part, body.size, line.start);
            if !shape.is_triangle {
                is_wall &= length(off_shape(shape, vec3f())) > shape.thickness + 0.5 * probe.radius;
            }
            let share = sweep_shape(shape, line.travel, probe, !is_wall || probe.kind == NEARNESS, first.share);
            at = select(at, past, is_wall || share >= first.share);
            if is_wall && share < first.share {
                first = Touch(share, index, part);
            }
        }
    }
    return first;
}

fn wall_at(touch: Touch, fish: Swimmer, probe: Probe) -> Wall {
    let body = body_at(touch.body);
    let line = line_by(touch.body, fish, probe);
    let travel = line.travel * max(touch.share, 0.0);
    var shape = Shape(line.start, body.size, vec3f(), body.radius, false);
    if body.mesh_end != 0u {
        shape = shape_of(touch.part, body.size, line.start);
    }
    let offset = off_shape(shape, travel);
    let normal = direction_or(offset, direction_or(-line.travel, vec3f(1.0, 0.0, 0.0)));
    let distance = length(offset) - shape.thickness;
    let room = distance - probe.radius - dot(travel, normal);
    var velocity = vec3f();
    if has_movement(touch.body) {
        let start = from_body(fish, body);
        let foreseen = foreseen_of(touch.body, start, frame.dt);
        velocity = select(swept_carry_of(touch.body, start), foreseen, probe.kind == FEELER) / frame.dt;
    }
    return Wall(touch.share, turn_by(body.rotation, normal), select(max(room, 0.0), room, distance < 0.0), velocity);
}

// The first solid that a probe touches. A move that runs out of visits is stopped, though it may have touched no body.
fn sweep_solids(fish: Swimmer, probe: Probe) -> Touch {
    var first = Touch(1.0, 0u, 0u);
    if frame.solids.x == frame.solids.z {
        return first;
    }
    var visits = select(MOVE_VISITS, FEELER_VISITS, probe.kind == FEELER);
    let parts = solids_to_walk(fish, length(probe.travel) + probe.radius + probe.spread, probe.seconds);
    var at = onward(parts.x, parts);
    while at < parts.w && visits > 0u && first.share >= probe.decisive {
        visits--;
        let node = bvh[at];
        let centre = to_metres(node_centre(node) - fish.fixed);
        let half_width = node_reach(node, probe.seconds) / UNITS_PER_METRE + probe.radius;
        let met = meets_box(centre, half_width, probe.travel, probe.spread, first.share);
        let index = at + 1u;
        at = onward(next_node(at, node, met), parts);
        if met && is_leaf(node) {
            let line = line_by(index, fish, probe);
            if body_at(index).mesh_end != 0u {
                first = sweep_mesh(index, line, probe, first, &visits);
            } else {
                let share = sweep_capsule(line, body_at(index), probe, first.share);
                if share < first.share {
                    first = Touch(share, index, 0u);
                }
            }
        }
    }
    first.share = min(first.share, select(1.0, 0.0, visits == 0u && probe.kind != FEELER));
    return first;
}
