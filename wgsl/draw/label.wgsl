// Gives each instance its fish's data. `fill` has no binding left for it, and most worlds have none.
//
// Uses shared/data, shared/instance.

@group(0) @binding(0) var<storage, read> schools: array<School>;
@group(0) @binding(1) var<storage, read> data: array<u32>;
@group(0) @binding(2) var<storage, read_write> instances: array<FishInstance>;

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn label(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = thread_index(group, lane);
    if index < arrayLength(&instances) {
        instances[index].data = data_of(instances[index].school, instances[index].id);
    }
}
