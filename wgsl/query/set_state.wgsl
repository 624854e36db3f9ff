// Removes, holds or frees the fish with the query's id.
//
// Uses query/bindings, query/task, shared/stretches.

// In metres. A shorter move is mostly rounding.
const LEAST_PULL = 1e-4;
// In metres a second: within what a snapshot takes, along any axis.
const FASTEST_RELEASE = 9999.0;
// Short of upright, so that a fish keeps its bearing.
const STEEPEST_HANG = 0.995;

// A fish that is `lifted` so many body lengths out of the water hangs from its mouth, with its tail still in it.
fn dangling(facing: vec3f, lifted: f32, tag: u32) -> vec3f {
    let bearing = bearing_of(facing, tag);
    let heading = direction_or(facing, horizontal(bearing));
    let rise = min(lifted, STEEPEST_HANG);
    let hanging = horizontal(bearing) * sqrt(saturate(1.0 - rise * rise)) + vec3f(0.0, rise, 0.0);
    return select(heading, hanging, rise > max(heading.y, 0.0));
}

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn set_state(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = slot_of_thread(thread_index(group, lane));
    if !holds_fish(slot) || (motions[slot].tag & ID_MASK) != task.id {
        return;
    }
    let tag = motions[slot].tag;
    report(slot);
    let is_let_go = state_of(tag) == HELD && task.new_state == SWIMMING;
    motions[slot].tag = with_state(select(tag, with_alarm(tag, MAX_ALARM), is_let_go), task.new_state);
    if task.new_state == HELD {
        let fixed = task_point();
        // It faces the pull. Its velocity is only kept as the way that it faces, and the speed that it leaves with.
        let pull = to_metres(fixed - positions[slot].fixed);
        let velocity = motions[slot].velocity;
        let facing = select(velocity, pull, length(pull) > LEAST_PULL);
        let speed = max(length(velocity), schools[school_of(positions[slot].owner)].species.cruise_speed);
        motions[slot].velocity = dangling(facing, task.radius, tag) * min(speed, FASTEST_RELEASE);
        positions[slot].fixed = fixed;
        sorted_positions[slot].fixed = fixed;
    }
}
