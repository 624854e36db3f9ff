// What a wary fish sees of its school beyond its neighbours: one cell of it, if that is within sight.
//
// Over a group the glances add up to a pull toward the other groups in sight. A search of that radius would read
// hundreds of times as many fish, and a glance at a random place would nearly always find empty water.

// In perception radii. Mates that are nearer than the first belong to the fish's own group.
const GLANCE_FADE_IN = vec2f(2.0, 3.5);
const GLANCE_FADE_OUT = vec2f(10.0, 12.0);

// The mean direction of the fish in the cell, shortened for those that are near, or far.
fn glance(fish: Swimmer, species: Species) -> vec3f {
    let search = search_around(fish.fixed, 0.0, fish.school);
    // Which fish is in a slot depends on a race, but which cell it is in does not.
    let chosen = search.first_slot + hash(fish.character) % max(search.end_slot - search.first_slot, 1u);
    let cell = cell_of(point_in_grid(sorted_positions[chosen].fixed, fish.school), search.cells);
    let run = cell_sample(search, Span(cell, 1u), 0u);

    var sum = vec3i();
    for (var index = 0u; index < run.count; index++) {
        let offset = to_metres(sorted_positions[run.slot + index].fixed - fish.fixed) / species.perception_radius;
        let distance = length(offset);
        let seen = smoothstep(GLANCE_FADE_IN.x, GLANCE_FADE_IN.y, distance)
            - smoothstep(GLANCE_FADE_OUT.x, GLANCE_FADE_OUT.y, distance);
        sum += term(direction_or(offset, vec3f()) * seen);
    }
    return sum_of_terms(sum, i32(run.count)) / f32(max(run.count, 1u));
}
