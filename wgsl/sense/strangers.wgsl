// What a fish senses of other schools: bodies to keep clear of, and predators.
//
// A fish looks into the grids of those schools whose bounds it is near.
// One grid for everyone would make each fish sift its own school twice, and a shark would coarsen it for the sardines.
//
// Uses grid/partner_walk, grid/partners, grid/predators, grid/search, grid/slots, sense/reactions, shared/frame,
// shared/grid, shared/handover, shared/sums.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> grid: Grid;
@group(0) @binding(4) var<storage, read> sorted_positions: array<Neighbour>;
@group(0) @binding(5) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(6) var<storage, read_write> contacts: array<Contact>;
@group(0) @binding(7) var<storage, read_write> intents: array<Intent>;

fn owner_at(slot: u32) -> u32 {
    return contacts[slot].owner;
}

// The most fish of other schools that one fish examines. Schools later in the order are left out past it.
const STRANGER_BUDGET = 2048u;

struct Strangers {
    push: vec3f,    // Σ away × (berth / distance − 1)
    overlap: vec3f, // Σ away × depth of contact, in metres
    fright: vec3f,  // Σ away × (1 − distance / fear radius), over predators
    examined: u32,
    sampled: bool,
}

struct Observer {
    fixed: vec3i,
    school: u32,
    seed: u32,
    bearing: vec2f,
    velocity: vec3f,
}

// How one school's fish meet another's.
struct Encounter {
    half_body: f32, // a longer fish is a segment, of this half-length
    berth: f32,
    contact: f32,
    max_speed: f32, // the other's
    share: f32,     // the lighter fish gives way: 1 between equals, up to 2
    parting: vec2f, // the way out, for two fish at one point
}

fn observer_of(member: Member) -> Observer {
    let motion = sorted_motions[member.slot];
    let seed = fish_seed(schools[member.school].seed, motion.tag);
    let bearing = bearing_of(motion.velocity, seed);
    return Observer(sorted_positions[member.slot].fixed, member.school, seed, bearing, motion.velocity);
}

// The corners of the box round a school, in metres from a point of `bounds_point`. They are rounded down.
fn bounds_of(school: u32, point: vec3u) -> mat2x3f {
    let at = bounds_word(school);
    let high = vec3u(grid.words[at], grid.words[at + 1u], grid.words[at + 2u]);
    let low = ~vec3u(grid.words[at + 3u], grid.words[at + 4u], grid.words[at + 5u]);
    return mat2x3f(vec3f(bitcast<vec3i>(low - point)), vec3f(bitcast<vec3i>(high - point)));
}

// How far outside a school's bounds a fish surely is, along the axis on which that is most, in metres.
fn distance_from_school(fish: Observer, school: u32) -> f32 {
    let bounds = bounds_of(school, bounds_point(fish.fixed, fish.school));
    let outside = max(-bounds[1], bounds[0]) - 1.0;
    return max(outside.x, max(outside.y, outside.z));
}

// The next place in the schools' order whose school may come within so many metres of a fish, or reach it.
fn next_partner(fish: Observer, metres: f32, first: u32) -> u32 {
    let point = bounds_point(fish.fixed, fish.school).xz;
    return next_candidate(widened(vec4u(point, ~point), metres), first, schools[fish.school].partners.y);
}

fn encounter_with(fish: Observer, other: u32) -> Encounter {
    let own = &schools[fish.school].species;
    let theirs = &schools[other].species;
    let ratio = own.body_length / theirs.body_length;
    let half_body = 0.5 * SPINE * max(theirs.body_length - own.body_length, 0.0);
    let in_reach = theirs.perception_radius - half_body;
    let side = select(-1.0, 1.0, schools[fish.school].serial < schools[other].serial);
    return Encounter(
        half_body,
        min(0.5 * (own.separation_radius + theirs.separation_radius), in_reach),
        min(0.5 * CONTACT * (own.body_length + theirs.body_length), in_reach),
        theirs.max_speed,
        2.0 / (1.0 + ratio * ratio * ratio),
        rotate(fish.bearing, vec2f(0.0, side)),
    );
}

fn add_bodies(strangers: ptr<function, Strangers>, fish: Observer, encounter: Encounter, search: Search, run: Run) {
    var push = vec3i();
    var overlap = vec3i();
    var index = 0u;
    while index < run.count {
        let other = sorted_positions[wrap_slot(search, run.slot + index)];
        let velocity = unpack_velocity(other.packed_velocity) * encounter.max_speed;
        let spine = direction_or(velocity, vec3f()) * encounter.half_body;
        let from_body = off_segment(to_metres(difference(fish.fixed, other.fixed)), spine);
        let distance = length(from_body);
        let away = direction_or(from_body, horizontal(encounter.parting));
        push += summand(away * clamp(encounter.berth / max(distance, 1e-9) - 1.0, 0.0, MAX_PUSH));
        // Two that dart head on close by half a body in a step, so the touch is foreseen, from as far as the berth.
        let closing = dot(velocity - fish.velocity, away) * frame.dt;
        let touching_within = max(encounter.contact, min(encounter.contact + closing, encounter.berth));
        overlap += summand(away * saturate((touching_within - distance) / encounter.contact));
        index++;
    }
    (*strangers).push += run.weight * encounter.share * total_of(push, i32(run.count));
    (*strangers).overlap += run.weight * encounter.share * encounter.contact * total_of(overlap, i32(run.count));
    (*strangers).examined += run.count;
}

