// Finds the slots that may hold fish near a point: nine rows of one school's grid, each cut to the sphere.

struct Grid {
    counters: Counters,
    words: array<u32>,
}

@group(0) @binding(6) var<storage, read_write> grid: Grid;

const ROWS = 9u;

struct Search {
    point: vec3i,
    radius2: f32, // in grid units, with slack
    rows: u32,
    column: u32, // the column one row's width before the point
    cells: u32,
    first_cell: u32,
    first_slot: u32,
    end_slot: u32, // removed fish lie beyond
    to_slot: u32,  // added to a prefix sum, gives a slot
}

// Consecutive cells of a row. They may wrap round the end of the school's table.
struct Span {
    cell: u32,
    width: u32,
}

// Consecutive slots, each of which stands for `weight` fish. They may wrap from `end_slot` to `first_slot`.
struct Run {
    slot: u32,
    count: u32,
    weight: f32,
}

// `radius` is at most the school's reach.
fn search_around(fixed: vec3i, radius: f32, school: u32) -> Search {
    var search: Search;
    let units = radius / schools[school].reach * UNITS_PER_REACH + ROUNDING_SLACK;
    search.point = point_in_grid(fixed, school);
    search.radius2 = units * units;
    search.cells = cell_count(schools[school].count);
    search.rows = select(ROWS, 1u, search.cells == 1u);
    search.column = column_of(search.point.x - (1i << ROW_SHIFT), search.cells);
    search.first_slot = schools[school].first;
    search.first_cell = 2u * search.first_slot;
    search.to_slot = search.first_slot - grid.words[search.first_cell];
    search.end_slot = slot_of_cell(search, search.cells);
    return search;
}

fn slot_of_cell(search: Search, cell: u32) -> u32 {
    return grid.words[search.first_cell + cell] + search.to_slot;
}

fn row_span(search: Search, row: u32) -> Span {
    // Rows are taken from the point's far side to its near side, so threads in step read runs of like length.
    let within = search.point.yz & vec2i(255);
    let third = (row * 11u) >> 5u;
    let offset = (vec2i(vec2u(row - 3u * third, third)) - 1) * select(vec2i(-1), vec2i(1), within >= vec2i(128));
    let gap = vec2f(select(256 - within, within + 1, offset < vec2i(0)) * abs(offset));
    let half_chord2 = search.radius2 - dot(gap, gap);
    let half_chord = nearest_integers(vec3f(sqrt(max(half_chord2, 0.0)))).x;
    let ends = vec2u((search.point.x & 63) + 256 + vec2i(-half_chord, half_chord)) >> vec2u(CELL_SHIFT);

    let start = row_start((search.point.yz >> vec2u(ROW_SHIFT)) + offset, search.cells);
    let cell = wrap_cell(wrap_cell(start + search.column, search.cells) + ends.x, search.cells);
    let width = select(0u, ends.y - ends.x + 1u, half_chord2 >= 0.0);
    return Span(select(cell, 0u, search.cells == 1u), select(width, 1u, search.cells == 1u));
}

fn span_run(search: Search, span: Span) -> Run {
    let end = span.cell + span.width;
    let wraps = end > search.cells;
    let slot = slot_of_cell(search, span.cell);
    let end_slot = slot_of_cell(search, end - select(0u, search.cells, wraps));
    return Run(slot, end_slot - slot + select(0u, search.end_slot - search.first_slot, wraps), 1.0);
}

fn wrap_slot(search: Search, slot: u32) -> u32 {
    return select(slot, slot - (search.end_slot - search.first_slot), slot >= search.end_slot);
}

// One cell of a span: all its fish, or the sample at its front if it is crowded.
fn cell_sample(search: Search, span: Span, index: u32) -> Run {
    let run = span_run(search, Span(wrap_cell(span.cell + index, search.cells), 1u));
    if run.count <= CROWDED_CELL {
        return run;
    }
    return Run(run.slot, grid.words[sample_counters(run.slot)], f32(run.count) / f32(MEAN_SAMPLE));
}

// Sums over neighbours are integers, so that they do not depend on the order of a cell. Adding 48 to a term within
// ±16 leaves it, in units of 2^-18, in the low bits of the float: one fused multiply-add, and no conversion.
const TERM_BIAS = 48.0;
const TERM_BIAS_BITS = 0x42400000i;
const TERM_UNIT = 1.0 / 262144.0;

fn term(value: vec3f) -> vec3i {
    return bitcast<vec3i>(value + TERM_BIAS);
}

fn sum_of_terms(sum: vec3i, terms: i32) -> vec3f {
    return vec3f(sum - terms * TERM_BIAS_BITS) * TERM_UNIT;
}
