// Copies each fish to its place in cell order, within its school's slots.
//
// The steering pass reads the copy and writes back over the original. So no buffers swap, and between steps the copy
// is the previous state, slot for slot, ready for interpolation.

@group(0) @binding(7) var<storage, read_write> coarse_points: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn sort(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = thread_index(id, groups);
    if index >= inputs.frame.awake_slots {
        return;
    }
    let slot = awake_slot(index);
    let position = positions[slot];
    let school = position.school;
    if !is_awake(slot, school) {
        return;
    }
    let motion = motions[slot];
    let point = point_in_grid(position.fixed, school);
    let cell = home_cell(point, school, motion.tag);
    let start = atomicLoad(&grid.words[cell]);
    let first = schools[school].first + start - atomicLoad(&grid.words[2u * schools[school].first]);

    var rank = atomicLoad(&grid.words[inputs.frame.notes_at + slot]);
    if state_of(motion.tag) != REMOVED {
        let population = atomicLoad(&grid.words[cell + 1u]) - start;
        if population > CROWDED_CELL {
            rank = rank_in_crowd(first, population, school, motion.tag);
        }
    }

    let velocity = select(vec3f(), motion.velocity, state_of(motion.tag) == SWIMMING);
    let packed = pack_velocity(velocity / schools[school].species.max_speed);
    sorted_positions[first + rank] = Neighbour(position.fixed, packed);
    sorted_motions[first + rank] = motion;
    coarse_points[first + rank] = coarse_point(point) | COARSE_GUARDS;
}

// Puts a crowded cell's sample at its front. Every fish has the same chance, drawn anew each step from its id alone.
fn rank_in_crowd(first: u32, population: u32, school: u32, tag: u32) -> u32 {
    let age = inputs.frame.step - schools[school].birth;
    let chosen = hash(character_of(schools[school].seed, tag) + age) < 0xffffffffu / population * MEAN_SAMPLE;
    let rank = atomicAdd(&grid.words[sample_counters(first) + select(1u, 0u, chosen)], 1u);
    return select(population - 1u - rank, rank, chosen);
}
