// What the GPU remembers of each school while there are viewpoints.
//
// A leap takes a school ahead of the world, and it is drawn on its way there until the world catches up. If it is
// needed sooner, its fish are put back to where they are drawn. So no rate waits for a leap to end, and no fish jumps.

struct Stride {
    // The box round its fish as its last leap began, in the form of `bounds_point`. It is empty if all are zero.
    high: vec3u,
    serial: u32, // of its school, plus one
    not_low: vec3u,
    placings: u32, // that the box has seen
    home: vec2i,   // x and z, as of
    seen_at: u32,  // this step
    reached: u32,  // the step that its fish have come to
    leap: u32,     // the length of its last, or zero while it sleeps
    // What `settle` does to its fish in this step: the share of their leap that it undoes, and how far it carries them.
    undone: f32,
    carry: vec2i,
}

const LONGEST_LEAP = 8u;

// How many steps its fish are ahead of this one. They are not behind, even after steps that were lost.
fn steps_ahead(stride: Stride, step: u32) -> u32 {
    let ahead = stride.reached - step;
    return select(0u, ahead, ahead <= stride.leap);
}
