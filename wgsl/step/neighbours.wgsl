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
    coincident: f32, // at the fish's very position, itself included
    sampled: bool,
}

// Lengths here are in perception radii.
struct Senses {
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
        fish.fixed,
        per_radius / UNITS_PER_METRE,
        fish.heading / VIEW_FADE,
        1.0 - (*species).cos_half_view / VIEW_FADE,
        (*species).separation_radius * per_radius,
        (*species).body_length * CONTACT * per_radius,
    );
}

// Branch-free: a fish out of range, or the fish itself, adds zeros.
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

// Sums every run within the bound, and returns a bit for each row that is past it. A mask holds 32 slots, so a run
// that is longer, or that wraps, takes further rounds.
fn add_exact_rows(sums: ptr<function, Sums>, senses: Senses, search: Search) -> u32 {
    var firsts: array<u32, ROWS>;
    var counts: array<u32, ROWS>;
    var masks: array<u32, ROWS>;
    var crowded_rows = 0u;
    for (var row = 0u; row < search.rows; row++) {
        let run = span_run(search, row_span(search, row));
        crowded_rows |= select(0u, 1u << row, run.count > RUN_BOUND);
        firsts[row] = wrap_slot(search, run.slot);
        counts[row] = select(run.count, 0u, run.count > RUN_BOUND);
    }

    for (var round = 0u; round < MAX_ROUNDS; round++) {
        var rows_left = 0u;
        var slots_left = 0u;
        for (var row = 0u; row < search.rows; row++) {
            let next_quads = min((firsts[row] & ~3u) + 32u, search.end_slot);
            let first = select(wrap_slot(search, next_quads), firsts[row], round == 0u);
            let count = min(counts[row], min(32u - first % 4u, search.end_slot - first));
            masks[row] = sieve(search, first, count);
            firsts[row] = first;
            counts[row] -= count;
            rows_left |= min(masks[row], 1u) << row;
            slots_left |= counts[row];
        }

        var first = 0u;
        var mask = 0u;
        while (rows_left | mask) != 0u {
            if mask == 0u {
                let row = firstTrailingBit(rows_left);
                rows_left &= rows_left - 1u;
                first = firsts[row];
                mask = masks[row];
            }
            add_neighbour(sums, senses, first + firstTrailingBit(mask));
            mask &= mask - 1u;
        }
        if slots_left == 0u {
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
            add_neighbour(&sums, senses, slot);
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
