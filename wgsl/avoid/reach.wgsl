// How far a fish looks, and in which steps: what `scout` must know to spare it its feelers.
//
// Uses shared/leap, water/swimmer.

// A calm fish glances once in so many steps, a power of two. A wary one glances in every step, or in every other if
// they are shorter than this. Any rarer, its pull would be cut by its top acceleration.
const CALM_TURNS = 8u;
const SHORT_STEP = 0.02;

fn steps_a_glance(school: u32, alarm: u32) -> u32 {
    return select(CALM_TURNS, select(1u, 2u, seconds_a_step(school) < SHORT_STEP), alarm > 0u);
}

fn feeler_length(fish: Swimmer) -> f32 {
    let species = &schools[fish.school].species;
    return SIGHT * species.body_length + species.look_ahead * max(fish.speed, species.cruise_speed);
}

// How long a fish would take to swim so far.
fn seconds_for(fish: Swimmer, metres: f32) -> f32 {
    return metres / max(fish.speed, schools[fish.school].species.cruise_speed);
}

// A floor above this height is a shore.
fn shore_height(school: u32) -> f32 {
    let species = &schools[school].species;
    return -max(species.shallows, LEAST_SHALLOWS * species.body_length);
}

// The floor ahead of a fish counts for nothing below the first of these heights, and wholly above the second.
fn heeded_floor(fish: Swimmer) -> vec2f {
    let species = &schools[fish.school].species;
    let pressing = fish.local.y - max(species.shallows, FLOOR_MARGIN * species.body_length);
    return vec2f(pressing - SIGHT * species.body_length, pressing);
}
