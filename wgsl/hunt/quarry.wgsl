// What a predator sees of its prey, and what it aims at.
//
// It picks no one fish. It steers at the weighted middle of those ahead, and snaps at the weighted middle of those by
// its mouth. A straggler is its own middle, and in a crowd the jaws mostly close on the water between.
//
// It senses much farther than its prey's grid can search. So it looks at a few cells, drawn anew each step from where
// that school and its own reach overlap, and its inertia smooths what it finds. In a rush it looks harder.
//
// Uses grid/partners, grid/search, grid/slots, hunt/hunters, sense/others, shared/grid, shared/handover, shared/leap,
// shared/sums.

// The cells that it draws in each school, as it stalks and in a rush. In a rush it reads a school of so many whole.
const STALKING_CELLS = 16u;
const RUSHING_CELLS = 96u;
const WHOLE_SCHOOL = 1024u;
// In a rush it minds what is ahead. The rest counts for this much, so that it knows when it has passed them.
const BEHIND = 0.05;
// It leads a fish by this many times as long as it would take to reach it, were the fish still.
const LEAD = 1.5;
// The fish within so many bites of its mouth draw its aim.
const DISTRACTION = 2.0;
// It has the nearest of them, if their middle is within so many of that fish's body lengths of it.
const GRIP = 0.74;
// It bites only once its speed has come this share of the way from its cruising speed to its top.
const STRIKING_SPEED = 0.4;

struct Hunter {
    fixed: vec3i,
    school: u32,
    seed: u32,
    velocity: vec3f,
    heading: vec3f,
    reach: f32,
    is_rushing: bool,
}

// The prey by its mouth. Offsets are from that, in bites.
struct Mouthful {
    offset: vec3i, // Σ weight × offset, as a sum with no bias
    weight: i32,
    // Of the nearest, if any is within a bite:
    slot: u32,
    key: vec2u,    // its distance as bits, and its tag for a tie
    nearest: vec4f, // its offset, and its body length
}

struct Quarry {
    toward: vec3f, // Σ direction × weight
    distance: f32, // to the nearest, in metres
    mouthful: Mouthful,
    examined: u32,
}

fn no_quarry() -> Quarry {
    return Quarry(vec3f(), 1e30, Mouthful(vec3i(), 0, NO_VICTIM, vec2u(bitcast<u32>(1.0f), 0u), vec4f()), 0u);
}

fn snaps(mouthful: Mouthful) -> bool {
    return mouthful.slot != NO_VICTIM;
}

fn has_caught(mouthful: Mouthful) -> bool {
    let sum = mouthful.offset;
    let middle = vec3f(sum) / f32(max(mouthful.weight, 1));
    return snaps(mouthful) && distance(middle, mouthful.nearest.xyz) < GRIP * mouthful.nearest.w;
}

fn mouth_of(hunter: Hunter) -> vec3f {
    return hunter.heading * (MOUTH * schools[hunter.school].species.body_length);
}

// A fish counts where it passes nearest to the mouth in this step, so that none slips through between two.
fn add_to_mouthful(quarry: ptr<function, Quarry>, hunter: Hunter, prey: u32, slot: u32, from_centre: vec3f) {
    let bite = schools[hunter.school].species.bite;
    let motion = sorted_motions[slot];
    let closing = (hunter.velocity - motion.velocity) * (0.5 * seconds_a_step(hunter.school));
    let offset = off_segment(from_centre - mouth_of(hunter) - closing, closing) / bite;
    let nearness = 1.0 - length(offset) / DISTRACTION;
    if nearness <= 0.0 || state_of(motion.tag) != SWIMMING {
        return;
    }
    let mouthful = &(*quarry).mouthful;
    let weight = nearness * nearness;
    let sum = (*mouthful).offset;
    (*mouthful).offset = sum + summand(offset * weight) - SUMMAND_BIAS_BITS;
    (*mouthful).weight += summand(vec3f(weight)).x - SUMMAND_BIAS_BITS;
    let key = vec2u(bitcast<u32>(length(offset)), motion.tag);
    if key.x < (*mouthful).key.x || (key.x == (*mouthful).key.x && key.y < (*mouthful).key.y) {
        (*mouthful).slot = slot;
        (*mouthful).key = key;
        (*mouthful).nearest = vec4f(offset, schools[prey].species.body_length / bite);
    }
}

