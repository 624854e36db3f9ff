// What a fish senses of its own school: sums over the neighbours that pass the sieve.

// Bodies closer than this many body lengths touch, and slide apart.
const CONTACT = 0.9;
// The push at the closest range, as a multiple of the push at half the separation radius.
const MAX_PUSH = 6.0;
// A neighbour fades from view over this much of the cosine of its bearing.
const VIEW_FADE = 0.25;

struct Swimmer {
    slot: u32,
    school: u32,
    character: u32,
    fixed: vec3i,
    place: Place,
    local: vec3f, // from the home; y is from the surface
    velocity: vec3f,
    speed: f32,
    heading: vec3f,
    bearing: vec2f,
}

struct Sensed {
    push: vec3f,     // Σ away × (separation radius / distance − 1)
    overlap: vec3f,  // Σ away × depth of contact, in metres
    velocity: vec3f, // Σ weight × velocity
    offset: vec3f,   // Σ weight × offset
    weight: f32,
    count: f32,      // within the perception radius, in view or not
    coincident: f32, // others at the fish's very position
    sampled: bool,
}

// Lengths here are in perception radii.
struct Senses {
    slot: u32,
    fixed: vec3i,
    scale: f32,
    view: vec3f,
    view_edge: f32,
    separation: f32,
    contact: f32,
}

struct Sums {
    push: vec3i,
    overlap: vec3i,
    velocity: vec3i,
    offset: vec3i,
    weight: i32,
    counts: i32, // neighbours, and coincident fish from bit 16
    terms: i32,
}

fn senses_of(fish: Swimmer) -> Senses {
    let species = &schools[fish.school].species;
    let per_radius = 1.0 / (*species).perception_radius;
    return Senses(
        fish.slot,
        fish.fixed,
        per_radius / UNITS_PER_METRE,
        fish.heading / VIEW_FADE,
        1.0 - (*species).cos_half_view / VIEW_FADE,
        (*species).separation_radius * per_radius,
        (*species).body_length * CONTACT * per_radius,
    );
}

// Branch-free: a fish out of range adds zeros.
fn add_neighbour(sums: ptr<function, Sums>, senses: Senses, slot: u32) {
    let other = sorted_positions[slot];
    let offset = vec3f(other.fixed - senses.fixed) * senses.scale;
    let distance2 = dot(offset, offset);
    let nearness = inverseSqrt(max(distance2, 1e-16));
    let toward = offset * nearness;
    let apart = distance2 > 0.0;

    let in_view = saturate(dot(toward, senses.view) + senses.view_edge);
    let weight = select(0.0, max(1.0 - distance2, 0.0) * in_view, apart);
    (*sums).push += term(toward * -clamp(senses.separation * nearness - 1.0, 0.0, MAX_PUSH));
    (*sums).overlap += term(toward * min(distance2 * nearness - senses.contact, 0.0));
    (*sums).velocity += term(unpack_velocity(other.packed_velocity) * weight);
    (*sums).offset += term(offset * weight);
    (*sums).weight += term(vec3f(weight)).x;
    (*sums).counts += select(0x10000, select(0, 1, distance2 < 1.0), apart);
    (*sums).terms += 1;
}

fn add_sums(sensed: ptr<function, Sensed>, sums: Sums, weight: f32) {
    (*sensed).push += weight * sum_of_terms(sums.push, sums.terms);
    (*sensed).overlap += weight * sum_of_terms(sums.overlap, sums.terms);
    (*sensed).velocity += weight * sum_of_terms(sums.velocity, sums.terms);
    (*sensed).offset += weight * sum_of_terms(sums.offset, sums.terms);
    (*sensed).weight += weight * sum_of_terms(vec3i(sums.weight), sums.terms).x;
    (*sensed).count += weight * f32(sums.counts & 0xffff);
    (*sensed).coincident += weight * f32(sums.counts >> 16u);
}

// One loop over all the pieces, so that threads wait for each other's totals and not for each other's pieces.
fn add_shortlist(sums: ptr<function, Sums>, senses: Senses, shortlist: ptr<function, Shortlist>) {
    var left = (*shortlist).length - 1u;
    var first = (*shortlist).firsts[left];
    var mask = (*shortlist).masks[left];
    loop {
        let slot = first + firstTrailingBit(mask);
        // It moves on before it adds, so that these reads overlap the neighbour's.
        mask &= mask - 1u;
        let next = mask == 0u && left > 0u;
        left -= u32(next);
        first = select(first, (*shortlist).firsts[left], next);
        mask = select(mask, (*shortlist).masks[left], next);
        add_neighbour(sums, senses, slot);
        continuing {
            break if mask == 0u;
        }
    }
}

// Sums every run within the bound, and returns a bit for each row that is past it.
fn add_exact_rows(sums: ptr<function, Sums>, senses: Senses, search: Search) -> u32 {
    var progress: Progress;
    var shortlist: Shortlist;
    loop {
        fill_shortlist(&shortlist, &progress, search, senses.slot);
        if shortlist.length > 0u {
            add_shortlist(sums, senses, &shortlist);
        }
        continuing {
            break if is_finished(progress, search);
        }
    }
    return progress.crowded_rows;
}

fn add_sampled_row(sensed: ptr<function, Sensed>, senses: Senses, search: Search, row: u32) {
    let span = row_span(search, row);
    for (var cell = 0u; cell < span.width; cell++) {
        let run = cell_sample(search, span, cell);
        var sums = Sums();
        for (var slot = run.slot; slot < run.slot + run.count; slot++) {
            if slot != senses.slot {
                add_neighbour(&sums, senses, slot);
            }
        }
        add_sums(sensed, sums, run.weight);
    }
}

fn sense_school(fish: Swimmer) -> Sensed {
    let radius = schools[fish.school].species.perception_radius;
    let senses = senses_of(fish);
    let search = search_around(fish.fixed, radius, fish.school);

    var sums: Sums;
    var sensed: Sensed;
    let crowded_rows = add_exact_rows(&sums, senses, search);
    add_sums(&sensed, sums, 1.0);
    if crowded_rows != 0u {
        sensed.sampled = true;
        for (var rows = crowded_rows; rows != 0u; rows &= rows - 1u) {
            add_sampled_row(&sensed, senses, search, firstTrailingBit(rows));
        }
    }
    sensed.overlap *= radius;
    sensed.offset *= radius;
    sensed.velocity *= schools[fish.school].species.max_speed;
    return sensed;
}
