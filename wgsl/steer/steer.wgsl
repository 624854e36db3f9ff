// Adds every force but the three rules to a fish's acceleration, and sets its alarm.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> grid: Grid;
@group(0) @binding(4) var<storage, read> sorted_positions: array<Neighbour>;
@group(0) @binding(5) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(6) var<storage, read> positions: array<Position>;
@group(0) @binding(7) var<storage, read_write> motions: array<Intent>;
@group(0) @binding(8) var<storage, read> trees: array<vec4u>;
@group(0) @binding(9) var heights: texture_2d<f32>;
@group(0) @binding(10) var heights_sampler: sampler;

// Register budget: 96
@compute @workgroup_size(WORKGROUP_SIZE)
fn steer(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let member = member_of(id, groups);
    if !member.is_awake {
        return;
    }
    let tag = sorted_motions[member.slot].tag;
    if state_of(tag) >= HELD {
        return;
    }
    var mates: Glance;
    var falling_in = vec3f();
    var rejoining = vec3f();
    let attention = attention_of(member, alarm_of(tag));
    if attention > 0.0 {
        let fish = swimmer_of(member);
        mates = glance(fish);
        falling_in = attention * fall_in(fish, mates);
        rejoining = attention * rejoin(fish, mates);
    }
    let outlook = look_around(member, mates.offset);

    let fish = swimmer_of(member);
    let species = &schools[member.school].species;
    let intent = motions[member.slot];
    let stimuli = sense_threats(fish);
    let is_hunted = (intent.report & HUNTED) != 0u;
    let is_frightened = is_hunted || is_a_fright(member.school, flee(fish, stimuli));
    let alarm = alarm_after_threats(fish, alarm_of(tag), is_frightened);
    let room = room_around(member.school, neighbours_in(intent.report));

    // One that is being chased is left free to escape along a shore.
    let turns_back = outlook.way_home != 0u && species.containment > 0.0 && !is_frightened;
    var homeward = direction2_or(-fish.local.xz, fish.bearing);
    if turns_back {
        homeward = normalize(way_into_home(fish, outlook.way_home - TO_HOME));
    }
    var way = fish.heading;
    var avoidance = vec3f();
    if outlook.ahead < 1.0 {
        let best = way_of(fish, outlook.best, outlook);
        way = select(best, horizontal(homeward), turns_back && swings_past_the_bank(fish, outlook, homeward));
        avoidance = avoid_walls(fish, outlook, best, way);
    }
    let dodging = dodging_of(member.school, avoidance);
    let water = water_column(fish, outlook.floor);
    let preferred = preferred_speed(fish, outlook.space);
    // What was sensed includes the flight from predators.
    let sensed_flight = select(vec3f(), intent.acceleration, is_hunted);
    let flight = sensed_flight + flee(fish, stimuli);
    // No fish darts at a wall.
    let startle = outlook.ahead * startle_of(sorted_positions[member.slot].packed_velocity);

    let acceleration = intent.acceleration - sensed_flight
        + along_walls(fish, flight + feed(fish, stimuli), outlook, way)
        + avoidance
        + part(fish, intent.report)
        + (falling_in + select(vec3f(), rejoining, outlook.sees_mates)) * (room * (1.0 - dodging))
        + pace(fish, preferred)
        + burst_and_coast(fish, preferred)
        + dart(fish, startle, flight)
        + wander(fish)
        + meander(fish)
        + spin(fish)
        + containment(fish, homeward, room, fright_in(alarm))
        + depth(fish, water)
        + avoid_floor_and_surface(fish, water);
    let report = with_alarm(intent.report, alarm_after_dodge(member.school, alarm, dodging));
    motions[member.slot] = Intent(acceleration, report | select(0u, FRIGHTENED, is_frightened));
}
