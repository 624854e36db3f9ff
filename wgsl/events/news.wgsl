// The events that the host has yet to take, in any order, and what each school remembers in order to raise its own.

const EVENTS = 8192u;

const EATEN = 0u;
const STARTLED = 1u;
const LURED = 2u;
const AGROUND = 3u;

// A fish, in a form that outlives its school.
struct Name {
    serial: u32,
    school: u32,
    id: u32,
}

struct Event {
    fixed: vec3i,
    step_and_kind: u32,
    home_metres: vec2i,
    fish: Name,
    by: Name,
}

struct NewsHead {
    written: atomic<u32>, // it passes EVENTS only in the step that fills the list
    lost_low: atomic<u32>,
    lost_high: atomic<u32>,
    overflow: atomic<u32>, // that step, as an event has it
}

struct Unrest {
    serial: atomic<u32>, // one more than that of the school that this is about, since a later one may have its index
    last_fright: atomic<u32>, // the school's age then
    first_fish: atomic<u32>,  // the complement of the least id that this step has frightened, or zero
}

struct News {
    head: NewsHead,
    events: array<Event, EVENTS>,
    unrest: array<Unrest>,
}
