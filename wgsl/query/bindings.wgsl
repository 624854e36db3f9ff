// What the kernels that list fish, or act on them, have in common.
//
// Uses query/task, shared/data.

const FOUND_WORDS = 12u;
const UNCHANGED = 4u;

@group(0) @binding(0) var<uniform> task: Query;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read_write> positions: array<Position>;
@group(0) @binding(3) var<storage, read_write> motions: array<Motion>;
@group(0) @binding(4) var<storage, read_write> sorted_positions: array<Neighbour>;
@group(0) @binding(5) var<storage, read_write> answer: Answer;
@group(0) @binding(6) var<storage, read_write> memories: array<u32>;
@group(0) @binding(7) var<storage, read> data: array<u32>;
@group(0) @binding(8) var<storage, read> bvh: array<vec4u>;

fn task_point() -> vec3i {
    return (task.metres << vec3u(16u)) + to_fixed(task.fraction);
}

fn offset_of(slot: u32, origin: Place) -> vec3f {
    let home_metres = schools[school_of(positions[slot].owner)].home_metres;
    return offset_between(place_of(positions[slot].fixed, home_metres), origin);
}

fn report(slot: u32) {
    let entry = atomicAdd(&answer.head.written, 1u);
    if entry >= task.capacity {
        return;
    }
    let position = positions[slot];
    let motion = motions[slot];
    // Naga 29 and 30 cannot write Metal that casts a struct's vector of three.
    let fixed = bitcast<vec4u>(vec4i(position.fixed, 0));
    let velocity = bitcast<vec4u>(vec4f(motion.velocity, 0.0));
    let school = school_of(position.owner);
    let home = bitcast<vec2u>(schools[school].home_metres);
    var words = array(
        fixed.x, fixed.y, fixed.z, position.owner,
        velocity.x, velocity.y, velocity.z, motion.tag,
        home.x, home.y, schools[school].serial, data_of(school, motion.tag & ID_MASK),
    );
    for (var word = 0u; word < FOUND_WORDS; word++) {
        atomicStore(&answer.words[entry * FOUND_WORDS + word], words[word]);
    }
    if task.new_state != UNCHANGED {
        motions[slot].tag = with_state(motion.tag, task.new_state);
    }
}
