// Finds the slots that may hold fish near a point: nine rows of one school's grid, each cut to the sphere.
//
// Uses grid/slots, shared/grid.

const ROWS = 9u;
const WIDEST_SPAN = 9u;
// Each row's y and z offset, two bits each from the top: 1 toward the nearer edge of the point's own row, -1 away.
// Rows are taken by nearness and not by side, so that threads in step read runs of like length.
const ROW_OFFSETS = vec2u(0x11cdc000u, 0x0537c000u);

struct Search {
    row: vec2i,
    off_centre: vec2f, // of the point in its row, in grid units
    along: f32,        // the point's x in cells, from `column`
    radius2: f32,      // in grid units, with slack
    column: u32,       // the column one row's width before the point's
    cells: u32,
    first_cell: u32,
    to_slot: u32,  // added to a prefix sum, gives a slot
    end_slot: u32, // removed fish lie beyond
}

// Consecutive cells of a row. They may wrap round the end of the school's table.
struct Span {
    cell: u32,
    width: u32,
}

// Consecutive slots, each of which stands for `weight` fish. They may wrap from `end_slot` to the school's first.
struct Run {
    slot: u32,
    count: u32,
    weight: f32,
}

// `radius` is in the school's perception radii, and at most one.
fn search_around(point: vec3i, radius: f32, school: u32) -> Search {
    var search: Search;
    let units = radius * UNITS_PER_RADIUS + ROUNDING_SLACK;
    search.row = point.yz >> vec2u(ROW_SHIFT);
    search.off_centre = vec2f(point.yz & vec2i(255)) - 127.5;
    search.along = f32((point.x & 63) + 256) / 64.0;
    search.radius2 = units * units;
    search.cells = cell_count(schools[school].count);
    search.column = column_of(point.x - (1i << ROW_SHIFT), search.cells);
    search.first_cell = 2u * schools[school].first;
    search.to_slot = schools[school].first - grid.words[search.first_cell];
    search.end_slot = slot_of_cell(search, search.cells);
    return search;
}

fn first_slot(search: Search) -> u32 {
    return search.first_cell / 2u;
}

// Every fish of the school. A search of a school with one cell reads this, and no rows.
fn whole_school(search: Search) -> Run {
    return Run(first_slot(search), search.end_slot - first_slot(search), 1.0);
}

fn slot_of_cell(search: Search, cell: u32) -> u32 {
    return grid.words[search.first_cell + cell] + search.to_slot;
}

fn row_span(search: Search, row: u32) -> Span {
    let nearer = bitcast<vec2i>(ROW_OFFSETS << vec2u(2u * row)) >> vec2u(30u);
    let gap = vec2f(nearer) * abs(search.off_centre) - abs(vec2f(nearer)) * 128.5;
    let half_chord2 = search.radius2 - dot(gap, gap);
    let half_chord = sqrt(max(half_chord2, 0.0)) / 64.0;
    let ends = vec2u(search.along + vec2f(-half_chord, half_chord));

    let start = row_start(search.row + select(nearer, -nearer, search.off_centre < vec2f()), search.cells);
    let cell = wrap_cell(wrap_cell(start + search.column, search.cells) + ends.x, search.cells);
    return Span(cell, select(0u, ends.y - ends.x + 1u, half_chord2 >= 0.0));
}

fn span_run(search: Search, span: Span) -> Run {
    let end = span.cell + span.width;
    let wraps = end > search.cells;
    let slot = slot_of_cell(search, span.cell);
    let end_slot = slot_of_cell(search, end - select(0u, search.cells, wraps));
    return Run(slot, end_slot - slot + select(0u, whole_school(search).count, wraps), 1.0);
}

fn wrap_slot(search: Search, slot: u32) -> u32 {
    return select(slot, slot - whole_school(search).count, slot >= search.end_slot);
}

// One cell of a span: all its fish, or the sample at its front if it is crowded.
fn cell_sample(search: Search, span: Span, index: u32) -> Run {
    let run = span_run(search, Span(wrap_cell(span.cell + index, search.cells), 1u));
    if run.count <= CROWDED_CELL {
        return run;
    }
    return Run(run.slot, grid.words[sample_counters(run.slot)], f32(run.count) / f32(MEAN_SAMPLE));
}
