// Looks beyond a fish's neighbours, at far schoolmates and at walls, and adds how it answers them.
//
// The sweeps need more registers than any other work, and FXC's time grows faster than a kernel does. So the other
// forces are in `steer`, and this takes only the fish that `scout` has marked.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> grid: Grid;
@group(0) @binding(4) var<storage, read> sorted_positions: array<Neighbour>;
@group(0) @binding(5) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(6) var<storage, read_write> positions: array<Contact>;
@group(0) @binding(7) var<storage, read_write> motions: array<Intent>;
@group(0) @binding(8) var<storage, read> trees: array<vec4u>;
@group(0) @binding(9) var heights: texture_2d<f32>;
@group(0) @binding(10) var heights_sampler: sampler;
@group(0) @binding(11) var levels: texture_2d<f32>;

// Register budget: 96
@compute @workgroup_size(WORKGROUP_SIZE)
fn look(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let member = marked_member(group, lane, GLANCES | NEAR_WALLS);
    if !member.is_awake {
        return;
    }
    let swell = swell_over(member);
    var mates: Glance;
    var falling_in = vec3f();
    var rejoining = vec3f();
    if (positions[member.slot].owner & GLANCES) != 0u {
        let attention = attention_of(member, alarm_of(sorted_motions[member.slot].tag));
        let fish = swimmer_of(member, swell);
        mates = glance(fish);
        falling_in = attention * fall_in(fish, mates);
        rejoining = attention * rejoin(fish, mates);
    }
    var outlook = open_outlook();
    if (positions[member.slot].owner & NEAR_WALLS) != 0u {
        outlook = look_around(member, swell, mates.offset);
    }

    var intent = motions[member.slot];
    var prospect = Prospect(outlook.rise, outlook.ahead, outlook.space, vec3f(), 0u);
    var dodging = 0.0;
    if outlook.ahead < 1.0 || outlook.way_home > TO_HOME {
        let fish = swimmer_of(member, swell);
        let is_hunted = (intent.report & HUNTED) != 0u;
        // One that is being chased is left free to escape along a shore.
        let is_chased = is_hunted || startle_of(sorted_positions[member.slot].packed_velocity) > CHASED;
        let turns_back = outlook.way_home != 0u && !is_chased && schools[member.school].species.containment > 0.0;
        prospect.way_home = select(0u, outlook.way_home - TO_HOME, turns_back);
        if outlook.ahead < 1.0 {
            let best = way_of(fish, outlook.best, outlook);
            let homeward = way_into_home(fish, prospect.way_home);
            prospect.way =
                select(best, horizontal(homeward), turns_back && swings_past_the_bank(fish, outlook, homeward));
            let avoidance = avoid_walls(fish, outlook, best, prospect.way);
            dodging = dodging_of(member.school, avoidance);
            // What was sensed includes the flight from predators.
            intent.acceleration =
                avoidance + select(intent.acceleration, along_walls(fish, intent.acceleration, prospect), is_hunted);
        }
    }
    let room = room_around(member.school, neighbours_in(intent.report));
    intent.acceleration += (falling_in + select(vec3f(), rejoining, outlook.sees_mates)) * (room * (1.0 - dodging));
    motions[member.slot] = Intent(intent.acceleration, intent.report | select(0u, DODGED, dodging >= 1.0));
    positions[member.slot] = with_prospect(positions[member.slot], prospect);
}
