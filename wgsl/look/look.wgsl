// Looks beyond a fish's neighbours, at far schoolmates and at walls, and adds how it answers them.
//
// The sweeps need more registers than any other work, and FXC's time grows faster than a kernel does. So the other
// forces are in `steer`.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> grid: Grid;
@group(0) @binding(4) var<storage, read> sorted_positions: array<Neighbour>;
@group(0) @binding(5) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(6) var<storage, read_write> positions: array<Position>;
@group(0) @binding(7) var<storage, read_write> motions: array<Intent>;
@group(0) @binding(8) var<storage, read> trees: array<vec4u>;
@group(0) @binding(9) var heights: texture_2d<f32>;
@group(0) @binding(10) var heights_sampler: sampler;
@group(0) @binding(11) var levels: texture_2d<f32>;

// Touching bodies each slide half the overlap. Steering alone cannot part two fish that meet head on.
fn sidestep(member: Member) -> vec3f {
    let overlap = to_metres(positions[member.slot].fixed) * free_axes(member.school);
    return limit_length(0.5 * overlap / longest_slide(member.school), 1.0);
}

// Register budget: 96
@compute @workgroup_size(WORKGROUP_SIZE)
fn look(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let member = member_of(id, groups);
    if !member.is_awake {
        return;
    }
    let tag = sorted_motions[member.slot].tag;
    if state_of(tag) >= HELD {
        return;
    }
    let swell = swell_over(member);
    var mates: Glance;
    var falling_in = vec3f();
    var rejoining = vec3f();
    let attention = attention_of(member, alarm_of(tag));
    if attention > 0.0 {
        let fish = swimmer_of(member, swell);
        mates = glance(fish);
        falling_in = attention * fall_in(fish, mates);
        rejoining = attention * rejoin(fish, mates);
    }
    let outlook = look_around(member, swell, mates.offset);

    let fish = swimmer_of(member, swell);
    var intent = motions[member.slot];
    let is_hunted = (intent.report & HUNTED) != 0u;
    // One that is being chased is left free to escape along a shore.
    let is_chased = is_hunted || startle_of(sorted_positions[member.slot].packed_velocity) > CHASED;
    let way_home = select(outlook.way_home, 0u, is_chased || schools[member.school].species.containment == 0.0);
    var prospect =
        Prospect(sidestep(member), outlook.floor - fish.local.y, outlook.ahead, outlook.space, fish.heading, way_home);
    var dodging = 0.0;
    if outlook.ahead < 1.0 {
        let best = way_of(fish, outlook.best, outlook);
        let homeward = homeward_of(fish, way_home);
        prospect.way =
            select(best, horizontal(homeward), way_home != 0u && swings_past_the_bank(fish, outlook, homeward));
        let avoidance = avoid_walls(fish, outlook, best, prospect.way);
        dodging = dodging_of(member.school, avoidance);
        // What was sensed includes the flight from predators.
        intent.acceleration =
            avoidance + select(intent.acceleration, along_walls(fish, intent.acceleration, prospect), is_hunted);
    }
    let room = room_around(member.school, neighbours_in(intent.report));
    intent.acceleration += (falling_in + select(vec3f(), rejoining, outlook.sees_mates)) * (room * (1.0 - dodging));
    motions[member.slot] = Intent(intent.acceleration, intent.report | select(0u, DODGED, dodging >= 1.0));
    positions[member.slot].fixed = pack_prospect(prospect);
}
