// Sums other schools' bodies, for a fish to keep clear of. It also notes whether it may be near a predator.
//
// A fish looks into the grids of those schools whose bounds it is near.
// One grid for everyone would make each fish sift its own school twice, and a shark would coarsen it for the sardines.
//
// Uses grid/partners, grid/search, grid/slots, sense/others, shared/frame, shared/grid, shared/handover, shared/leap,
// shared/sums.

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

struct Strangers {
    push: vec3f,    // Σ away × (berth / distance − 1)
    overlap: vec3f, // Σ away × depth of contact, in metres
    examined: u32,
    flags: u32, // for its report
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

fn encounter_with(fish: Observer, other: u32) -> Encounter {
    let own = &schools[fish.school].species;
    let theirs = &schools[other].species;
    let ratio = own.body_length / theirs.body_length;
    let half_body = 0.5 * SPINE * max(theirs.body_length - own.body_length, 0.0);
    let in_reach = theirs.perception_radius - half_body;
    let side = select(-1.0, 1.0, schools[fish.school].serial < schools[other].serial);
    let girth = select(CONTACT, 2.0 * EATER_GIRTH, eats(other, fish.school));
    return Encounter(
        half_body,
        min(0.5 * (own.separation_radius + theirs.separation_radius), in_reach),
        min(0.5 * (CONTACT * own.body_length + girth * theirs.body_length), in_reach),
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
        let closing = dot(velocity - fish.velocity, away) * seconds_a_step(fish.school);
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
        (*strangers).flags |= select(0u, SAMPLED, crowded);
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

fn strangers_near(fish: Observer) -> Strangers {
    var strangers: Strangers;
    var place = schools[fish.school].partners.x;
    var looked_at = 0u;
    while place < schools[fish.school].partners.y {
        place = next_partner(fish.fixed, fish.school, 0.0, place) + 1u;
        let other = school_in_order(place - 1u);
        if place > schools[fish.school].partners.y || other == fish.school {
            continue;
        }
        let distance = max(distance_from_school(fish.fixed, fish.school, other), 0.0);
        let is_near = distance < schools[other].species.perception_radius;
        if (is_near && strangers.examined > STRANGER_BUDGET) || looked_at == OVERLAPPING_SCHOOLS {
            strangers.flags |= SAMPLED | NEAR_PREDATORS;
            break;
        }
        if distance < schools[other].fear_radius && frightens(other, fish.school) {
            strangers.flags |= NEAR_PREDATORS;
        }
        if is_near {
            add_school(&strangers, fish, other);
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
    if state_of(motion.tag) >= HELD || (strangers.examined == 0u && strangers.flags == 0u) {
        return;
    }

    let species = &schools[member.school].species;
    intents[member.slot].acceleration += species.separation * strangers.push;
    intents[member.slot].report |= strangers.flags;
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
