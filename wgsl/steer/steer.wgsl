// Adds every force but the three rules to a fish's acceleration, and sets its alarm.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> grid: Grid;
@group(0) @binding(4) var<storage, read> sorted_positions: array<Neighbour>;
@group(0) @binding(5) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(6) var<storage, read> positions: array<Position>;
@group(0) @binding(7) var<storage, read_write> motions: array<Intent>;
@group(0) @binding(8) var<uniform> capsules: array<Capsule, MAX_CAPSULES>;
@group(0) @binding(9) var heights: texture_2d<f32>;
@group(0) @binding(10) var heights_sampler: sampler;

// Register budget: 160
@compute @workgroup_size(WORKGROUP_SIZE)
fn steer(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let member = member_of(id, groups);
    if !member.is_awake {
        return;
    }
    let motion = sorted_motions[member.slot];
    let fish = swimmer_of(member, motion);
    let species = schools[member.school].species;
    let water = water_at(fish.place, member.school);
    if state_of(motion.tag) >= HELD || is_stranded(water, species) {
        return;
    }
    let intent = motions[member.slot];
    let nearby = nearby_obstacles(fish, species);
    let lookout = lookout_of(fish, water, species);
    let ahead = sound(lookout, fish.bearing);
    let stimuli = sense_threats(fish, species);
    let frightened = (intent.report & HUNTED) != 0u || is_a_fright(species, flee(species, stimuli));
    let alarm = alarm_after_threats(fish, alarm_of(motion.tag), frightened);
    let room = room_around(species, neighbours_in(intent.report));
    let homeward = homing_of(fish, species, room, fright_in(alarm), lookout, nearby);
    let homing = beside_walls(homeward, fish, species, lookout, nearby);
    let avoidance = avoid_shore(fish, species, homing, lookout, ahead)
        + avoid_obstacles(fish, species, homing, water, nearby);
    let dodging = dodging_of(species, avoidance);
    let freedom = select(room * (1.0 - dodging), 0.0, alarm_of(motion.tag) == 0u);

    let acceleration = intent.acceleration
        + part(fish, species, intent.report)
        + rejoin(fish, species, freedom, water, nearby)
        + pace(fish, species)
        + wander(fish, species)
        + containment(fish, homing)
        + depth(fish, species, ahead)
        + avoid_floor_and_surface(fish, species, ahead)
        + avoidance
        + flee(species, stimuli)
        + feed(species, stimuli);
    motions[member.slot] = Intent(acceleration, with_alarm(intent.report, alarm_after_dodge(species, alarm, dodging)));
}
