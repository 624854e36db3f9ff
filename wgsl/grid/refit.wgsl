// Fills the boxes of the BVH over the schools, from the bounds that `bin` found.
//
// Uses grid/partners, grid/raise, shared/frame.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read_write> grid: AtomicGrid;

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn refit(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let place = thread_index(group, lane);
    if place >= frame.school_order.y {
        return;
    }
    let school = school_in_order(place);
    let at = bounds_word(school);
    let bounds = vec4u(word_at(at), word_at(at + 2u), word_at(at + 3u), word_at(at + 5u));
    let box = widened(bounds, school_reach(school));
    // Whoever has raised a word goes on to raise those above it.
    var has_raised = true;
    for (var level = 1u; level <= firstLeadingBit(frame.school_order.y) / 2u && has_raised; level++) {
        let word = box_word(place, level);
        has_raised = raise(word, box.x) | raise(word + 1u, box.y) | raise(word + 2u, box.z) | raise(word + 3u, box.w);
    }
}
