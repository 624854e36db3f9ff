// Puts the schools in companies, and finds the shortest leap that any of a company wishes for.
//
// Uses grid/partner_walk, grid/partners, schedule/company, shared/frame.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> grid: Grid;
@group(0) @binding(4) var<storage, read_write> companies: array<Company>;

// Hangs the later first under the earlier. If another thread has hung it elsewhere meanwhile, that one is joined too.
fn unite(a: u32, b: u32) {
    var firsts = vec2u(first_of(a), first_of(b));
    while firsts.x != firsts.y {
        let later = max(firsts.x, firsts.y);
        let earlier = min(firsts.x, firsts.y);
        let displaced = atomicMin(&companies[later].leader, earlier);
        firsts = vec2u(earlier, select(displaced, earlier, displaced >= later));
    }
}

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn join_companies(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let own = thread_index(group, lane);
    let end = frame.school_order.y;
    if own >= end || frame.epochs.x != frame.epochs.y {
        return;
    }
    let box = box_of(school_in_order(own));
    var place = own + 1u;
    for (var looked_at = 0u; place < end && looked_at < OVERLAPPING_SCHOOLS; looked_at++) {
        place = next_candidate(box, place, end);
        if place < end && boxes_meet(box, box_of(school_in_order(place))) {
            unite(own, place);
        }
        place++;
    }
    // In such a throng it may have missed some. All that do so step together, at the full rate.
    if place < end {
        atomicMin(&companies[own].leap, 1u);
        atomicMax(&companies[own].is_awake, 1u);
    }
}

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn pool_wishes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let own = thread_index(group, lane);
    if own < frame.school_order.y && frame.epochs.x == frame.epochs.y {
        let first = first_of(own);
        atomicMin(&companies[first].leap, atomicLoad(&companies[own].leap));
        atomicMax(&companies[first].is_awake, atomicLoad(&companies[own].is_awake));
    }
}
