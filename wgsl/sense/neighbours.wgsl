// Sums over a fish's neighbours in its own school.

// Lengths here are in fixed-point units, which spares the hot loop from scaling each offset.
struct Perception {
    fixed: vec3i,
    per_radius: f32,
    view: vec3f, // the heading, over VIEW_FADE
    view_edge: f32,
    separation: f32,
    contact: f32, // in perception radii
}

// Lengths are in perception radii, and velocities in top speeds.
struct Neighbourhood {
    push: vec3f,     // Σ away × (separation radius / distance − 1)
    overlap: vec3f,  // Σ away × depth of contact
    velocity: vec3f, // Σ weight × velocity
    offset: vec3f,   // Σ weight × offset
    weight: f32,
    count: f32,      // within the perception radius, in view or not
    coincident: bool, // another is at the fish's very position
    sampled: bool,
}

// The same, as integers.
struct Sums {
    push: vec3i,
    overlap: vec3i,
    velocity: vec3i,
    offset: vec3i,
    weight: i32,
    count: i32,
    nearest2: f32, // the least squared distance
    summands: i32, // whose bias is in all but the count
}

fn perception_of(member: Member, fixed: vec3i) -> Perception {
    let school = &schools[member.school];
    return Perception(
        fixed,
        1.0 / ((*school).species.perception_radius * UNITS_PER_METRE),
        direction_or(sorted_motions[member.slot].velocity, vec3f()) / VIEW_FADE,
        1.0 - (*school).cos_half_view / VIEW_FADE,
        (*school).species.separation_radius * UNITS_PER_METRE,
        (*school).species.body_length * CONTACT / (*school).species.perception_radius,
    );
}

// Adds a neighbour, scaled by `share`, and adds `tally` to the count. A fish out of range adds zeros.
fn add_neighbour(sums: ptr<function, Sums>, own: Perception, slot: u32, share: f32, tally: i32) {
    let other = sorted_positions[slot];
    let offset = vec3f(other.fixed - own.fixed);
    let distance2 = dot(offset, offset);
    let nearness = inverseSqrt(max(distance2, 1.0));
    let in_range = saturate(1.0 - distance2 * (own.per_radius * own.per_radius));
    let weight = share * in_range * saturate(dot(offset, own.view) * nearness + own.view_edge);
    let push = share * clamp(own.separation * nearness - 1.0, 0.0, MAX_PUSH);
    let overlap = share * saturate(own.contact - distance2 * nearness * own.per_radius);

    (*sums).push += summand(offset * (-nearness * push));
    (*sums).velocity += summand(velocity_steps(other.packed_velocity) * (weight * (1.0 / VELOCITY_STEPS.x)));
    (*sums).offset += summand(offset * (weight * own.per_radius));
    (*sums).weight += summand(vec3f(weight)).x;
    (*sums).count += select(0, tally, in_range > 0.0);
    (*sums).overlap += summand(offset * (-nearness * overlap));
    (*sums).nearest2 = min((*sums).nearest2, distance2);
}

// Sums the slots on a thread's shortlist, of which there is at least one.
fn add_shortlist(sums: ptr<function, Sums>, own: Perception, thread: u32, listed: Listed) {
    var entry = thread;
    var piece = listed.last_piece;
    var left = listed.slots;
    loop {
        if piece.y == 0u {
            piece = shortlist[entry];
            entry += WORKGROUP_SIZE;
        }
        add_neighbour(sums, own, piece.x + firstTrailingBit(piece.y), 1.0, 1);
        piece.y &= piece.y - 1u;
        left--;
        continuing {
            break if left == 0u;
        }
    }
    (*sums).summands += i32(listed.slots);
}

// Divides every sum by `scale`, and gives the count the unit of the others.
fn shrink(sums: Sums, scale: f32) -> Sums {
    let bias = sums.summands * SUMMAND_BIAS_BITS;
    return Sums(
        vec3i(vec3f(sums.push - bias) / scale),
        vec3i(vec3f(sums.overlap - bias) / scale),
        vec3i(vec3f(sums.velocity - bias) / scale),
        vec3i(vec3f(sums.offset - bias) / scale),
        i32(f32(sums.weight - bias) / scale),
        i32(f32(sums.count) / (scale * SUMMAND_UNIT)),
        sums.nearest2,
        0,
    );
}

fn add_sampled_row(sums: ptr<function, Sums>, own: Perception, member: Member, row: u32, scale: f32) {
    let search = search_around(point_in_grid(own.fixed, member.school), 1.0, member.school);
    let span = row_span(search, row);
    for (var cell = 0u; cell < span.width; cell++) {
        let run = cell_sample(search, span, cell);
        let share = run.weight / scale;
        for (var slot = run.slot; slot < run.slot + run.count; slot++) {
            if slot != member.slot {
                add_neighbour(sums, own, slot, share, i32(share / SUMMAND_UNIT));
                (*sums).summands++;
            }
        }
    }
}

// Every run within the bound is summed exactly, and the others by sample.
fn neighbourhood_of(member: Member, thread: u32) -> Neighbourhood {
    let fixed = sorted_positions[member.slot].fixed;
    var progress: Progress;
    var sums: Sums;
    sums.nearest2 = 1.0;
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
        for (var rows = progress.crowded_rows; rows != 0u; rows &= rows - 1u) {
            add_sampled_row(&sums, perception_of(member, fixed), member, firstTrailingBit(rows), scale);
        }
    }
    let unit = select(1.0, scale, sampled);
    return Neighbourhood(
        unit * total_of(sums.push, sums.summands),
        unit * total_of(sums.overlap, sums.summands),
        unit * total_of(sums.velocity, sums.summands) * (VELOCITY_STEPS.x / VELOCITY_STEPS),
        unit * total_of(sums.offset, sums.summands),
        unit * total_of(vec3i(sums.weight), sums.summands).x,
        f32(sums.count) * select(1.0, scale * SUMMAND_UNIT, sampled),
        sums.nearest2 == 0.0,
        sampled,
    );
}
