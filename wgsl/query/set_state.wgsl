// Removes, holds or frees the fish with the query's id.

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn set_state(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = thread_index(id, groups);
    let slot = query.first + index;
    if !holds_fish(index) || (motions[slot].tag & ID_MASK) != query.id {
        return;
    }
    report(slot);
    motions[slot].tag = with_state(motions[slot].tag, query.new_state);
    if query.new_state == HELD {
        let fixed = (query.metres << vec3u(16u)) + to_fixed(query.fraction);
        positions[slot].fixed = fixed;
        sorted_positions[slot].fixed = fixed;
    }
}
