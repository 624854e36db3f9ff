// When a fish bursts and when it glides. It is all drawn from its seed and its age, so it needs no memory.

// A burst lasts this share of its cycle, and starts at random within this range of it. So the time between two is from
// a half to one and a half periods.
const BURST_LENGTH = 0.21;
const BURST_STARTS = vec2f(0.25, 0.75);

struct Gait {
    phase: u32,  // cycles, in 16.16 fixed point
    since: f32,  // cycles since this cycle's burst began; below zero before it
    draw: vec3f, // this burst's random numbers
}

fn burst_draw(seed: u32, cycle: u32) -> vec3f {
    return random3(seed + DRAW_BURSTS + (cycle & 0xffffu));
}

fn burst_start(draw: vec3f) -> f32 {
    return mix(BURST_STARTS.x, BURST_STARTS.y, 0.5 + 0.5 * draw.z);
}

fn gait_at(seed: u32, age: u32, burst_rate: u32) -> Gait {
    let phase = age * burst_rate + hash(seed);
    let draw = burst_draw(seed, phase >> 16u);
    return Gait(phase, f32(phase & 0xffffu) / 65536.0 - burst_start(draw), draw);
}

// Smooth noise from -1 to 1, with a knot at each whole number of a phase in 16.16 fixed point.
fn smooth_noise(seed: u32, phase: u32) -> vec3f {
    let knots = (vec2u(phase >> 16u) + vec2u(0u, 1u)) & vec2u(0xffffu);
    return mix(random3(seed ^ knots.x), random3(seed ^ knots.y), smoothstep(0.0, 65536.0, f32(phase & 0xffffu)));
}
