// A predator stalks the smaller fish that it senses, and now and then rushes them.
//
// It senses much farther than its prey's grid can search. So it looks at a few cells, drawn anew each step from where
// that school and its own reach overlap. Its inertia smooths what it finds.
//
// Uses grid/partners, grid/search, grid/slots, sense/strangers, shared/grid, shared/sums.

// The cells that it looks at in each school, and in all.
const HUNT_CELLS = 16u;
const HUNT_BUDGET = 128u;
// It rushes for this share of each cycle of this many drifts, so that a school has time to re-form. Prey must be within
// this share of its reach.
const RUSH_SHARE = 0.3;
const RUSH_DRIFTS = 2u;
const RUSH_RANGE = 0.7;
// It turns after prey with this share of its strength while it stalks.
const STALKING = 0.3;

struct Quarry {
    toward: vec3f, // Σ direction × nearness
    nearest: f32,  // in reaches, and at most one
}

fn is_hunter(school: u32) -> bool {
    return schools[school].fear_radius > 0.0 && schools[school].species.hunt > 0.0 && has_partners(school);
}

fn add_cell(quarry: ptr<function, Quarry>, fish: Observer, run: Run) {
    var toward = vec3i();
    for (var slot = run.slot; slot < run.slot + run.count; slot++) {
        let offset = to_metres(difference(sorted_positions[slot].fixed, fish.fixed)) / school_reach(fish.school);
        let nearness = saturate(1.0 - length(offset));
        toward += summand(direction_or(offset, vec3f()) * nearness * nearness);
        (*quarry).nearest = min((*quarry).nearest, length(offset));
    }
    (*quarry).toward += run.weight * total_of(toward, i32(run.count));
}

fn quarry_of(fish: Observer) -> Quarry {
    var quarry = Quarry(vec3f(), 1.0);
    let reach = school_reach(fish.school);
    let end = schools[fish.school].partners.y;
    var drawn = 0u;
    var place = schools[fish.school].partners.x;
    var looked_at = 0u;
    while place < end && drawn < HUNT_BUDGET && looked_at < OVERLAPPING_SCHOOLS {
        place = next_partner(fish, reach, place) + 1u;
        looked_at++;
        let prey = school_in_order(place - 1u);
        let is_smaller = schools[prey].species.body_length < schools[fish.school].species.body_length;
        if place > end || !is_smaller || !frightens(fish.school, prey) || distance_from_school(fish, prey) >= reach {
            continue;
        }
        // From the prey's home, at the start of the metre that the fish is in.
        let here = to_metres(from_home(fish.fixed & vec3i(-65536), prey));
        let bounds = bounds_of(prey, bounds_point(fish.fixed, fish.school));
        let low = here + max(bounds[0], vec3f(-reach));
        let high = here + min(bounds[1], vec3f(reach)) + 1.0;
        let search = search_around(vec3i(), 0.0, prey);
        let last = drawn + select(HUNT_CELLS, 1u, search.cells == 1u);
        while drawn < last {
            drawn++;
            let draw = 0.5 + 0.5 * random3(hash(fish.seed + frame.step - schools[fish.school].birth) + drawn);
            let cell = cell_of(grid_point(to_fixed(mix(low, high, draw)), schools[prey].grid_scale), search.cells);
            var run = cell_sample(search, Span(cell, 1u), 0u);
            if search.cells == 1u {
                run = whole_school(search);
            }
            add_cell(&quarry, fish, run);
        }
    }
    return quarry;
}

fn hunt(fish: Observer, velocity: vec3f, quarry: Quarry) -> vec3f {
    let school = &schools[fish.school];
    let cycle = ((frame.step - school.birth) * school.wander_rate / RUSH_DRIFTS + fish.seed) & 0xffffu;
    let rushes = f32(cycle) < RUSH_SHARE * 65536.0 && quarry.nearest < RUSH_RANGE;
    let toward = direction_or(quarry.toward, vec3f());
    let heading = direction_or(velocity, horizontal(fish.bearing));
    let ahead = dot(toward, heading);
    let turn = select(direction_or(toward - heading * ahead, vec3f()), toward - heading * ahead, ahead > 0.0);
    return school.species.hunt * select(STALKING * turn, turn + heading * max(ahead, 0.0), rushes);
}

// Register budget: 64
@compute @workgroup_size(WORKGROUP_SIZE)
fn sense_prey(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let member = any_member(group, lane);
    if member.is_awake && is_hunter(member.school) && state_of(sorted_motions[member.slot].tag) < HELD {
        let fish = observer_of(member);
        intents[member.slot].acceleration += hunt(fish, sorted_motions[member.slot].velocity, quarry_of(fish));
    }
}
