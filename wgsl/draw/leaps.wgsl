// Tells `fill` how far each school is through its leap, since that has no binding left for the strides.
//
// Uses draw/view, schedule/stride.

@group(0) @binding(0) var<uniform> task: View;
@group(0) @binding(1) var<storage, read> strides: array<Stride>;
@group(0) @binding(2) var<storage, read_write> schools: array<School>;

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn show_leaps(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let school = thread_index(group, lane);
    if school < arrayLength(&strides) && strides[school].serial == schools[school].serial + 1u {
        // Drawing is within the last step.
        let left = steps_ahead(strides[school], task.step - 1u);
        schools[school].drawn_leap = select(0u, strides[school].leap | ((left - 1u) << AHEAD_SHIFT), left > 0u);
    }
}
