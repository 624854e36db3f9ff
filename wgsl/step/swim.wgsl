// One fish's step: sense, sum the forces, integrate. It is one pass, so that no force is ever stored.

fn swimmer_at(slot: u32, motion: Motion, school: u32) -> Swimmer {
    let fixed = sorted_positions[slot].fixed;
    let character = character_of(schools[school].seed, motion.tag);
    let bearing = bearing_of(motion.velocity, character);
    return Swimmer(
        slot,
        school,
        character,
        fixed,
        place_of(fixed, schools[school].home_metres),
        to_metres(fixed - schools[school].home),
        motion.velocity,
        length(motion.velocity),
        direction_or(motion.velocity, horizontal(bearing)),
        bearing,
    );
}

struct Steering {
    force: vec3f,
    alarm: u32,
}

fn steer(
    fish: Swimmer,
    species: Species,
    last_alarm: u32,
    sensed: Sensed,
    strangers: Strangers,
    water: Water,
    nearby: vec2u,
) -> Steering {
    let lookout = lookout_of(fish, water, species);
    let ahead = sound(lookout, fish.bearing);
    let stimuli = sense_threats(fish, species, strangers);
    let alarm = alarm_after_threats(fish, species, last_alarm, stimuli);
    let room = room_around(species, sensed);
    let homeward = homing_of(fish, species, room, fright_in(alarm), lookout, nearby);
    let homing = beside_walls(homeward, fish, species, lookout, nearby);
    let avoidance = avoid_shore(fish, species, homing, lookout, ahead)
        + avoid_obstacles(fish, species, homing, water, nearby);
    let dodging = dodging_of(species, avoidance);
    let freedom = select(room * (1.0 - dodging), 0.0, last_alarm == 0u);

    let force = separation(fish, species, sensed, strangers)
        + alignment(fish, species, sensed)
        + cohesion(species, sensed)
        + rejoin(fish, species, freedom, water, nearby)
        + pace(fish, species)
        + wander(fish, species)
        + containment(fish, homing)
        + depth(fish, species, ahead)
        + avoid_floor_and_surface(fish, species, ahead)
        + avoidance
        + flee(species, stimuli)
        + feed(species, stimuli);
    return Steering(force, alarm_after_dodge(species, alarm, dodging));
}

fn count_clamp() {
    if atomicAdd(&grid.counters.clamps_low, 1u) == 0xffffffffu {
        atomicAdd(&grid.counters.clamps_high, 1u);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn swim(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = thread_index(id, groups);
    if index >= inputs.frame.awake_slots {
        return;
    }
    let slot = awake_slot(index);
    let school = positions[slot].school;
    if !is_awake(slot, school) {
        return;
    }
    let motion = sorted_motions[slot];
    let fish = swimmer_at(slot, motion, school);
    let water = water_at(fish.place, school);
    let clearance = CLEARANCE * schools[school].species.body_length;

    var next = motion;
    var travel = vec3i();
    var neighbours = 0.0;
    if state_of(motion.tag) >= HELD {
        // Held and removed fish stay as they are.
    } else if water.floor > -2.0 * clearance {
        // It lies on the ground until the water comes back. With no ground to lie on, it stays put.
        next.tag = with_state(motion.tag, STRANDED);
        travel.y = to_fixed(vec3f(select(water.floor + clearance - fish.local.y, 0.0, water.floor > 0.5 * DRY))).y;
    } else {
        let sensed = sense_school(fish);
        let strangers = sense_strangers(fish);
        let species = schools[school].species;
        let nearby = nearby_obstacles(fish, species);
        let steering = steer(fish, species, alarm_of(motion.tag), sensed, strangers, water, nearby);

        next.velocity = accelerate(fish, species, steering.force);
        next.tag = with_alarm(with_state(motion.tag, SWIMMING), steering.alarm);
        let drift = (next.velocity + schools[school].current) * inputs.frame.dt;
        let wanted = drift + sidestep(species, sensed.overlap + strangers.overlap);
        travel = backstop(fish, species, water, nearby, wanted);

        neighbours = sensed.count;
        if any(abs(vec3f(travel) - wanted * UNITS_PER_METRE) > vec3f(1.5)) {
            count_clamp();
        }
        if sensed.sampled || strangers.sampled {
            atomicAdd(&grid.counters.sampled, 1u);
        }
    }
    positions[slot].fixed = fish.fixed + travel;
    motions[slot] = next;
    grid.words[inputs.frame.notes_at + slot] = u32(neighbours + 0.5);
}
