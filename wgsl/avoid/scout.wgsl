// Marks the fish that `avoid` must take: those whose turn it is to glance, and those that may have a wall within sight.
//
// A fish with no mark gets the very bits that its sweeps would have given it. So how the tiles and the boxes happen to
// fall, which a save and a load may change, moves no fish.
//
// Uses avoid/reach, collision/open, grid/slots, shared/frame, shared/grid, shared/handover, shared/leap, steer/homing,
// steer/way_ahead, water/swimmer.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> sorted_positions: array<Neighbour>;
@group(0) @binding(4) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(5) var<storage, read_write> contacts: array<Contact>;
@group(0) @binding(6) var<storage, read> intents: array<Intent>;
@group(0) @binding(7) var<storage, read_write> grid: AtomicGrid;
@group(0) @binding(8) var<storage, read> bvh: array<vec4u>;
@group(0) @binding(9) var floor_tiles: texture_2d<f32>;
@group(0) @binding(10) var surface_tiles: texture_2d<f32>;
@group(0) @binding(11) var levels: texture_2d<f32>;
@group(0) @binding(12) var heights_sampler: sampler;

fn owner_at(slot: u32) -> u32 {
    return contacts[slot].owner;
}

// Rows that start in one stretch of so many cells take their turns together, so that whole waves skip the glance.
const CELLS_A_TURN = 256u;
// The tests reach this many times as far as the sweeps that they stand for, which covers any rounding.
const SPARE_REACH = 1.02;

fn glances_now(fish: Swimmer, alarm: u32) -> bool {
    let school = &schools[fish.school];
    let row = point_in_grid(fish.fixed, fish.school).yz >> vec2u(ROW_SHIFT);
    let turn = row_start(row, cell_count(school.count)) / CELLS_A_TURN + leap_number(fish.school);
    return (alarm > 0u || school.species.gathering > 0.0) && (turn & (steps_a_glance(fish.school, alarm) - 1u)) == 0u;
}

fn may_see_a_wall(fish: Swimmer, glances: bool) -> bool {
    let species = &schools[fish.school].species;
    var line = feeler_length(fish);
    if is_near_home(fish) {
        line = max(line, distance_into_home(fish));
    }
    let to_mates = select(0.0, GLANCE_FADE_OUT.y * species.perception_radius, glances);
    let reach = SPARE_REACH * max(line + (FEELER_RADIUS + FEELER_SPREAD) * species.body_length, to_mates);
    let lowest = min(heeded_floor(fish).x, shore_height(fish.school)) - SKIN * species.body_length;
    return highest_floor_near(fish, reach) > lowest
        || may_meet_a_solid(fish, reach, SPARE_REACH * max(seconds_for(fish, line), frame.dt));
}

// Keeps what the census tells of the search, since `steer` has no binding left for that.
fn tally(slot: u32, report: u32) {
    atomicStore(&grid.words[frame.regions.neighbour_counts + slot], neighbours_in(report));
    if (report & SAMPLED) != 0u {
        atomicAdd(&grid.counters.sampled, 1u);
    }
}

fn mark(member: Member) {
    if !member.is_awake {
        return;
    }
    let tag = sorted_motions[member.slot].tag;
    if state_of(tag) >= HELD {
        tally(member.slot, 0u);
        return;
    }
    tally(member.slot, intents[member.slot].report);
    let fish = swimmer_of(member, swell_over(member));
    let has_room = room_around(member.school, neighbours_in(intents[member.slot].report)) > 0.0;
    let glances = has_room && glances_now(fish, alarm_of(tag));
    let marks = select(0u, GLANCES, glances) | select(0u, NEAR_WALLS, may_see_a_wall(fish, glances));
    if marks != 0u {
        contacts[member.slot].owner |= marks;
    }
}

// Register budget: 32
@compute @workgroup_size(WORKGROUP_SIZE)
fn scout(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    mark(large_member(group, lane));
}

// Register budget: 48
@compute @workgroup_size(WORKGROUP_SIZE)
fn scout_small(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    mark(small_member(group, lane));
}
