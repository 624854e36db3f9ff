// What the school table holds. `src/shaders.rs` writes `Species` from the table in `src/world/species.rs`.

// Where `drawn_leap` has the second of its numbers.
const AHEAD_SHIFT = 8u;

struct School {
    home: vec3i, // fixed-point; y is the water surface
    first: u32,  // the school owns the slots first .. first + count, and twice as many cells from 2 * first
    current: vec3f,
    count: u32,
    home_metres: vec2i, // x and z of the home, rounded down and not wrapped
    home_radius: f32,
    grid_scale: f32,  // grid units per fixed-point unit
    // The GPU writes these three. The parts of `bvh` that are in its vicinity, in each step that has vicinities:
    near_solids: vec4u,
    near_threats: vec2u,
    partners: vec2u,  // and the stretch of the schools' order that has all that it may meet
    leap: u32, // how many steps it takes in this one. The host writes one or zero, and a schedule any
    seed: u32,
    birth: u32,  // the step at which the school's age was zero
    serial: u32, // spawn order
    steering_at: u32, // where `lists` holds its `Steering`, its `Timing` and then its path
    roused_at: u32,   // a step that its fish come to from walls that may have been elsewhere
    fear_radius: f32, // zero unless it is a predator
    fear_scale: f32,  // cells of the predator grid per fixed-point unit
    look: u32,
    // Worked out from the species on the host, whose trigonometry is the same for every adapter.
    tan_quarter_turn: f32, // of the most that a fish turns in a step
    sin_max_pitch: f32,
    cos_half_view: f32,
    drawn_leap: u32,    // the length of the leap that it is drawn in, or zero; and its steps that are yet to come
    inside: u32,        // the placed mesh that it lives in, or more than there are
    wander_rate: u32,   // noise knots a step, in 16.16 fixed point
    burst_rate: u32,    // bursts a step, likewise; zero for a fish that has none
    groups: u32,
    affects: u32,       // the groups that it frightens and hunts
    path_pieces: u32,   // zero without a path
    species: Species,
}
