// The convex shapes that bodies are made of, and how a probe closes in on one.
//
// Uses collision/walls.

// A sweep closes in on a shape in this many steps at most, until it is within this share of the probe's radius.
const APPROACH_STEPS = 5u;
const TOUCHING = 0.03;
// The share of a touch at the very start, for a sweep that asks only whether there is any. None is less.
const AT_ONCE = -1e9;

// A triangle, as a corner and two edges. Or all that is within a thickness of a rectangle, as its centre and two half
// sides: with one side that is a capsule, and with none a ball.
struct Shape {
    to_start: vec3f, // from that corner or centre to the probe's
    b: vec3f,
    c: vec3f,
    thickness: f32,
    is_triangle: bool,
}

fn off_edge(from_corner: vec3f, edge: vec3f) -> vec3f {
    return from_corner - edge * saturate(dot(from_corner, edge) / max(dot(edge, edge), 1e-30));
}

fn shorter(a: vec3f, b: vec3f) -> vec3f {
    return select(b, a, dot(a, a) < dot(b, b));
}

fn off_triangle(point: vec3f, b: vec3f, c: vec3f) -> vec3f {
    let normal = cross(b, c);
    let area2 = dot(normal, normal);
    let across = cross(point, normal);
    let weights = vec2f(-dot(across, c), dot(across, b));
    let is_over = min(weights.x, weights.y) > 0.0 && weights.x + weights.y < area2;
    let off_edges = shorter(shorter(off_edge(point, b), off_edge(point, c)), off_edge(point - b, c - b));
    return select(off_edges, normal * (dot(point, normal) / max(area2, 1e-36)), is_over);
}

// The vector from the nearest point of a shape's core to the probe's centre, once that has moved by `travel`.
fn off_shape(shape: Shape, travel: vec3f) -> vec3f {
    if shape.is_triangle {
        return off_triangle(shape.to_start + travel, shape.b, shape.c);
    }
    return off_segment(off_segment(shape.to_start + travel, shape.b), shape.c);
}

// The share at which a ray passes through a triangle: above zero from its back, below from its front, or else zero.
fn crossing(triangle: Shape, travel: vec3f) -> f32 {
    let normal = cross(triangle.b, triangle.c);
    let across = cross(travel, triangle.to_start);
    let facing = dot(travel, normal);
    let volumes = vec3f(dot(across, triangle.c), -dot(across, triangle.b), -dot(triangle.to_start, normal));
    let scaled = volumes * sign(facing);
    let passes = all(scaled >= vec3f()) && scaled.x + scaled.y <= abs(facing) && scaled.z < abs(facing);
    return select(0.0, scaled.z / facing, passes);
}

// A probe closing in on one shape. Each step goes as far as the shape's tangent plane, so none goes too far.
struct Approach {
    share: f32,
    steps_left: u32,
}

// `offset` is `off_shape`'s, and `first` is the share to beat. A probe may leave a shape that it starts in touch with,
// unless it `minds_any`.
fn close_in(
    before: Approach, offset: vec3f, thickness: f32, travel: vec3f, probe: Probe, minds_any: bool, first: f32,
) -> Approach {
    let distance = length(offset);
    let gap = distance - thickness - probe.radius - probe.spread * before.share;
    let closing = probe.spread - dot(travel, offset) / max(distance, 1e-20);
    let touches = gap <= TOUCHING * probe.radius;
    var share = select(1.0, select(before.share + gap / max(closing, 1e-20), before.share, touches), closing > 0.0);
    if touches && before.share == 0.0 {
        // Of the walls that are already touched, the one that is run into hardest comes first.
        share = select(select(1.0, -closing, closing > 0.0), select(1.0, gap, probe.ejects), distance < thickness);
        share = select(share, AT_ONCE, minds_any);
    }
    return Approach(share, select(before.steps_left - 1u, 0u, touches || share >= first));
}
