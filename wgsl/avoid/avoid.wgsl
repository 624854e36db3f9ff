// Looks beyond a fish's neighbours, at far schoolmates and at walls, and adds how it answers them.
//
// The sweeps need more registers than any other work, and FXC's time grows faster than a kernel does. So the other
// forces are in `steer`, and this takes only the fish that `scout` has marked.
//
// Uses avoid/feelers, avoid/glance, avoid/swerve, grid/slots, shared/frame, shared/handover, steer/homing,
// steer/way_ahead, water/swimmer.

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
@group(0) @binding(10) var heights_sampler: sampler;
@group(0) @binding(11) var levels: texture_2d<f32>;

fn owner_at(slot: u32) -> u32 {
    return contacts[slot].owner;
}

fn look_round(member: Member) {
    if !member.is_awake || (contacts[member.slot].owner & (GLANCES | NEAR_WALLS)) == 0u {
        return;
    }
    let swell = swell_over(member);
    var mates: Glance;
    var falling_in = vec3f();
    var rejoining = vec3f();
    if (contacts[member.slot].owner & GLANCES) != 0u {
        let attention = attention_of(member, alarm_of(sorted_motions[member.slot].tag));
        let fish = swimmer_of(member, swell);
        mates = glance(fish);
        falling_in = attention * fall_in(fish, mates);
        rejoining = attention * rejoin(fish, mates);
    }
    var feelers = open_feelers();
    if (contacts[member.slot].owner & NEAR_WALLS) != 0u {
        feelers = cast_feelers(member, swell, mates.offset);
    }

    var intent = intents[member.slot];
    var way_ahead = WayAhead(feelers.rise, feelers.ahead, feelers.space, vec3f(), 0u);
    var dodging = 0.0;
    if feelers.ahead < 1.0 || feelers.way_home > TO_HOME {
        let fish = swimmer_of(member, swell);
        let flees = (contacts[member.slot].owner & FRIGHTENED) != 0u;
        // One that is being chased is left free to escape along a shore.
        let is_chased = flees || startle_of(sorted_positions[member.slot].packed_velocity) > CHASED;
        let turns_back = feelers.way_home != 0u && !is_chased && schools[member.school].species.containment > 0.0;
        way_ahead.way_home = select(0u, feelers.way_home - TO_HOME, turns_back);
        if feelers.ahead < 1.0 {
            let best = way_of(fish, feelers.best, feelers);
            let homeward = way_into_home(fish, way_ahead.way_home);
            way_ahead.way =
                select(best, horizontal(homeward), turns_back && swings_past_the_bank(fish, feelers, homeward));
            let avoidance = avoid_walls(fish, feelers, best, way_ahead.way);
            dodging = dodging_of(member.school, avoidance);
            // What was sensed includes the flight.
            intent.acceleration =
                avoidance + select(intent.acceleration, along_walls(fish, intent.acceleration, way_ahead), flees);
        }
    }
    let room = room_around(member.school, neighbours_in(intent.report));
    intent.acceleration += (falling_in + select(vec3f(), rejoining, feelers.sees_mates)) * (room * (1.0 - dodging));
    intents[member.slot] = Intent(intent.acceleration, intent.report | select(0u, DODGED, dodging >= 1.0));
    contacts[member.slot] = with_way_ahead(contacts[member.slot], way_ahead);
}

// Register budget: 96
@compute @workgroup_size(WORKGROUP_SIZE)
fn avoid(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    look_round(large_member(group, lane));
}

// Register budget: 96
@compute @workgroup_size(WORKGROUP_SIZE)
fn avoid_small(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    look_round(small_member(group, lane));
}
