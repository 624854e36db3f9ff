// Which slot a thread works on, and where its fish lies in the grid.
//
// Most kernels have two entry points round one function. For a large school a workgroup holds no other, so compilers
// load its numbers once for a wave, into scalar registers. Small schools share workgroups, or most lanes would idle.
// Which of the two a fish gets depends only on its school's count, so a difference in their rounding changes no replay.
//
// A kernel that uses this declares `owner_at`, since the owners are bound as positions or as contacts.
//
// Uses grid/blocks, shared/grid.

struct Member {
    slot: u32,
    school: u32,
    is_awake: bool,
}

// While an upload is missing, no kernel touches a fish.
fn is_in_step() -> bool {
    return frame.epochs.x == frame.epochs.y;
}

fn is_stepped(slot: u32, school: u32) -> bool {
    return slot - schools[school].first < schools[school].count && schools[school].leap > 0u;
}

// `lists` has a school and a first slot for each workgroup.
fn large_member(group: vec3u, lane: u32) -> Member {
    let index = group_index(group);
    let at = frame.large_groups.x + 2u * index;
    let school = lists[at];
    let slot = lists[at + 1u] + lane;
    let is_listed = index < frame.large_groups.y && is_in_step();
    return Member(slot, school, is_listed && is_stepped(slot, school));
}

// A free slot keeps the index of its last school, whose range no longer holds it.
fn member_among(blocks: vec2u, group: vec3u, lane: u32) -> Member {
    let index = thread_index(group, lane);
    if index >= blocks.y || !is_in_step() {
        return Member();
    }
    let slot = slot_among(blocks, index);
    let school = school_of(owner_at(slot));
    return Member(slot, school, is_stepped(slot, school));
}

fn small_member(group: vec3u, lane: u32) -> Member {
    var member = member_among(frame.small_blocks, group, lane);
    member.is_awake &= schools[member.school].count <= SINGLE_CELL_FISH;
    return member;
}

// For kernels that few fish need, which are not worth compiling twice.
fn any_member(group: vec3u, lane: u32) -> Member {
    return member_among(frame.awake_blocks, group, lane);
}

// The same, if an earlier kernel has given the fish one of these marks. Only an awake fish can have one.
fn marked_member(group: vec3u, lane: u32, marks: u32) -> Member {
    let index = thread_index(group, lane);
    if index >= frame.awake_blocks.y || !is_in_step() {
        return Member();
    }
    let slot = slot_among(frame.awake_blocks, index);
    let owner = owner_at(slot);
    return Member(slot, school_of(owner), (owner & marks) != 0u);
}

fn from_home(fixed: vec3i, school: u32) -> vec3i {
    return difference(fixed, schools[school].home);
}

fn point_in_grid(fixed: vec3i, school: u32) -> vec3i {
    return grid_point(from_home(fixed, school), schools[school].grid_scale);
}

// The index in the grid of the cell that a fish is counted in.
fn home_cell(point: vec3i, school: u32, tag: u32) -> u32 {
    let cells = cell_count(schools[school].count);
    return 2u * schools[school].first + select(cell_of(point, cells), cells, state_of(tag) == REMOVED);
}

// Crowded cells start more than CROWDED_CELL slots apart, so each has a pair of counters to itself.
fn sample_counters(first_slot: u32) -> u32 {
    return frame.regions.crowd_counters + 2u * (first_slot / CROWDED_CELL);
}

// Whether a fish is in this step's sample of a crowd. Every fish has the same chance, drawn anew from its id alone.
fn is_sampled(school: u32, tag: u32, mean_sample: u32, population: u32) -> bool {
    let age = frame.step - schools[school].birth;
    return hash(fish_seed(schools[school].seed, tag) + age) < 0xffffffffu / population * mean_sample;
}
