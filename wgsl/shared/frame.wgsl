// What the host tells each step, and the counters that the step keeps for it.

struct Terrain {
    origin_metres: vec2i,
    origin_fraction: vec2f,
    samples: vec2f, // zero where there is no heightfield
    wrap: vec2f,    // the texel that holds the first sample
    cells_per_metre: f32,
    flat_floor: f32,
    cell_metres: i32, // the size of a cell, as whole metres and the rest
    cell_fraction: f32,
}

struct Frame {
    epochs: vec2u, // they differ if an upload is missing, and nothing may then be done
    step: u32,
    dt: f32,
    terrain: Terrain,
    surface: Terrain,
    // Where `lists` has these, and how many slots or workgroups they come to.
    awake_blocks: vec2u,
    small_blocks: vec2u, // those that hold a small school
    large_groups: vec2u,
    samples_at: u32,   // where the grid has two counters for each crowded cell
    predators_at: u32, // where it has the buckets of the predator grids
    bounds_at: u32,    // where it has six bounds for each school
    tiles_at: u32,     // where it has the scan's partial sums
    scratch_at: u32,   // where it has a word for each slot: a rank, then a predator's link, then a neighbour count
    extents_at: u32,   // where `trees` has the lowest and highest point of each placed mesh
    threats: vec2u,    // where it has the trees of threats, from and to
    solids: vec2u,     // and those of obstacles and placed meshes
    flows: vec2u,      // and of flows
    placed_meshes: u32,
    time: f32,
    vicinity: f32, // half its width, in home radii; zero in a step that finds none
    has_force: u32,
    padding: vec2u,
    force_uniforms: array<vec4f, 8>,
}

// The head of the grid buffer.
struct Counters {
    sampled: u32,
    most_sampled: u32,
    clamps_low: u32,
    clamps_high: u32,
}

// The grid buffer, for the kernels that only read it.
struct Grid {
    counters: Counters,
    words: array<u32>,
}

struct AtomicCounters {
    sampled: atomic<u32>,
    most_sampled: atomic<u32>,
    clamps_low: atomic<u32>,
    clamps_high: atomic<u32>,
}

struct AtomicGrid {
    counters: AtomicCounters,
    words: array<atomic<u32>>,
}
