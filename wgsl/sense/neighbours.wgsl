// Sums over a fish's neighbours in its own school.
//
// Uses grid/search, grid/slots, sense/sieve, shared/grid, shared/sums.

// Lengths here are in fixed-point units, which spares the hot loop from scaling each offset.
struct Perception {
    fixed: vec3i,
    per_radius: f32,
    heading: vec3f,
    view_edge: f32,
    separation: f32,
    contact: f32,
    rod: f32,
}

// Lengths are in perception radii, and velocities in top speeds.
struct Neighbourhood {
    push: vec3f,     // Σ away × (separation radius / distance − 1)
    overlap: vec3f,  // Σ away × depth of contact
    velocity: vec3f, // Σ weight × velocity
    offset: vec3f,   // Σ weight × offset
    weight: f32,
    count: f32,      // within the perception radius, in view or not
    startle: u32,    // the highest, in the top bits
    coincident: bool, // another is at the fish's very position
    sampled: bool,
}

// Set in a count by a fish at the very same position.
const COUNTS_COINCIDENT = 1i << 30u;

// The same, as integers.
struct Sums {
    push: vec3i,
    overlap: vec3i,
    velocity: vec3i,
    offset: vec3i,
    weight: i32,
    count: i32,
    startle: u32,
    summands: i32, // whose bias is in all but the overlap, the count and the startle
}

fn contact_of(school: u32) -> f32 {
    let species = &schools[school].species;
    return mix(CONTACT, ROD_CONTACT, species.slenderness) * species.body_length;
}

fn perception_of(member: Member, fixed: vec3i) -> Perception {
    let species = &schools[member.school].species;
    return Perception(
        fixed,
        1.0 / (species.perception_radius * UNITS_PER_METRE),
        direction_or(sorted_motions[member.slot].velocity, vec3f()),
        1.0 - schools[member.school].cos_half_view / VIEW_FADE,
        species.separation_radius * UNITS_PER_METRE,
        contact_of(member.school) * UNITS_PER_METRE,
        species.slenderness * ROD_LENGTH * species.body_length * UNITS_PER_METRE,
    );
}

// Two near fish are taken to be parallel, so the gap between their rods is the offset from one rod of both lengths.
fn add_contact(sums: ptr<function, Sums>, own: Perception, offset: vec3f, share: f32) {
    let across = offset - own.heading * clamp(dot(offset, own.heading), -own.rod, own.rod);
    let overlap = share * max(own.contact * inverseSqrt(max(dot(across, across), 1.0)) - 1.0, 0.0);
    (*sums).overlap += summand(across * (-overlap * own.per_radius)) - SUMMAND_BIAS_BITS;
    (*sums).count |= select(0, COUNTS_COINCIDENT, dot(offset, offset) == 0.0);
}

// Adds a neighbour, scaled by `share`, and adds `tally` to the count. A fish out of range adds zeros.
fn add_neighbour(sums: ptr<function, Sums>, own: Perception, slot: u32, share: f32, tally: i32) {
    let other = sorted_positions[slot];
    let offset = vec3f(difference(other.fixed, own.fixed));
    let distance2 = dot(offset, offset);
    // About half the turns of a wave skip this.
    if distance2 < (own.contact + own.rod) * (own.contact + own.rod) {
        add_contact(sums, own, offset, share);
    }

    let nearness = inverseSqrt(max(distance2, 1.0));
    let in_range = saturate(1.0 - distance2 * (own.per_radius * own.per_radius));
    (*sums).count += select(0, tally, in_range > 0.0);
    (*sums).startle = max((*sums).startle, select(0u, other.packed_velocity, in_range > 0.0));
    (*sums).push += summand(offset * (-nearness * share * clamp(own.separation * nearness - 1.0, 0.0, MAX_PUSH)));

    let weight = share * in_range * saturate(dot(offset, own.heading) * nearness * (1.0 / VIEW_FADE) + own.view_edge);
    (*sums).offset += summand(offset * (weight * own.per_radius));
    (*sums).velocity += summand(velocity_steps(other.packed_velocity) * (weight * (1.0 / VELOCITY_STEPS)));
    (*sums).weight += summand(vec3f(weight)).x;
}

