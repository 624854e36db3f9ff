// What `lists` holds of a school's time, after its `Steering`.

struct Timing {
    calming_steps: u32, // for the alarm to fall by one; zero for a fish that is never wary
    longest_leap: u32,  // that its species bears
    turn: u32,          // its leaps start at this step, and at every multiple of their length from there
    placings: u32,      // how many times the host has moved any of its fish
    carried: vec2i,     // how far its home has moved while the host kept it asleep
}

const TIMING_WORDS = 6u;

fn timing_of(school: u32) -> Timing {
    let at = schools[school].steering_at + STEERING_WORDS;
    let carried = bitcast<vec2i>(vec2u(lists[at + 4u], lists[at + 5u]));
    return Timing(lists[at], lists[at + 1u], lists[at + 2u], lists[at + 3u], carried);
}
