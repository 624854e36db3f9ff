// Which other schools are near a fish, and what they are to it. `own` is the fish's school.
//
// Uses grid/partner_walk, grid/partners.

// The most fish of other schools that one fish examines. Schools later in the order are left out past it.
const STRANGER_BUDGET = 2048u;

// The corners of the box round a school, in metres from a point of `bounds_point`. They are rounded down.
fn bounds_of(school: u32, point: vec3u) -> mat2x3f {
    let at = bounds_word(school);
    let high = vec3u(grid.words[at], grid.words[at + 1u], grid.words[at + 2u]);
    let low = ~vec3u(grid.words[at + 3u], grid.words[at + 4u], grid.words[at + 5u]);
    return mat2x3f(vec3f(bitcast<vec3i>(low - point)), vec3f(bitcast<vec3i>(high - point)));
}

// How far outside a school's bounds a fish surely is, along the axis on which that is most, in metres.
fn distance_from_school(fixed: vec3i, own: u32, school: u32) -> f32 {
    let bounds = bounds_of(school, bounds_point(fixed, own));
    let outside = max(-bounds[1], bounds[0]) - 1.0;
    return max(outside.x, max(outside.y, outside.z));
}

// The next place in the schools' order whose school may come within so many metres of a fish, or reach it.
fn next_partner(fixed: vec3i, own: u32, metres: f32, first: u32) -> u32 {
    let point = bounds_point(fixed, own).xz;
    return next_candidate(widened(vec4u(point, ~point), metres), first, schools[own].partners.y);
}

fn frightens(predator: u32, prey: u32) -> bool {
    return (schools[predator].affects & schools[prey].groups) != 0u;
}

fn eats(predator: u32, prey: u32) -> bool {
    let species = &schools[predator].species;
    return species.bite > 0.0 && schools[prey].species.body_length < EDIBLE * species.body_length;
}
