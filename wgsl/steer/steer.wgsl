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
        mates = glance(fish, schools[member.school].species);
        falling_in = attention * fall_in(fish, schools[member.school].species, mates);
        rejoining = attention * rejoin(fish, schools[member.school].species, mates);
    }
    let outlook = look_around(member, mates.offset);

    let fish = swimmer_of(member);
    let species = schools[member.school].species;
    let intent = motions[member.slot];
    let stimuli = sense_threats(fish);
    let is_hunted = (intent.report & HUNTED) != 0u;
    let is_frightened = is_hunted || is_a_fright(species, flee(species, stimuli));
    let alarm = alarm_after_threats(fish, alarm_of(tag), is_frightened);
    let room = room_around(species, neighbours_in(intent.report));

    var homeward = direction2_or(-fish.local.xz, fish.bearing);
    var way = way_of(fish, outlook.best, outlook);
    // One that is being chased is left free to escape along a shore.
    if outlook.way_home != 0u && species.containment > 0.0 && !is_frightened {
        homeward = normalize(way_into_home(fish, outlook.way_home - TO_HOME));
        // In a channel the nearest open way is always onward, so a fish that turns back must swing past the bank.
        let has_room = outlook.ahead * look_ahead(fish) > TURNING_ROOM * species.body_length;
        way = select(way, horizontal(homeward), has_room && dot(fish.bearing, homeward) < TURNED_BACK);
    }
    let avoidance = avoid_walls(fish, species, outlook, way);
    let dodging = dodging_of(species, avoidance);
    let water = water_column(fish, outlook.floor);
    let preferred = preferred_speed(fish, species, outlook.space);
    // What was sensed includes the flight from predators.
    let sensed_flight = select(vec3f(), intent.acceleration, is_hunted);
    let flight = sensed_flight + flee(species, stimuli);
    // No fish darts at a wall.
    let startle = outlook.ahead * startle_of(sorted_positions[member.slot].packed_velocity);

    let acceleration = intent.acceleration - sensed_flight
        + along_walls(flight + feed(species, stimuli), species, outlook, way)
        + avoidance
        + part(fish, species, intent.report)
        + (falling_in + select(vec3f(), rejoining, outlook.sees_mates)) * (room * (1.0 - dodging))
        + pace(fish, species, preferred)
        + burst_and_coast(fish, species, preferred)
        + dart(fish, species, startle, flight)
        + wander(fish, species)
        + meander(fish, species)
        + spin(fish, species)
        + containment(fish, species, homeward, room, fright_in(alarm))
        + depth(fish, species, water)
        + avoid_floor_and_surface(fish, species, water);
    let report = with_alarm(intent.report, alarm_after_dodge(species, alarm, dodging));
    motions[member.slot] = Intent(acceleration, report | select(0u, FRIGHTENED, is_frightened));
}
