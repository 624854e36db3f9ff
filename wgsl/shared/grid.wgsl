// Each school's grid: endless in space, and folded into a table of its own that is sized by its fish.
//
// Space is cut into rows along x, one perception radius high and wide, and each row into cells a quarter as long. A
// row's cells are consecutive in the table, so a search reads nine contiguous runs. Where a row starts is a linear hash
// of its y and z. A torus would need the school's shape to choose its sides, and would fold a long school onto itself.

// Grid units in a perception radius. Rows are 256 wide; the rest is slack for rounding positions to whole units.
const UNITS_PER_RADIUS: f32 = 252.0;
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
    // One product of floats rounds alike in every kernel, and is cheaper than the high word of an integer one.
    return u32(f32(share >> 9u) * (f32(cells) / 8388608.0));
}

fn column_of(x: i32, cells: u32) -> u32 {
    return u32((x >> CELL_SHIFT) + (1i << 26u)) % cells;
}

fn cell_of(point: vec3i, cells: u32) -> u32 {
    return wrap_cell(row_start(point.yz >> vec2u(ROW_SHIFT), cells) + column_of(point.x, cells), cells);
}

// A grid point modulo four rows, as the bytes x, y, spare and z, in units of four. One subtraction then serves all
// three axes, and one `dot4I8Packed` gives the squared distance.
const COARSE_SHIFT = 2u;
// Set in a stored coarse point, so that z borrows from the spare byte and not from y.
const COARSE_GUARD = 0x100u;

fn coarse_point(point: vec3i) -> u32 {
    let bytes = bitcast<vec3u>(point >> vec3u(COARSE_SHIFT)) & vec3u(0xffu);
    return (bytes.x << 24u) | (bytes.y << 16u) | bytes.z;
}
