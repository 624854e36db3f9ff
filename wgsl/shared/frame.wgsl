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

// Where the grid buffer's words hold each thing. Its cells come first.
struct GridRegions {
    padding: vec3u,
    crowd_counters: u32,   // two for each crowded cell
    predator_buckets: u32, // a population and the head of a list, for each
    school_bounds: u32,    // six for each school
    school_boxes: u32,     // four for each node of the BVH over the schools
    tile_sums: u32,        // the scan's
    // A word for each slot. No two of these are in use at once, so they share their memory.
    ranks: u32,            // within a cell: from `bin` to `sort`
    predator_links: u32,   // from `link_predators` to `sense_danger`
    claims: u32,           // from `claim` to `swallow`
    neighbour_counts: u32, // from `scout` to the census
}

struct Viewpoint {
    metres: vec3i,
    full_rate_within: f32,
    padding: vec3u,
    sleep_beyond: f32,
}

const VIEWPOINTS = 16u;

struct Frame {
    epochs: vec2u, // they differ if an upload is missing, and nothing may then be done
    step: u32,
    dt: f32,
    terrain: Terrain,
    surface: Terrain,
    // Where `lists` has these, and how many slots, workgroups or schools they come to.
    awake_blocks: vec2u,
    small_blocks: vec2u, // those that hold a small school
    large_groups: vec2u,
    school_order: vec2u,
    threats: vec2u, // where `bvh` has the BVHs of threats, from and to
    flows: vec2u,   // and of flows
    solids: vec3u,  // and of obstacles and placed meshes: those that rest, and then those that move
    placements_at: u32,
    placed_meshes: u32,
    time: f32,
    vicinity: f32, // half its width, in home radii; zero in a step that finds none
    has_force: u32,
    hunters: vec2u, // where `lists` has them, and how many threads they come to
    drives_at: u32, // where `memories` has the drives; zero until any fish can have one
    any_fresh: u32, // whether a solid has just appeared or jumped, or a school has been roused
    force_uniforms: array<vec4f, 8>,
    regions: GridRegions,
    padding: vec2u,
    is_scheduled: u32, // whether the GPU says which schools step
    viewpoint_count: u32,
    viewpoints: array<Viewpoint, VIEWPOINTS>,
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
