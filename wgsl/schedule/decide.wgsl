// Says which schools leap in this step and how far, and notes where their fish then are.
//
// Uses grid/partners, schedule/company, schedule/stride, shared/frame, shared/timing.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read_write> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read_write> grid: Grid;
@group(0) @binding(4) var<storage, read_write> strides: array<Stride>;
@group(0) @binding(5) var<storage, read_write> companies: array<Company>;

// A company leaps in the turns of its first school. One that is between two turns takes a shorter leap to the next.
// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn decide(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let place = thread_index(group, lane);
    if place >= frame.school_order.y || frame.epochs.x != frame.epochs.y {
        return;
    }
    let school = school_in_order(place);
    let first = first_of(place);
    let whole = atomicLoad(&companies[first].leap);
    let since_turn = (frame.step - timing_of(school_in_order(first)).turn) & (whole - 1u);
    let last = strides[school].leap;
    let ahead = steps_ahead(strides[school], frame.step);

    var leap = 0u;
    if atomicLoad(&companies[first].is_awake) != 0u && (ahead == 0u || since_turn == 0u) {
        leap = select(whole - since_turn, 1u, last == 0u);
    }
    schools[school].leap = leap;
    strides[school].undone = select(0.0, f32(ahead) / f32(max(last, 1u)), leap > 0u);
    if leap > 0u || ahead == 0u {
        strides[school].leap = leap;
        strides[school].reached = frame.step + leap;
    }
    // It may have been carried into a solid. One that has never had a stride has not slept.
    if leap > 0u && last == 0u && strides[school].high.x != 0u {
        schools[school].roused_at = frame.step;
    }
    for (var word = 0u; word < 6u; word++) {
        grid.words[bounds_word(school) + word] = 0u;
    }
}

// After `bin`, which bounds only the schools that leap.
// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn remember_bounds(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let place = thread_index(group, lane);
    if place >= frame.school_order.y || frame.epochs.x != frame.epochs.y {
        return;
    }
    let school = school_in_order(place);
    let at = bounds_word(school);
    if schools[school].leap > 0u {
        strides[school].high = vec3u(grid.words[at], grid.words[at + 1u], grid.words[at + 2u]);
        strides[school].not_low = vec3u(grid.words[at + 3u], grid.words[at + 4u], grid.words[at + 5u]);
    }
}
