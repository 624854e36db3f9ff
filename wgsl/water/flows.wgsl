// The water's velocity: a school's current, and the flows that a fish is in.
//
// Uses collision/bvh, water/items, water/swimmer.

// The samples of all flows are one array, folded into rows of this length.
const FLOW_ROW = 1024u;

// Zero outside the grid. Filtering a texture of floats is an optional feature, so the corners are blended here.
fn flow_in(flow: Item, offset: vec3f) -> vec3f {
    let last = flow.size - 1.0;
    let cells = offset.xzy / flow.radius * vec3f(1.0, 1.0, f32(last.z > 0.0));
    let is_within = all(cells >= vec3f()) && all(cells <= last);
    let strides = vec3u(1u, u32(flow.size.x), u32(flow.size.x * flow.size.y));
    var velocity = vec3f();
    var corners = select(0u, select(4u, 8u, last.z > 0.0), is_within);
    while corners > 0u {
        corners--;
        let side = vec3f((vec3u(corners) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
        let weights = 1.0 - abs(side - fract(cells));
        let at = flow.link + dot(vec3u(min(floor(cells) + side, last)), strides);
        velocity +=
            textureLoad(flows, vec2u(at % FLOW_ROW, at / FLOW_ROW), 0).xyz * (weights.x * weights.y * weights.z);
    }
    return velocity;
}

fn current_at(fish: Swimmer) -> vec3f {
    var current = schools[fish.school].current;
    if frame.flows.x == frame.flows.y {
        return current;
    }
    var at = frame.flows.x;
    while at < frame.flows.y {
        let node = bvh[at];
        let met = holds(node, fish.fixed, frame.dt);
        if met && is_leaf(node) {
            let flow = item_at(at + 1u);
            current += flow_in(flow, from_item(fish.fixed, fish.school, flow));
        }
        at = next_node(at, node, met);
    }
    return current;
}
