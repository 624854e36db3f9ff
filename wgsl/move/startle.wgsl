// A startle, which a fright sets off and neighbours catch. It is brief, where the alarm is long.
//
// A fish catches a share of the highest that it sees, rounded down. So each link in a chain is weaker than the last,
// and a startle cannot feed on itself.
//
// Uses shared/handover, shared/leap, water/swimmer.

// As a share of 2^32. Its multiples are spread as evenly as can be.
const GOLDEN_RATIO = 0x9e3779b9u;

// From 0 to 1, and the same for a whole school.
fn step_dither(school: u32) -> f32 {
    return f32((leap_number(school) * GOLDEN_RATIO) >> 16u) / 65536.0;
}

// `own` and `seen` have their levels in their top bits, and so has the result. `seen` is the owner of its contact.
fn next_startle(fish: Swimmer, own: u32, seen: u32) -> u32 {
    let species = &schools[fish.school].species;
    let is_frightened = (seen & FRIGHTENED) != 0u;
    let caught = floor(species.contagion * f32(seen >> STARTLE_SHIFT));
    let goal = select(0.0, select(caught, f32(MAX_STARTLE), is_frightened), species.dart > 0.0);
    let level = f32(own >> STARTLE_SHIFT);
    let risen = level + (goal + 1.0 - level) * saturate(STARTLE_RISE * seconds_a_step(fish.school));
    // The one makes the faintest startle end, and not only shrink.
    let faded = level - (level + 1.0) * STARTLE_FADE * seconds_a_step(fish.school);
    // A step may change it by less than a level, so it is rounded up in some steps and down in others. All fish round
    // alike: if each drew for itself, the luckiest of a crowd would hold the rest up.
    let rounding = step_dither(fish.school);
    let next = select(max(floor(faded + rounding), goal), min(floor(risen + rounding), goal), goal > level);
    return u32(next) << STARTLE_SHIFT;
}