// `may_bite` if the run is one of those that cover the mouth.
fn add_prey(quarry: ptr<function, Quarry>, hunter: Hunter, prey: u32, search: Search, run: Run, may_bite: bool) {
    var toward = vec3i();
    var index = 0u;
    while index < run.count {
        let slot = wrap_slot(search, run.slot + index);
        let offset = to_metres(difference(sorted_positions[slot].fixed, hunter.fixed));
        let distance = length(offset);
        var pull = vec3f();
        if distance < hunter.reach && (contacts[slot].owner & SHELTERED) == 0u {
            let seconds = length(offset - mouth_of(hunter)) / schools[hunter.school].species.max_speed;
            let way = direction_or(offset + swimming_velocity(sorted_motions[slot]) * (LEAD * seconds), vec3f());
            let nearness = 1.0 - distance / hunter.reach;
            let in_view = select(1.0, max(dot(way, hunter.heading), BEHIND), hunter.is_rushing);
            pull = way * (nearness * nearness * in_view);
            (*quarry).distance = min((*quarry).distance, distance);
            if may_bite {
                add_to_mouthful(quarry, hunter, prey, slot, offset);
            }
        }
        toward += summand(pull);
        index++;
    }
    (*quarry).toward += run.weight * total_of(toward, i32(run.count));
    (*quarry).examined += max(run.count, 1u);
}

// One cell, from where a school's box and the hunter's reach overlap.
fn draw_cell(hunter: Hunter, prey: u32, search: Search, draw: u32) -> Run {
    // From the prey's home, at the start of the metre that the hunter is in.
    let here = to_metres(from_home(hunter.fixed & vec3i(-65536), prey));
    let bounds = bounds_of(prey, bounds_point(hunter.fixed, hunter.school));
    let low = here + max(bounds[0], vec3f(-hunter.reach));
    let high = here + min(bounds[1], vec3f(hunter.reach)) + 1.0;
    let shares = 0.5 + 0.5 * random3(hash(hunter.seed + school_age(hunter.school)) + draw);
    let cell = cell_of(grid_point(to_fixed(mix(low, high, shares)), schools[prey].grid_scale), search.cells);
    return cell_sample(search, Span(cell, 1u), 0u);
}

// One loop takes all the runs, so that the kernel holds one copy of `add_prey`.
fn add_school_of_prey(quarry: ptr<function, Quarry>, hunter: Hunter, prey: u32) {
    let centre = hunter.fixed;
    let jaws = centre + to_fixed(mouth_of(hunter) + hunter.velocity * (0.5 * seconds_a_step(hunter.school)));
    let search = search_around(point_in_grid(jaws, prey), 1.0, prey);
    let is_whole = search.cells == 1u || (hunter.is_rushing && whole_school(search).count <= WHOLE_SCHOOL);
    let draws = select(select(STALKING_CELLS, RUSHING_CELLS, hunter.is_rushing), 1u, is_whole);
    let species = &schools[hunter.school].species;
    let is_up_to_speed = length(hunter.velocity) >= mix(species.cruise_speed, species.max_speed, STRIKING_SPEED);
    let strikes = hunter.is_rushing && species.bite > 0.0 && is_up_to_speed;
    let runs = draws + select(0u, ROWS, strikes && !is_whole);
    var index = 0u;
    while index < runs {
        var run = whole_school(search);
        if index >= draws {
            let span = row_span(search, index - draws);
            run = span_run(search, span);
            if run.count > RUN_BOUND {
                run = cell_sample(search, span, span.width / 2u);
            }
            run.weight = 0.0;
        } else if !is_whole {
            run = draw_cell(hunter, prey, search, (*quarry).examined);
        }
        add_prey(quarry, hunter, prey, search, run, strikes && (is_whole || index >= draws));
        index++;
    }
}

// One that eats has no interest in what it cannot.
fn is_prey(school: u32, hunter: u32) -> bool {
    let species = &schools[hunter].species;
    let is_smaller = schools[school].species.body_length < species.body_length;
    return frightens(hunter, school) && select(is_smaller, eats(hunter, school), species.bite > 0.0);
}

fn quarry_of(hunter: Hunter) -> Quarry {
    var quarry = no_quarry();
    // A school that is alone keeps the partners that it last had.
    let end = select(0u, schools[hunter.school].partners.y, frame.school_order.y > 1u);
    var place = schools[hunter.school].partners.x;
    var looked_at = 0u;
    while place < end && quarry.examined < STRANGER_BUDGET && looked_at < OVERLAPPING_SCHOOLS {
        place = next_partner(hunter.fixed, hunter.school, hunter.reach, place) + 1u;
        looked_at++;
        let prey = school_in_order(place - 1u);
        let is_near = place <= end && distance_from_school(hunter.fixed, hunter.school, prey) < hunter.reach;
        if is_near && is_prey(prey, hunter.school) {
            add_school_of_prey(&quarry, hunter, prey);
        }
    }
    return quarry;
}
