// Puts a fish that is within a solid at the nearest open place, and takes fish along with a tank that has jumped.
//
// No sweep can cover a solid that appears, jumps or leaves no room. A fish is judged mainly by eight level rays, since
// it is tops and bottoms that meshes most often lack.
//
// Uses collision/bodies, collision/body, collision/bvh, collision/crossings, collision/placements, collision/rays,
// grid/slots, shared/frame, shared/handover, water/swimmer, water/terrain.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> sorted_positions: array<Neighbour>;
@group(0) @binding(4) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(5) var<storage, read_write> positions: array<Position>;
@group(0) @binding(6) var<storage, read> bvh: array<vec4u>;
@group(0) @binding(7) var heights: texture_2d<f32>;
@group(0) @binding(8) var heights_sampler: sampler;
@group(0) @binding(9) var levels: texture_2d<f32>;

fn owner_at(slot: u32) -> u32 {
    return positions[slot].owner;
}

// The rays are up, the level ones, and down. All but the last first judge the fish, and then all seek a way out.
const BEARINGS = 8u;
const JUDGES = 1u + BEARINGS;
const RAYS = JUDGES + BEARINGS + 2u;
// So many of the level ones may escape from a fish that is trapped, through holes.
const MOST_ESCAPES = 2u;
// A way out passes through at most so many walls, and ends this many BL beyond the last.
const MOST_WALLS = 8u;
const BEYOND = 0.7;
// Rays are this many times as long as the widest box round the fish, for a rock that comes in several pieces.
const RAY_WIDTHS = 3.0;

fn direction_of(ray: u32, seed: u32) -> vec3f {
    let index = select(ray, ray - JUDGES, ray >= JUDGES);
    let angle = TAU * ((f32(index) + 0.5 * random3(seed).x) / f32(BEARINGS) - 0.5);
    let upright = vec3f(0.0, select(-1.0, 1.0, index == 0u), 0.0);
    return select(vec3f(cos(angle), 0.0, sin(angle)), upright, index == 0u || index > BEARINGS);
}

// The width of the widest box round a fish, or zero. Unless the fish is suspect, only those of fresh bodies count.
fn widest_box_round(fish: Swimmer, is_suspect: bool) -> f32 {
    var widest = 0.0;
    var visits = 0u;
    var at = select(frame.solids.y, frame.solids.x, is_suspect);
    while at < frame.solids.z && visits < RAY_VISITS {
        let node = bvh[at];
        let met = holds(node, fish.fixed, frame.dt);
        if met && is_leaf(node) && (is_suspect || movement_of(at + 1u).is_fresh != 0u) {
            widest = max(widest, 2.0 * length(small_floats(node.xyz)) / UNITS_PER_METRE);
        }
        at = next_node(at, node, met);
        visits++;
    }
    return min(widest, LEASH / RAY_WIDTHS);
}

// Moves a fish by so much, and then up or down into the water.
fn into_water(fish: Swimmer, travel: vec3f) -> Swimmer {
    let moved = moved_by(fish, to_fixed(travel));
    let surface = surface_from(moved, vec3i());
    let clearance = CLEARANCE * schools[fish.school].species.body_length;
    let height = surface + height_in_water(moved.local.y - surface, floor_of(site_at(moved)) - surface, clearance);
    return moved_by(moved, to_fixed(vec3f(0.0, height - moved.local.y, 0.0)));
}

fn is_in_water(fish: Swimmer) -> bool {
    let depth = surface_from(fish, vec3i()) - floor_of(site_at(fish));
    return depth > DRAUGHT * schools[fish.school].species.body_length && all(abs(fish.local) < vec3f(LEASH));
}

// One loop takes all the rays, so that the kernel holds one copy of `cast_ray`.
fn open_place(trapped: Swimmer, metres: f32) -> vec3i {
    let beyond = BEYOND * schools[trapped.school].species.body_length;
    var best = trapped.fixed;
    var nearest = NOWHERE;
    var has_lid = false;
    var escapes = 0u;
    var fish = trapped;
    var walls = 0u;
    var ray = 0u;
    while ray < RAYS && escapes <= MOST_ESCAPES {
        let direction = direction_of(ray, trapped.seed);
        let met = cast_ray(fish, direction * metres, walls > 0u);
        has_lid |= ray == 0u && met.winding != 0;
        let is_within = starts_within(met, metres, has_lid);
        escapes += u32(ray > 0u && ray < JUDGES && !is_within);

        let distance = length(fish.local - trapped.local);
        if walls > 0u && !is_within && distance < nearest && is_in_water(fish) {
            best = fish.fixed;
            nearest = distance;
        }
        let stride = min(met.back, met.front) * metres + beyond;
        let is_worth_it = distance + stride < nearest && stride < met.tank * metres;
        if ray >= JUDGES && is_within && walls < MOST_WALLS && is_worth_it {
            fish = into_water(fish, direction * stride);
            walls++;
        } else {
            fish = trapped;
            walls = 0u;
            ray++;
        }
    }
    return best;
}

// How far a fish's own tank has jumped with it.
fn jump_with_tank(fish: Swimmer) -> vec3f {
    let tank = tank_of(fish.school);
    if !has_movement(tank) || movement_of(tank).has_jumped == 0u {
        return vec3f();
    }
    let body = body_at(tank);
    let jump = carry_of(tank, from_body(fish, body));
    let was_in_it = is_in_box(body, into_axes_of(body, from_body(fish, body) + jump));
    return jump * f32(was_in_it && all(abs(fish.local + jump) < vec3f(LEASH)));
}

// Register budget: 96
@compute @workgroup_size(WORKGROUP_SIZE)
fn rescue(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let marked = marked_member(group, lane, MAY_BE_TRAPPED);
    var member = marked;
    if (frame.any_fresh | frame.is_scheduled) != 0u {
        member = any_member(group, lane);
        member.is_awake &= marked.is_awake || frame.any_fresh != 0u || schools[member.school].roused_at == frame.step;
    }
    if !member.is_awake || state_of(sorted_motions[member.slot].tag) >= HELD {
        return;
    }
    positions[member.slot].owner &= ~MAY_BE_TRAPPED;
    let before = swimmer_of(member, swell_over(member));
    let jump = to_fixed(jump_with_tank(before));
    let swum = difference(positions[member.slot].fixed, before.fixed);
    let fish = moved_by(before, select(swum, jump, any(jump != vec3i())));
    var place = fish.fixed;
    let widest = widest_box_round(fish, marked.is_awake || schools[fish.school].roused_at == frame.step);
    if widest > 0.0 {
        place = open_place(fish, RAY_WIDTHS * widest);
    }
    positions[member.slot].fixed = place;
}
