// Finds the stretch of the schools' order that has each school's partners. Most have none, and their fish then skip
// them.
//
// Uses grid/partner_walk, grid/partners, shared/frame.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read_write> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> grid: Grid;

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn find_partners(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let own = thread_index(group, lane);
    let end = frame.school_order.y;
    if own >= end || frame.epochs.x != frame.epochs.y {
        return;
    }
    let box = box_of(school_in_order(own));
    var partners = vec2u(end, 0u);
    var place = 0u;
    for (var looked_at = 0u; place < end; looked_at++) {
        place = next_candidate(box, place, end);
        // Past the bound, all the rest are left to its fish, which each meet far fewer.
        if looked_at == OVERLAPPING_SCHOOLS {
            partners = vec2u(min(partners.x, place), end);
            break;
        }
        if place < end && place != own && boxes_meet(box, box_of(school_in_order(place))) {
            partners = vec2u(min(partners.x, place), place + 1u);
        }
        place++;
    }
    schools[school_in_order(own)].partners = partners;
}
