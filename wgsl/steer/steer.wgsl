// Adds the forces that need no search, sets a fish's alarm, and moves it.
//
// Uses grid/slots, move/decision, move/integrate, shared/frame, shared/handover, steer/alarm, steer/course,
// steer/curve, steer/depth, steer/errands, steer/forces, steer/lures, steer/pace, steer/way_ahead, water/flows,
// water/swimmer, water/terrain.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> sorted_positions: array<Neighbour>;
@group(0) @binding(4) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(5) var<storage, read_write> contacts: array<Contact>;
@group(0) @binding(6) var<storage, read_write> intents: array<Intent>;
@group(0) @binding(7) var<storage, read> bvh: array<vec4u>;
@group(0) @binding(8) var<storage, read_write> memories: array<u32>;
@group(0) @binding(9) var flows: texture_2d<f32>;
@group(0) @binding(10) var levels: texture_2d<f32>;
@group(0) @binding(11) var heights_sampler: sampler;
@group(0) @binding(12) var heights: texture_2d<f32>;

fn owner_at(slot: u32) -> u32 {
    return contacts[slot].owner;
}

fn swim(member: Member) {
    if !member.is_awake {
        return;
    }
    let motion = sorted_motions[member.slot];
    if state_of(motion.tag) >= HELD || (contacts[member.slot].owner & SWALLOWED) != 0u {
        let state = select(REMOVED, HELD, state_of(motion.tag) == HELD);
        intents[member.slot] = motion_in_place_of_intent(Motion(motion.velocity, with_state(motion.tag, state)));
        contacts[member.slot] = position_in_place_of_contact(sorted_positions[member.slot].fixed, member.school);
        return;
    }
    let fish = swimmer_of(member, swell_over(member));
    let room = room_around(member.school, neighbours_in(intents[member.slot].report));
    let current = current_at(fish);
    var course = Course(vec3f(), 0.0, 0.0, 1.0, 0.0);
    if has_path(member.school) || any(current != vec3f()) {
        course = course_of(fish, motion.tag & ID_MASK, current, room);
    }

    let intent = intents[member.slot];
    let way_ahead = way_ahead_in(contacts[member.slot]);
    let is_frightened = (contacts[member.slot].owner & FRIGHTENED) != 0u;
    let alarm = alarm_after_threats(fish, alarm_of(motion.tag), is_frightened);
    let ground = floor_of(site_at(fish));
    let water = water_column(fish, ground + way_ahead.rise);
    let preferred = mix(preferred_speed(fish, way_ahead.space), course.speed, course.resolve);
    // A fish that faces a wall, or what it flees, turns first and darts after.
    let may_dart = select(way_ahead.ahead, 0.0, (intent.report & FACES_DANGER) != 0u);
    let startle = may_dart * startle_of(sorted_positions[member.slot].packed_velocity);
    let homing = spin(fish) + containment(fish, way_ahead.way_home, room, fright_in(alarm));
    let at_home = (1.0 - course.stems) * homing + depth(fish, water);

    var acceleration = intent.acceleration
        + part(fish, intent.report)
        + pace(fish, preferred)
        + burst_and_coast(fish, preferred) * course.ease
        + dart(fish, startle)
        + wander(fish)
        + meander(fish)
        + course.acceleration
        + select(at_home, vec3f(), has_path(member.school))
        + avoid_floor_and_surface(fish, water);
    var may_rest = false;
    if frame.drives_at != 0u {
        var lures: Lures;
        if (intent.report & NEAR_LURES) != 0u {
            lures = sense_lures(fish);
            acceleration += along_walls(fish, feed(fish, lures), way_ahead);
        }
        let errand = errand_of(member, fish, lures, vec2f(ground, 0.0));
        if errand.share > 0.0 {
            let on_errand = run_errand(fish, errand, way_ahead, intents[member.slot].acceleration, current);
            acceleration = mix(acceleration, on_errand, errand.share);
            may_rest = errand.share > 0.5;
        }
    }
    let next_alarm = alarm_after_dodge(member.school, alarm, (intent.report & DODGED) != 0u);
    let decision = Decision(acceleration, neighbours_in(intent.report), next_alarm, may_rest);
    if frame.has_force == 0u {
        integrate(member.slot, fish, decision, current);
    } else {
        intents[member.slot] = decision_in_place_of_intent(decision);
    }
}

// Register budget: 80
@compute @workgroup_size(WORKGROUP_SIZE)
fn steer(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    swim(large_member(group, lane));
}

// Register budget: 80
@compute @workgroup_size(WORKGROUP_SIZE)
fn steer_small(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    swim(small_member(group, lane));
}