// Sums the slots on a thread's shortlist, of which there is at least one.
fn add_shortlist(sums: ptr<function, Sums>, own: Perception, thread: u32, listed: Listed) {
    (*sums).summands += i32(listed.slots);
    var entry = thread;
    var piece = listed.last_piece;
    var left = listed.slots;
    loop {
        // In nearly every turn some thread of the wave needs its next piece, so a branch would spare nothing.
        let next = shortlist[entry % SHORTLIST_ENTRIES];
        entry += select(0u, WORKGROUP_SIZE, piece.y == 0u);
        piece = select(piece, next, piece.y == 0u);
        add_neighbour(sums, own, piece.x + firstTrailingBit(piece.y), 1.0, 1);
        piece.y &= piece.y - 1u;
        left--;
        continuing {
            break if left == 0u;
        }
    }
}

// Divides every sum by `scale`, and gives the count the unit of the others.
fn shrink(sums: Sums, scale: f32) -> Sums {
    let bias = sums.summands * SUMMAND_BIAS_BITS;
    return Sums(
        vec3i(vec3f(difference(sums.push, vec3i(bias))) / scale),
        vec3i(vec3f(sums.overlap) / scale),
        vec3i(vec3f(difference(sums.velocity, vec3i(bias))) / scale),
        vec3i(vec3f(difference(sums.offset, vec3i(bias))) / scale),
        i32(f32(sums.weight - bias) / scale),
        i32(f32(sums.count & ~COUNTS_COINCIDENT) / (scale * SUMMAND_UNIT)) | (sums.count & COUNTS_COINCIDENT),
        sums.startle,
        0,
    );
}

// Adds one cell of a crowded row, and says whether more follow.
fn add_sampled_cell(sums: ptr<function, Sums>, member: Member, fixed: vec3i, row: u32, cell: u32, scale: f32) -> bool {
    let search = search_around(point_in_grid(fixed, member.school), 1.0, member.school);
    let span = row_span(search, row);
    let run = cell_sample(search, span, cell);
    let share = run.weight / scale;
    let own = perception_of(member, fixed);
    for (var slot = run.slot; slot < run.slot + run.count; slot++) {
        if slot != member.slot {
            add_neighbour(sums, own, slot, share, i32(share / SUMMAND_UNIT));
            (*sums).summands++;
        }
    }
    return cell + 1u < min(span.width, WIDEST_SPAN);
}

// Every run within the bound is summed exactly, and the others by sample.
fn neighbourhood_by_search(member: Member, thread: u32) -> Neighbourhood {
    let fixed = sorted_positions[member.slot].fixed;
    var progress: Progress;
    var sums: Sums;
    loop {
        // Nearly always there is one round. Each half sets itself up, and so holds no registers during the other.
        let listed = fill_shortlist(&progress, member, point_in_grid(fixed, member.school), thread);
        if listed.slots > 0u {
            add_shortlist(&sums, perception_of(member, fixed), thread, listed);
        }
        continuing {
            break if is_finished(progress);
        }
    }

    // A sampled fish may stand for millions, so the sums are scaled down until none stands for more than one.
    let sampled = progress.crowded_rows != 0u;
    let scale = max(f32(progress.longest_run) / f32(MEAN_SAMPLE), 1.0);
    if sampled {
        sums = shrink(sums, scale);
        var cell = 0u;
        while progress.crowded_rows != 0u {
            let goes_on = add_sampled_cell(&sums, member, fixed, firstTrailingBit(progress.crowded_rows), cell, scale);
            cell = select(0u, cell + 1u, goes_on);
            progress.crowded_rows &= progress.crowded_rows - u32(!goes_on);
        }
    }
    return neighbourhood_of(sums, sampled, scale);
}

// A small school has one cell, since looking at everyone is cheaper than a search.
fn neighbourhood_in_one_cell(member: Member) -> Neighbourhood {
    let own = perception_of(member, sorted_positions[member.slot].fixed);
    let run = whole_school(search_around(vec3i(), 0.0, member.school));
    var sums: Sums;
    for (var slot = run.slot; slot + 1u < run.slot + run.count; slot++) {
        add_neighbour(&sums, own, slot + u32(slot >= member.slot), 1.0, 1);
        sums.summands++;
    }
    return neighbourhood_of(sums, false, 1.0);
}

fn neighbourhood_of(sums: Sums, sampled: bool, scale: f32) -> Neighbourhood {
    let unit = select(1.0, scale, sampled);
    return Neighbourhood(
        unit * total_of(sums.push, sums.summands),
        unit * total_of(sums.overlap, 0),
        unit * total_of(sums.velocity, sums.summands),
        unit * total_of(sums.offset, sums.summands),
        unit * total_of(vec3i(sums.weight), sums.summands).x,
        f32(sums.count & ~COUNTS_COINCIDENT) * select(1.0, scale * SUMMAND_UNIT, sampled),
        sums.startle,
        sums.count >= COUNTS_COINCIDENT,
        sampled,
    );
}
