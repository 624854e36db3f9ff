// Adds the forces that need no search, sets a fish's alarm, and works out how far it is carried.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> sorted_positions: array<Neighbour>;
@group(0) @binding(4) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(5) var<storage, read_write> positions: array<Position>;
@group(0) @binding(6) var<storage, read_write> motions: array<Intent>;
@group(0) @binding(7) var<storage, read> trees: array<vec4u>;
@group(0) @binding(8) var<storage, read_write> progress: array<f32>;
@group(0) @binding(9) var flows: texture_2d<f32>;
@group(0) @binding(10) var levels: texture_2d<f32>;
@group(0) @binding(11) var heights_sampler: sampler;

// Register budget: 80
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
    let fish = swimmer_of(member, swell_over(member));
    let room = room_around(member.school, neighbours_in(motions[member.slot].report));
    let has_path = schools[member.school].path_pieces > 0u;
    let current = current_at(fish);
    let stems = stemming(fish, current);
    var course: Wish;
    if has_path {
        course = course_for(fish, follow_path(fish, tag & ID_MASK, room), current, stems);
    } else if stems > 0.0 {
        course = course_for(fish, hold_station(fish), current, stems);
    }

    let stimuli = sense_threats(fish);
    let intent = motions[member.slot];
    let prospect = unpack_prospect(positions[member.slot].fixed);
    let is_hunted = (intent.report & HUNTED) != 0u;
    let is_frightened = is_hunted || is_a_fright(member.school, flee(fish, stimuli));
    let alarm = alarm_after_threats(fish, alarm_of(tag), is_frightened);
    let water = water_column(fish, fish.local.y + prospect.floor);
    let preferred = mix(preferred_speed(fish, prospect.space), length(course.velocity), course.resolve);
    let flight = select(vec3f(), intent.acceleration, is_hunted) + flee(fish, stimuli);
    // No fish darts at a wall.
    let startle = prospect.ahead * startle_of(sorted_positions[member.slot].packed_velocity);
    let homing = spin(fish) + containment(fish, homeward_of(fish, prospect.way_home), room, fright_in(alarm));
    let at_home = (1.0 - stems) * homing + depth(fish, water);

    let acceleration = intent.acceleration
        + along_walls(fish, flee(fish, stimuli) + feed(fish, stimuli), prospect)
        + part(fish, intent.report)
        + pace(fish, preferred)
        + burst_and_coast(fish, preferred) * ease_of(fish, course)
        + dart(fish, startle, flight)
        + wander(fish)
        + meander(fish)
        + keep_course(fish, course)
        + select(at_home, vec3f(), has_path)
        + avoid_floor_and_surface(fish, water);
    let report = with_alarm(intent.report, alarm_after_dodge(member.school, alarm, (intent.report & DODGED) != 0u));
    motions[member.slot] = Intent(acceleration, report | select(0u, FRIGHTENED, is_frightened));
    let carried = prospect.slide * longest_slide(member.school) + current * frame.dt;
    positions[member.slot].fixed = bitcast<vec3i>(carried);
}
