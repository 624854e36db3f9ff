// How long a leap each school could take by itself: from its distance to the viewpoints, and from what stirs near it.
//
// It goes by where the fish are, which only the GPU knows. So the host does nothing for any school in a step.
//
// Uses collision/bvh, collision/placements, grid/partners, schedule/stride, shared/frame, shared/timing, water/items.

struct Wish {
    leader: u32,
    leap: u32,
    is_awake: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> bvh: array<vec4u>;
@group(0) @binding(4) var<storage, read_write> grid: Grid;
@group(0) @binding(5) var<storage, read_write> strides: array<Stride>;
@group(0) @binding(6) var<storage, read_write> companies: array<Wish>;

// A walk that has not ended after so many nodes takes it that something stirs.
const MOST_VISITS = 512u;

// In whole metres. Every fish is from `low` to one past `high`.
struct Extent {
    low: vec3i,
    high: vec3i,
}

fn distance_to(point: vec3i, low: vec3i, high: vec3i) -> f32 {
    return length(vec3f(max(max(low - point, point - high) - 1, vec3i())));
}

// Zero if it is beyond where it sleeps.
fn leap_seen_from(viewpoint: Viewpoint, extent: Extent) -> u32 {
    let distance = distance_to(viewpoint.metres, extent.low, extent.high);
    let doublings = vec3u(vec3f(distance) > viewpoint.full_rate_within * vec3f(1.0, 2.0, 4.0));
    return select(1u << dot(doublings, vec3u(1u)), 0u, distance > viewpoint.sleep_beyond);
}

// Whether a part of `bvh` has anything that may come within so many metres of a box, while its fish look ahead. A
// refuge stirs nothing, and nor does a threat to other groups.
fn is_stirred(school: u32, low: vec3i, high: vec3i, metres: f32) -> bool {
    let centre = (low + high + 1) << vec3u(15u);
    let half_width = (0.5 * vec3f(high - low + 1) + metres) * UNITS_PER_METRE;
    // The threats follow the solids that move.
    var at = frame.solids.y;
    var visits = 0u;
    while at < frame.threats.y && visits < MOST_VISITS {
        let node = bvh[at];
        let reach = node_reach(node, schools[school].species.look_ahead);
        let met = all(abs(vec3f(node_centre(node) - centre)) <= reach + half_width);
        let threat = item_at(at + 1u);
        let is_felt = at < frame.threats.x || (threat.shelter == 0.0 && (threat.link & schools[school].groups) != 0u);
        visits = select(visits + 1u, MOST_VISITS, met && is_leaf(node) && is_felt);
        at = next_node(at, node, met);
    }
    return visits == MOST_VISITS || tank_of(school) >= frame.solids.y;
}

// How far its fish may be from their box by the end of the next leap, in metres.
fn leeway(school: u32) -> f32 {
    let speed = schools[school].species.max_speed + length(schools[school].current);
    return speed * frame.dt * f32(2u * LONGEST_LEAP);
}

// A sleeper goes with its home, unless a path or a tank says where it lives.
fn follow_home(stride: ptr<function, Stride>, school: u32) {
    let home = schools[school].home;
    if (*stride).leap == 0u && schools[school].path_pieces == 0u && !is_inside(school) {
        let last = (*stride).home;
        let metres = bitcast<vec2u>(((home.xz & vec2i(-65536)) - (last & vec2i(-65536))) >> vec2u(16u));
        let shift = vec3u(metres.x, 0u, metres.y) * u32((*stride).high.x != 0u);
        (*stride).carry = home.xz - last;
        (*stride).high += shift;
        (*stride).not_low -= shift;
    }
}

// Register budget: 48
@compute @workgroup_size(WORKGROUP_SIZE)
fn wish(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let place = thread_index(group, lane);
    if place >= frame.school_order.y || frame.epochs.x != frame.epochs.y {
        return;
    }
    let school = school_in_order(place);
    let timing = timing_of(school);
    let is_roused = schools[school].roused_at == frame.step;
    var stride = strides[school];
    let is_its_own = stride.serial == schools[school].serial + 1u;
    let is_recent = stride.seen_at + 1u == frame.step;
    let is_known = is_its_own && is_recent && stride.placings == timing.placings;
    if !is_its_own || (!is_recent && steps_ahead(stride, frame.step) == 0u) {
        stride = Stride();
    }
    stride.carry = select(vec2i(), timing.carried, is_roused);
    if is_known {
        follow_home(&stride, school);
    }
    stride.serial = schools[school].serial + 1u;
    stride.placings = timing.placings;
    stride.home = schools[school].home.xz;
    stride.seen_at = frame.step;
    strides[school] = stride;

    // One whose fish may be anywhere takes a step, which finds them.
    var leap = select(1u, 2u * LONGEST_LEAP, is_known && !is_roused && frame.viewpoint_count > 0u);
    if is_known && stride.high.x != 0u {
        let extent = Extent(bitcast<vec3i>(~stride.not_low - BOUNDS_BIAS), bitcast<vec3i>(stride.high - BOUNDS_BIAS));
        for (var index = 0u; index < min(frame.viewpoint_count, VIEWPOINTS); index++) {
            let seen = leap_seen_from(frame.viewpoints[index], extent);
            leap = select(min(leap, seen), leap, seen == 0u);
        }
        let species = &schools[school].species;
        let sight = SIGHT * species.body_length + species.look_ahead * species.cruise_speed;
        leap = select(leap, 1u, is_stirred(school, extent.low, extent.high, leeway(school) + sight));
        let margin = u32(leeway(school)) + 1u;
        for (var axis = 0u; axis < 3u; axis++) {
            grid.words[bounds_word(school) + axis] = stride.high[axis] + margin;
            grid.words[bounds_word(school) + axis + 3u] = stride.not_low[axis] + margin;
        }
    }
    companies[place] = Wish(place, min(leap, timing.longest_leap), u32(leap <= LONGEST_LEAP));
}