fn add_school(strangers: ptr<function, Strangers>, fish: Observer, other: u32) {
    let encounter = encounter_with(fish, other);
    let metres = max(encounter.berth, encounter.contact) + encounter.half_body;
    let radius = metres / schools[other].species.perception_radius;
    let search = search_around(point_in_grid(fish.fixed, other), radius, other);
    var row = 0u;
    while row < select(ROWS, 1u, search.cells == 1u) {
        var span = Span(0u, 1u);
        if search.cells > 1u {
            span = row_span(search, row);
        }
        var run = span_run(search, span);
        let crowded = run.count > RUN_BOUND;
        (*strangers).sampled |= crowded;
        var part = 0u;
        while part < select(min(run.count, 1u), span.width, crowded) {
            if crowded {
                run = cell_sample(search, span, part);
            }
            add_bodies(strangers, fish, encounter, search, run);
            part++;
        }
        row++;
    }
}

fn fright_from(fish: Observer, slot: u32, other: u32) -> vec3i {
    let predator = sorted_positions[slot];
    let offset = to_metres(difference(fish.fixed, predator.fixed));
    let velocity = unpack_velocity(predator.packed_velocity) * schools[other].species.max_speed;
    let away = direction_or(offset, horizontal(fish.bearing));
    let nearness = saturate(1.0 - length(offset) / schools[other].fear_radius);
    return summand(way_to_flee(away, nearness, velocity, fish.school) * nearness);
}

// A school with no predator grid is one list: its slots, up to the removed ones.
fn add_predators(strangers: ptr<function, Strangers>, fish: Observer, other: u32) {
    let school = &schools[other];
    let has_grid = has_predator_grid(other);
    let corner = vec3i(floor(vec3f(from_home(fish.fixed, other)) * school.fear_scale - 0.5));
    var cell = 0u;
    while cell < select(1u, 8u, has_grid) {
        var population = grid.words[2u * school.first + 1u] - grid.words[2u * school.first];
        var link = school.first + 1u;
        if has_grid {
            let bucket = bucket_of(corner + vec3i((vec3u(cell) >> vec3u(0u, 1u, 2u)) & vec3u(1u)), other);
            population = grid.words[frame.regions.predator_buckets + bucket];
            link = grid.words[frame.regions.predator_buckets + bucket + 1u];
        }
        var fright = vec3i();
        var seen = 0u;
        while seen < population && link != 0u {
            fright += fright_from(fish, link - 1u, other);
            link = select(link + 1u, grid.words[frame.regions.predator_links + link - 1u], has_grid);
            seen++;
        }
        let crowded = population > CROWDED_BUCKET;
        let weight = select(1.0, f32(population) / f32(MEAN_BUCKET_SAMPLE), crowded);
        (*strangers).fright += weight * total_of(fright, i32(seen));
        (*strangers).examined += seen;
        (*strangers).sampled |= crowded;
        cell++;
    }
}

fn frightens(predator: u32, prey: u32) -> bool {
    return (schools[predator].affects & schools[prey].groups) != 0u;
}

fn strangers_near(fish: Observer) -> Strangers {
    var strangers: Strangers;
    var place = schools[fish.school].partners.x;
    var looked_at = 0u;
    while place < schools[fish.school].partners.y {
        place = next_partner(fish, 0.0, place) + 1u;
        let other = school_in_order(place - 1u);
        if place > schools[fish.school].partners.y || other == fish.school {
            continue;
        }
        let distance = max(distance_from_school(fish, other), 0.0);
        let fear_radius = select(0.0, schools[other].fear_radius, frightens(other, fish.school));
        let reach = vec2f(schools[other].species.perception_radius, fear_radius);
        if (any(vec2f(distance) < reach) && strangers.examined > STRANGER_BUDGET) || looked_at == OVERLAPPING_SCHOOLS {
            strangers.sampled = true;
            break;
        }
        if distance < reach.x {
            add_school(&strangers, fish, other);
        }
        if distance < reach.y {
            add_predators(&strangers, fish, other);
        }
        looked_at++;
    }
    return strangers;
}

fn meet_strangers(member: Member) {
    if !member.is_awake || !has_partners(member.school) {
        return;
    }
    let motion = sorted_motions[member.slot];
    let strangers = strangers_near(observer_of(member));
    if state_of(motion.tag) >= HELD || (strangers.examined == 0u && !strangers.sampled) {
        return;
    }

    let species = &schools[member.school].species;
    let flight = species.fear * strangers.fright;
    intents[member.slot].acceleration += species.separation * strangers.push + flight;
    intents[member.slot].report |= select(0u, SAMPLED, strangers.sampled)
        | select(0u, HUNTED, is_a_fright(member.school, flight));
    let overlap = limit_length(strangers.overlap, MAX_OVERLAP * species.perception_radius) / species.body_length;
    contacts[member.slot].overlap = pack_overlap(unpack_overlap(contacts[member.slot].overlap) + overlap);
}

// Register budget: 72
@compute @workgroup_size(WORKGROUP_SIZE)
fn sense_strangers(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    meet_strangers(large_member(group, lane));
}

// Register budget: 72
@compute @workgroup_size(WORKGROUP_SIZE)
fn sense_strangers_small(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    meet_strangers(small_member(group, lane));
}
