// What a fish senses of other schools: bodies to keep clear of, and predators.
//
// The host lists the schools whose homes overlap, and a fish looks into the grids of those whose bounds it is near.
// One grid for everyone would make each fish sift its own school twice, and a shark would coarsen it for the sardines.

// The most fish of other schools that one fish examines. Schools spawned later are left out past it.
const STRANGER_BUDGET = 2048u;

struct Strangers {
    push: vec3f,    // as in `Sensed`
    overlap: vec3f,
    fright: vec3f,  // Σ away × (1 − distance / fear radius), over predators
    examined: u32,
    sampled: bool,
}

// How one school's fish meet another's.
struct Encounter {
    half_body: f32, // a longer fish is a segment, of this half-length
    berth: f32,
    contact: f32,
    fear_radius: f32,
    share: f32,     // the lighter fish gives way: 1 between equals, up to 2
    parting: vec3f, // the way out, for two fish at one point
}

fn is_near_school(fixed: vec3i, school: u32) -> bool {
    let at = inputs.frame.bounds_at + 6u * school;
    let point = bounds_point(fixed, school);
    let margin = u32(schools[school].reach) + 1u;
    let high = vec3u(grid.words[at], grid.words[at + 1u], grid.words[at + 2u]);
    let low = ~vec3u(grid.words[at + 3u], grid.words[at + 4u], grid.words[at + 5u]);
    return all(point <= high + margin) && all(point + margin >= low);
}

fn encounter_with(fish: Swimmer, other: u32) -> Encounter {
    let own = &schools[fish.school].species;
    let theirs = &schools[other].species;
    let ratio = (*own).body_length / (*theirs).body_length;
    let half_body = 0.4 * max((*theirs).body_length - (*own).body_length, 0.0);
    let in_reach = schools[other].reach - half_body;
    let side = select(-1.0, 1.0, schools[fish.school].serial < schools[other].serial);
    return Encounter(
        half_body,
        min(0.5 * ((*own).separation_radius + (*theirs).separation_radius), in_reach),
        min(0.5 * CONTACT * ((*own).body_length + (*theirs).body_length), in_reach),
        schools[other].fear_radius,
        2.0 / (1.0 + ratio * ratio * ratio),
        horizontal(rotate(fish.bearing, vec2f(0.0, side))),
    );
}

fn add_strangers(strangers: ptr<function, Strangers>, fixed: vec3i, encounter: Encounter, search: Search, run: Run) {
    var push = vec3i();
    var overlap = vec3i();
    var fright = vec3i();
    for (var index = 0u; index < run.count; index++) {
        let other = sorted_positions[wrap_slot(search, run.slot + index)];
        let from_centre = to_metres(fixed - other.fixed);
        let spine = direction_or(unpack_velocity(other.packed_velocity), vec3f()) * encounter.half_body;
        let from_body = off_segment(from_centre, spine);
        let distance = length(from_body);
        let away = direction_or(from_body, encounter.parting);
        push += term(away * clamp(encounter.berth / max(distance, 1e-9) - 1.0, 0.0, MAX_PUSH));
        overlap += term(away * saturate(1.0 - distance / encounter.contact));
        let within_fear = encounter.fear_radius - length(from_centre);
        fright += term(away * saturate(within_fear / max(encounter.fear_radius, 1e-9)));
    }
    let terms = i32(run.count);
    (*strangers).push += run.weight * encounter.share * sum_of_terms(push, terms);
    (*strangers).overlap += run.weight * encounter.share * encounter.contact * sum_of_terms(overlap, terms);
    (*strangers).fright += run.weight * sum_of_terms(fright, terms);
    (*strangers).examined += run.count;
}

fn add_school(strangers: ptr<function, Strangers>, fish: Swimmer, other: u32) {
    let encounter = encounter_with(fish, other);
    let radius = max(max(encounter.berth, encounter.contact) + encounter.half_body, encounter.fear_radius);
    let search = search_around(fish.fixed, radius, other);
    for (var row = 0u; row < search.rows; row++) {
        let span = row_span(search, row);
        var run = span_run(search, span);
        let crowded = run.count > RUN_BOUND;
        (*strangers).sampled |= crowded;
        for (var part = 0u; part < select(min(run.count, 1u), span.width, crowded); part++) {
            if crowded {
                run = cell_sample(search, span, part);
            }
            add_strangers(strangers, fish.fixed, encounter, search, run);
        }
    }
}

fn sense_strangers(fish: Swimmer) -> Strangers {
    var strangers: Strangers;
    if schools[fish.school].partner_count == 0u {
        return strangers;
    }
    let first = schools[fish.school].partners_at;
    let end = first + schools[fish.school].partner_count;
    for (var partner = first; partner < end; partner++) {
        let other = lists[partner];
        if is_near_school(fish.fixed, other) {
            if strangers.examined > STRANGER_BUDGET {
                strangers.sampled = true;
                break;
            }
            add_school(&strangers, fish, other);
        }
    }
    return strangers;
}
