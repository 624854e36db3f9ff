// Adds each fish's flight from the threats and predators that it can see.
//
// It takes one line of sight, to the strongest. If that is open it flees them all, and if not it tries the next. A line
// to each would cost a fish among many predators without bound, and it is fleeing anyway.
//
// Uses collision/body, collision/bvh, collision/sight, collision/skyline, grid/slots, sense/fright, shared/frame,
// shared/handover, steer/steering, water/swimmer, water/threats.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> grid: Grid;
@group(0) @binding(4) var<storage, read> sorted_positions: array<Neighbour>;
@group(0) @binding(5) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(6) var<storage, read_write> contacts: array<Contact>;
@group(0) @binding(7) var<storage, read_write> intents: array<Intent>;
@group(0) @binding(8) var<storage, read> bvh: array<vec4u>;
@group(0) @binding(9) var heights: texture_2d<f32>;
@group(0) @binding(10) var floor_tiles: texture_2d<f32>;
@group(0) @binding(11) var levels: texture_2d<f32>;
@group(0) @binding(12) var heights_sampler: sampler;

fn owner_at(slot: u32) -> u32 {
    return contacts[slot].owner;
}

// A fish that finds so many hidden in a row takes the rest to be hidden too.
const MOST_LINES = 4u;
// A threat stands this share of its fear radius tall, so that a ripple in the ground does not hide one that lies on it.
const STATURE = 0.1;
// A fish faces what it flees if its flight is behind it by this cosine.
const FACING = 0.125;

fn is_hidden(fish: Swimmer, danger: Danger) -> bool {
    return is_behind_a_mesh(fish, danger.offset, CLEAR)
        || is_behind_the_ground(fish, danger.offset + vec3f(0.0, STATURE * danger.fear_radius, 0.0));
}

fn danger_in_sight(fish: Swimmer, is_near_predators: bool) -> Danger {
    var danger: Danger;
    var ceiling = 1e30;
    var lines = 0u;
    loop {
        danger = Danger();
        add_threats(&danger, fish, ceiling);
        if is_near_predators {
            add_predators(&danger, fish, ceiling);
        }
        lines++;
        ceiling = 0.0;
        if danger.strength > 0.0 && is_hidden(fish, danger) {
            ceiling = danger.strength;
            danger.fright = vec3f();
        }
        continuing {
            break if ceiling == 0.0 || lines == MOST_LINES;
        }
    }
    return danger;
}

fn flee(fish: Swimmer, danger: Danger) -> vec3f {
    return schools[fish.school].species.fear * danger.fright;
}

// Whether a fish is in the box of any threat. Most are not, and are spared all the rest.
fn is_near_a_threat(member: Member) -> bool {
    var fish: Swimmer;
    fish.school = member.school;
    fish.fixed = sorted_positions[member.slot].fixed;
    fish.local = to_metres(from_home(fish.fixed, member.school));
    let part = threats_to_walk(fish);
    var at = part.x;
    while at < part.y {
        let node = bvh[at];
        let met = holds(node, fish.fixed, frame.dt);
        if met && is_leaf(node) {
            break;
        }
        at = next_node(at, node, met);
    }
    return at < part.y;
}

// Register budget: 80
@compute @workgroup_size(WORKGROUP_SIZE)
fn sense_danger(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let member = any_member(group, lane);
    let is_near_predators = member.is_awake && (intents[member.slot].report & NEAR_PREDATORS) != 0u;
    let is_near = is_near_predators || (member.is_awake && is_near_a_threat(member));
    if !is_near || state_of(sorted_motions[member.slot].tag) >= HELD {
        return;
    }
    let fish = swimmer_of(member, swell_over(member));
    let danger = danger_in_sight(fish, is_near_predators);
    let flight = flee(fish, danger);
    let stays_hidden = danger.is_sheltered && steering_of(fish.school).hiding > 0.0;
    intents[member.slot].acceleration += select(flight, vec3f(), stays_hidden);
    let faces_it = dot(fish.heading, flight) < -FACING * length(flight);
    intents[member.slot].report |= danger.flags | select(0u, FACES_DANGER, faces_it);
    // A fright counts if it pushes the fish by its cruising speed in a second.
    let is_frightened = length(flight) > schools[member.school].species.cruise_speed;
    contacts[member.slot].owner |= select(0u, FRIGHTENED, is_frightened) | select(0u, SHELTERED, danger.is_sheltered);
}
