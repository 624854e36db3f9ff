// What a fish senses of its own school.
//
// Only a third of the candidates in a fish's nine runs are neighbours, so the work is split. A sieve reads one word of
// each candidate and keeps a bit mask. A second loop then reads the 16-byte records of those that passed, across all
// runs at once, so that threads wait for each other's totals and not for each other's runs.

// Bodies closer than this many body lengths touch, and slide apart.
const CONTACT = 0.9;
// The push at the closest range, as a multiple of the push at half the separation radius.
const MAX_PUSH = 6.0;
// A neighbour fades from view over this much of the cosine of its bearing.
const VIEW_FADE = 0.25;

// A run of the bound's length may be cut at the end of the table, and may begin late in a quad on both sides of that.
const MAX_ROUNDS = RUN_BOUND / 32u + 3u;

@group(0) @binding(7) var<storage, read_write> coarse_points: array<vec4u>;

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

// A bit for each of `count` slots that may be within the search radius. They lie within eight aligned quads.
fn sieve(search: Search, first: u32, count: u32) -> u32 {
    let own = coarse_point(search.point);
    let limit = vec4i(nearest_integers(vec3f(search.radius2)).x);
    var mask = 0u;
    for (var quad = select((first + count + 3u) / 4u, 0u, count == 0u); quad > first / 4u; quad--) {
        let bits = select(vec4u(), vec4u(1u, 2u, 4u, 8u), coarse_distances2(coarse_points[quad - 1u], own) < limit);
        mask = (mask << 4u) | bits.x | bits.y | bits.z | bits.w;
    }
    return extractBits(mask, first % 4u, count);
}

// The candidates of one round that passed the sieve.
struct Shortlist {
    firsts: array<u32, ROWS>,
    masks: array<u32, ROWS>,
}

// What is left of a shortlist: part of one row, and a bit for each row that is not begun.
struct Cursor {
    first: u32,
    mask: u32,
    rows: u32,
}

fn refill(cursor: Cursor, shortlist: ptr<function, Shortlist>) -> Cursor {
    let row = min(firstTrailingBit(cursor.rows), ROWS - 1u);
    let next = cursor.mask == 0u && cursor.rows != 0u;
    return Cursor(
        select(cursor.first, (*shortlist).firsts[row], next),
        select(cursor.mask, (*shortlist).masks[row], next),
        cursor.rows & (cursor.rows - select(0u, 1u, next)),
    );
}

fn add_shortlist(sums: ptr<function, Sums>, senses: Senses, shortlist: ptr<function, Shortlist>, rows: u32) {
    var cursor = refill(Cursor(0u, 0u, rows), shortlist);
    while cursor.mask != 0u {
        let slot = cursor.first + firstTrailingBit(cursor.mask);
        // The cursor moves on first, so that its reads overlap the neighbour's.
        cursor = refill(Cursor(cursor.first, cursor.mask & (cursor.mask - 1u), cursor.rows), shortlist);
        add_neighbour(sums, senses, slot);
    }
}

// Sums every run within the bound, and returns a bit for each row that is past it. A mask holds 32 slots, so a run
// that is longer, or that wraps, takes further rounds.
fn add_exact_rows(sums: ptr<function, Sums>, senses: Senses, search: Search) -> u32 {
    var shortlist: Shortlist;
    var unsieved: array<u32, ROWS>;
    var crowded_rows = 0u;
    for (var row = 0u; row < ROWS; row++) {
        if row < search.rows {
            let run = span_run(search, row_span(search, row));
            crowded_rows |= select(0u, 1u << row, run.count > RUN_BOUND);
            shortlist.firsts[row] = run.slot;
            unsieved[row] = select(run.count, 0u, run.count > RUN_BOUND);
        }
    }

    for (var round = 0u; round < MAX_ROUNDS; round++) {
        var rows = 0u;
        var any_unsieved = 0u;
        for (var row = 0u; row < ROWS; row++) {
            let last = shortlist.firsts[row];
            let first = wrap_slot(search, select(min((last & ~3u) + 32u, search.end_slot), last, round == 0u));
            let count = min(unsieved[row], min(32u - first % 4u, search.end_slot - first));
            let itself = select(0u, 1u << (senses.slot - first), senses.slot - first < 32u);
            let mask = sieve(search, first, count) & ~itself;
            shortlist.firsts[row] = first;
            shortlist.masks[row] = mask;
            unsieved[row] -= count;
            rows |= min(mask, 1u) << row;
            any_unsieved |= unsieved[row];
        }
        add_shortlist(sums, senses, &shortlist, rows);
        if any_unsieved == 0u {
            break;
        }
    }
    return crowded_rows;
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
    for (var rows = crowded_rows; rows != 0u; rows &= rows - 1u) {
        add_sampled_row(&sensed, senses, search, firstTrailingBit(rows));
    }
    sensed.sampled = crowded_rows != 0u;
    sensed.overlap *= radius;
    sensed.offset *= radius;
    sensed.velocity *= schools[fish.school].species.max_speed;
    return sensed;
}
