// What a fish is busy with: three timers and the phase of its hunt, in a word that stays with its id.
//
// Uses shared/leap.

// Each timer has ten bits, and counts down in ticks.
const TICKS_A_SECOND = 8.0;
const MOST_TICKS = 1023u;
const TIMER_SHIFTS = vec3u(0u, 10u, 20u);
const PHASE_SHIFT = 30u;

const STALKING = 0u;
const RUSHING = 1u;
const RESTING = 2u;

struct Drives {
    hiding: u32,  // until it leaves a refuge
    feeding: u32, // until it is hungry again
    hunting: u32, // until its phase may end
    phase: u32,
}

fn drives_word(school: u32, tag: u32) -> u32 {
    return frame.drives_at + schools[school].first + (tag & ID_MASK);
}

fn unpack_drives(word: u32) -> Drives {
    let timers = (vec3u(word) >> TIMER_SHIFTS) & vec3u(MOST_TICKS);
    return Drives(timers.x, timers.y, timers.z, word >> PHASE_SHIFT);
}

fn pack_drives(drives: Drives) -> u32 {
    let timers = vec3u(drives.hiding, drives.feeding, drives.hunting) << TIMER_SHIFTS;
    return dot(timers, vec3u(1u)) | (drives.phase << PHASE_SHIFT);
}

fn ticks_in(seconds: f32) -> u32 {
    return min(u32(seconds * TICKS_A_SECOND + 0.49), MOST_TICKS);
}

// A timer after this step.
fn run_down(timer: u32, school: u32) -> u32 {
    let rate = u32(frame.dt * (TICKS_A_SECOND * 65536.0));
    let ticks = (((school_age(school) * rate) & 0xffffu) + rate * schools[school].leap) >> 16u;
    return timer - min(timer, ticks);
}
