// Counts the fish in each cell, and notes each fish's rank there.
//
// Ranks come from atomics, so the order within a cell differs from run to run. Nothing later depends on it: sums over
// neighbours are integers, and samples are chosen by id. A stable radix sort would cost three more rounds of passes.

@compute @workgroup_size(WORKGROUP_SIZE)
fn bin(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = thread_index(id, groups);
    if index >= inputs.frame.awake_slots {
        return;
    }
    let slot = awake_slot(index);
    let position = positions[slot];
    if !is_awake(slot, position.school) {
        return;
    }
    let tag = motions[slot].tag;
    let cell = home_cell(point_in_grid(position.fixed, position.school), position.school, tag);
    atomicStore(&grid.words[inputs.frame.notes_at + slot], atomicAdd(&grid.words[cell], 1u));

    if schools[position.school].partner_count > 0u && state_of(tag) != REMOVED {
        let point = bounds_point(position.fixed, position.school);
        for (var axis = 0u; axis < 3u; axis++) {
            let bound = inputs.frame.bounds_at + 6u * position.school + axis;
            raise(bound, point[axis]);
            raise(bound + 3u, ~point[axis]);
        }
    }
}

// Few fish widen their school's bounds, so looking first spares most of the atomics.
fn raise(word: u32, value: u32) {
    if atomicLoad(&grid.words[word]) < value {
        atomicMax(&grid.words[word], value);
    }
}
