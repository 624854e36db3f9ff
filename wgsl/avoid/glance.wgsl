// What a fish sees of its school beyond its neighbours: one cell of it, if that is within sight.
//
// Over a group the glances add up to a pull toward the other groups in sight. A search of that radius would read
// hundreds of times as many fish, and a glance at a random place would nearly always find empty water.
//
// Uses avoid/reach, grid/search, grid/slots, sense/reactions, shared/grid, shared/handover, shared/sums, water/swimmer.

struct Glance {
    offset: vec3f,   // to the middle of those that it sees
    velocity: vec3f, // their mean
    share: f32,      // of the cell's fish that it sees
}

// How much a glance counts in this step: for itself, and for the steps that the fish then skips.
fn attention_of(member: Member, alarm: u32) -> f32 {
    let school = &schools[member.school];
    let company = saturate(f32(neighbours_in(intents[member.slot].report)) / LONELY.y);
    let attention = select(school.species.gathering * mix(LONELY.x, 1.0, company), 1.0, alarm > 0u);
    return attention * f32(steps_a_glance(member.school, alarm));
}

fn glance(fish: Swimmer) -> Glance {
    let species = &schools[fish.school].species;
    let search = search_around(vec3i(), 0.0, fish.school);
    // Which fish is in a slot depends on a race, but which cell it is in does not.
    let chosen = first_slot(search) + hash(fish.seed) % max(whole_school(search).count, 1u);
    let cell = cell_of(point_in_grid(sorted_positions[chosen].fixed, fish.school), search.cells);
    let run = cell_sample(search, Span(cell, 1u), 0u);

    var offsets = vec3i();
    var velocities = vec3i();
    var weights = vec3i();
    var index = 0u;
    while index < run.count {
        let other = sorted_positions[run.slot + index];
        let offset = to_metres(difference(other.fixed, fish.fixed)) / species.perception_radius;
        let distance = length(offset);
        let in_sight = smoothstep(GLANCE_FADE_IN.x, GLANCE_FADE_IN.y, distance)
            - smoothstep(GLANCE_FADE_OUT.x, GLANCE_FADE_OUT.y, distance);
        // Held and stranded fish have no velocity, and draw nobody.
        let weight = select(in_sight, 0.0, all(velocity_steps(other.packed_velocity) == vec3f()));
        offsets += summand(offset * weight);
        velocities += summand(unpack_velocity(other.packed_velocity) * weight);
        weights += summand(vec3f(weight));
        index++;
    }
    let seen = total_of(weights, i32(run.count)).x;
    let offset = limit_length(total_of(offsets, i32(run.count)) / max(seen, SUMMAND_UNIT), GLANCE_FADE_OUT.y);
    let velocity = total_of(velocities, i32(run.count)) / max(seen, SUMMAND_UNIT);
    return Glance(offset * species.perception_radius, velocity * species.max_speed, seen / f32(max(run.count, 1u)));
}

// A wary fish falls in with the course of schoolmates farther off. Groups that only drew each other would meet head on,
// and pass. It needs no sight of them, so the two halves of a school do not diverge behind a pier.
fn fall_in(fish: Swimmer, mates: Glance) -> vec3f {
    let species = &schools[fish.school].species;
    let unmatched = mates.velocity - as_matched(fish.velocity, fish.school);
    let mismatch = limit_length(unmatched / species.cruise_speed, HEAD_ON);
    return species.cohesion * species.body_length * mates.share * FALL_IN * mismatch;
}

// It also makes for them, if it sees them.
fn rejoin(fish: Swimmer, mates: Glance) -> vec3f {
    let species = &schools[fish.school].species;
    let toward = direction_or(mates.offset, vec3f());
    let hurry = fish.heading * (CATCH_UP * dot(toward, fish.heading));
    return species.cohesion * species.body_length * mates.share * (toward + hurry);
}
