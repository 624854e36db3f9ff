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
        let lookout = lookout_of(fish, water, species);
        let ahead = sound(lookout, fish.bearing);
        let nearby = nearby_obstacles(fish, species);
        let stimuli = sense_threats(fish, species, strangers);
        let avoidance = avoid_shore(fish, species, lookout, ahead) + avoid_obstacles(fish, species, nearby);
        let dodging = dodging_of(species, avoidance);
        let alarm = next_alarm(fish, species, alarm_of(motion.tag), stimuli, dodging);

        let force = separation(fish, species, sensed, strangers)
            + alignment(fish, species, sensed)
            + cohesion(species, sensed)
            + rejoin(fish, species, sensed, alarm_of(motion.tag), dodging, lookout)
            + pace(fish, species)
            + wander(fish, species)
            + containment(fish, species, sensed, alarm, lookout)
            + depth(fish, species, ahead)
            + avoid_floor_and_surface(fish, species, ahead)
            + avoidance
            + flee(species, stimuli)
            + feed(species, stimuli);

        next = Motion(accelerate(fish, species, force), with_alarm(with_state(motion.tag, SWIMMING), alarm));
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
