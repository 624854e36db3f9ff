// Which slot a thread works on, and where its fish lies in the grid.

struct Member {
    slot: u32,
    school: u32,
    is_awake: bool,
}

// A free slot keeps the index of its last school, whose range no longer holds it.
fn member_of(id: vec3u, groups: vec3u) -> Member {
    let index = thread_index(id, groups);
    if index >= frame.awake_slots || frame.epochs.x != frame.epochs.y {
        return Member();
    }
    let slot = awake_slot(index);
    let school = school_of(positions[slot].owner);
    return Member(slot, school, slot - schools[school].first < schools[school].awake_count);
}

fn point_in_grid(fixed: vec3i, school: u32) -> vec3i {
    return grid_point(fixed - schools[school].home, schools[school].grid_scale);
}

// The index in the grid of the cell that a fish is counted in.
fn home_cell(point: vec3i, school: u32, tag: u32) -> u32 {
    let cells = cell_count(schools[school].awake_count);
    return 2u * schools[school].first + select(cell_of(point, cells), cells, state_of(tag) == REMOVED);
}

// Crowded cells start more than CROWDED_CELL slots apart, so each has a pair of counters to itself.
fn sample_counters(first_slot: u32) -> u32 {
    return frame.samples_at + 2u * (first_slot / CROWDED_CELL);
}

// Whether a fish is in this step's sample of a crowd. Every fish has the same chance, drawn anew from its id alone.
fn is_sampled(school: u32, tag: u32, mean_sample: u32, population: u32) -> bool {
    let age = frame.step - schools[school].birth;
    return hash(fish_seed(schools[school].seed, tag) + age) < 0xffffffffu / population * mean_sample;
}

const BOUNDS_BIAS = 65536.0;

// Whole metres from the home, biased to be positive. A school's bounds are the largest of these and of their
// complements, so that cleared bounds hold nothing.
fn bounds_point(fixed: vec3i, school: u32) -> vec3u {
    return bitcast<vec3u>(((fixed - schools[school].home) >> vec3u(16u)) + i32(BOUNDS_BIAS));
}
