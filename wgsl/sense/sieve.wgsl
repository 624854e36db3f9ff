// Narrows a search to the slots that are nearly sure to be neighbours.
//
// Only a third of the candidates in a fish's nine runs are within its radius. So one word of each is read here, and
// what passes is kept as bit masks. The costly sums then run in one loop over all nine runs, in which the threads of a
// wave wait for each other's totals and not for each other's rows.
//
// Uses grid/search, grid/slots, shared/grid.

// A run is cut into pieces that fit a mask and do not wrap. Most searches have nine or fewer, and the last stays
// in registers. More workgroup memory than this would cost a GPU waves.
const SHORTLIST_ENTRIES = 8u * WORKGROUP_SIZE;
// The squared coarse distance that every neighbour is below. Rounding moves a difference by up to 1 along y and z, and
// with y's borrow by 1.5 along x; that is 2.07 in all. The spare byte adds up to 1 to the square.
const SIEVE_RADIUS = UNITS_PER_RADIUS / f32(1u << COARSE_SHIFT) + 2.25;
const SIEVE_LIMIT = i32(SIEVE_RADIUS * SIEVE_RADIUS) + 2;

// Pieces in which some candidate passed, as a first slot and a mask whose bit n stands for the slot n after that.
// A thread has every WORKGROUP_SIZE-th entry to itself. In registers, each use would be a chain of selects.
var<workgroup> shortlist: array<vec2u, SHORTLIST_ENTRIES>;

struct Listed {
    slots: u32,
    last_piece: vec2u,
}

struct Progress {
    next_row: u32,
    rest: Run,         // of the row before that
    crowded_rows: u32, // a bit for each row that was passed over
    longest_run: u32,
}

fn is_finished(progress: Progress) -> bool {
    return progress.rest.count == 0u && progress.next_row >= ROWS;
}

// What to subtract from stored coarse points. Half a unit along x centres the error that a borrow makes there.
fn sieve_origin(point: vec3i) -> u32 {
    return coarse_point(point - vec3i(1i << (COARSE_SHIFT - 1u), 0, 0));
}

fn shift_in(mask: u32, gap: u32) -> u32 {
    // Given one expression twice, naga declares one name twice in Metal.
    let twin = u32(gap);
    return (mask << 1u) | (u32(dot4I8Packed(gap, twin) - SIEVE_LIMIT) >> 31u);
}

// A bit for each slot of a piece that may be within the perception radius. The piece lies within eight aligned quads.
fn sieve(origin: u32, piece: Run) -> u32 {
    let first_quad = piece.slot / 4u;
    var quad = (piece.slot + max(piece.count, 1u) + 3u) / 4u;
    var mask = 0u;
    loop {
        quad--;
        let gaps = coarse_points[quad] - origin;
        mask = shift_in(shift_in(shift_in(shift_in(mask, gaps.w), gaps.z), gaps.y), gaps.x);
        continuing {
            break if quad <= first_quad;
        }
    }
    return extractBits(mask, piece.slot % 4u, piece.count);
}

fn take_piece(progress: ptr<function, Progress>, search: Search) -> Run {
    var rest = (*progress).rest;
    if rest.count == 0u {
        rest = span_run(search, row_span(search, (*progress).next_row));
        let crowded = rest.count > RUN_BOUND;
        (*progress).longest_run = max((*progress).longest_run, rest.count);
        rest.count = select(rest.count, 0u, crowded);
        (*progress).crowded_rows |= u32(crowded) << (*progress).next_row;
        (*progress).next_row++;
    }
    let first = wrap_slot(search, rest.slot);
    let count = min(rest.count, clamp(search.end_slot - first, 1u, 32u - first % 4u));
    (*progress).rest = Run(first + count, rest.count - count, 1.0);
    return Run(first, count, 1.0);
}

// Goes on with a search until it ends or the thread's shortlist is full. It leaves out the searcher's own slot.
fn fill_shortlist(progress: ptr<function, Progress>, member: Member, point: vec3i, thread: u32) -> Listed {
    let search = search_around(point, 1.0, member.school);
    let origin = sieve_origin(point);
    var end = thread;
    var listed: Listed;
    loop {
        shortlist[end] = listed.last_piece;
        end += min(listed.last_piece.y, 1u) * WORKGROUP_SIZE;
        let piece = take_piece(progress, search);
        let itself = select(0u, 1u << (member.slot - piece.slot), member.slot - piece.slot < 32u);
        listed.last_piece = vec2u(piece.slot, sieve(origin, piece) & ~itself);
        listed.slots += countOneBits(listed.last_piece.y);
        continuing {
            break if end >= SHORTLIST_ENTRIES || is_finished(*progress);
        }
    }
    // The sums read one entry ahead.
    if end < SHORTLIST_ENTRIES {
        shortlist[end] = vec2u();
    }
    return listed;
}
