// Each school's grid: endless in space, and folded into a table of its own that is sized by its fish.
//
// Space is cut into rows along x, one reach high and wide, and each row into cells a quarter of a reach long. A row's
// cells are consecutive in the table, so a search reads nine contiguous runs. Where a row starts is a linear hash of
// its y and z. A torus would need the school's shape to choose its sides, and would fold a long school onto itself.

// Grid units in one reach. Rows are 256 wide; the rest is slack for rounding positions down to whole units.
const UNITS_PER_REACH: f32 = 252.0;
const ROUNDING_SLACK = 2.5;
const ROW_SHIFT = 8u;
const CELL_SHIFT = 6u;

// Found by search, to fold cubes, sheets and ribbons of fish with the least overlap. Any two of nine adjacent rows
// start at least 0.089 of the table apart: 11 cells in the smallest table, so a search never meets a cell twice.
const ROW_HASH = vec2u(0x1706bce5u, 0x487f40a1u);
// A large school does not fit in a cache. With these, rows above each other are 0.0024 of the table apart, which is
// still thousands of cells, so a row that one search read is still at hand for the next two layers.
const LARGE_ROW_HASH = vec2u(0x009b79cbu, 0x673d68bfu);
const LARGE_TABLE = 1u << 20u;

// A school this small has one cell, since looking at everyone is cheaper than a search.
const SINGLE_CELL_FISH = 64u;

// A run longer than this is not read whole. Its cells are read one by one, and the crowded ones by sample.
const RUN_BOUND = 128u;
const CROWDED_CELL = 16u;
const MEAN_SAMPLE = 6u;

// One more cell follows these, for removed fish.
fn cell_count(fish: u32) -> u32 {
    return select(2u * fish - 1u, 1u, fish <= SINGLE_CELL_FISH);
}

fn grid_point(from_home: vec3i, scale: f32) -> vec3i {
    return vec3i(floor(vec3f(from_home) * scale));
}

// `cell` modulo `cells`, for a cell below twice that.
fn wrap_cell(cell: u32, cells: u32) -> u32 {
    return min(cell, cell - cells);
}

fn row_start(row: vec2i, cells: u32) -> u32 {
    let share = dot(bitcast<vec2u>(row), select(ROW_HASH, LARGE_ROW_HASH, cells > LARGE_TABLE));
    // The high word of share * cells.
    let high = vec2u(share, cells) >> vec2u(16u);
    let low = vec2u(share, cells) & vec2u(0xffffu);
    return high.x * high.y + ((high.x * low.y) >> 16u) + ((low.x * high.y) >> 16u);
}

fn column_of(x: i32, cells: u32) -> u32 {
    return u32((x >> CELL_SHIFT) + (1i << 26u)) % cells;
}

fn cell_of(point: vec3i, cells: u32) -> u32 {
    return wrap_cell(row_start(point.yz >> vec2u(ROW_SHIFT), cells) + column_of(point.x, cells), cells);
}

// A grid point modulo four rows, in one word: three 10-bit fields with a spare bit between them.
fn coarse_point(point: vec3i) -> u32 {
    let fields = bitcast<vec3u>(point) & vec3u(1023u);
    return (fields.x << 22u) | (fields.y << 11u) | fields.z;
}

// Set in a stored coarse point, so that one subtraction serves all three fields with no borrow between them.
const COARSE_GUARDS = 0x200400u;

// Squared distances in grid units, four at a time. They are too small for points far apart, and never too large.
fn coarse_distances2(stored: vec4u, own: u32) -> vec4i {
    let gaps = bitcast<vec4i>(stored - own);
    let x = gaps >> vec4u(22u);
    let y = (gaps << vec4u(11u)) >> vec4u(22u);
    let z = (gaps << vec4u(22u)) >> vec4u(22u);
    return x * x + y * y + z * z;
}
