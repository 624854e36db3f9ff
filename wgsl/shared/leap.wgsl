// Time for a school that may take several steps as one: a leap. A leap of one step gives the bits of a plain step.

fn seconds_a_step(school: u32) -> f32 {
    return frame.dt * f32(schools[school].leap);
}

// In the world's steps, as its leap begins.
fn school_age(school: u32) -> u32 {
    return frame.step - schools[school].birth;
}

// It goes up by one with each leap, for what a school does in turns.
fn leap_number(school: u32) -> u32 {
    return school_age(school) >> firstLeadingBit(schools[school].leap);
}

// How many times a clock that counts steps is at a whole number of periods in this leap.
fn laps_in_leap(clock: u32, period: u32, school: u32) -> u32 {
    return ((clock + period - 1u) % period + schools[school].leap) / period;
}
