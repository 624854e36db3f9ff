// Narrows a search to the slots that are nearly sure to be neighbours.
//
// Only a third of the candidates in a fish's nine runs are within its radius. So one word of each is read here, and
// what passes is kept as bit masks. Reading every candidate's 16-byte record instead is slower by half or more.

// A run is cut into pieces that fit a mask and do not wrap. Most searches have nine or fewer.
const SHORTLIST_PIECES = 12u;

@group(0) @binding(7) var<storage, read_write> coarse_points: array<vec4u>;

// Pieces in which some candidate passed. Bit n of a mask stands for the slot n after its first.
struct Shortlist {
    firsts: array<u32, SHORTLIST_PIECES>,
    masks: array<u32, SHORTLIST_PIECES>,
    length: u32,
}

struct Progress {
    next_row: u32,
    rest: Run,         // of the row before that
    crowded_rows: u32, // a bit for each row that was passed over
}

fn is_finished(progress: Progress, search: Search) -> bool {
    return progress.rest.count == 0u && progress.next_row >= search.rows;
}

// A bit for each slot of a piece that may be within the search radius. The piece lies within eight aligned quads.
fn sieve(search: Search, piece: Run) -> u32 {
    let own = coarse_point(search.point);
    let limit = vec4i(nearest_integers(vec3f(search.radius2)).x);
    var quad = piece.slot / 4u + max((piece.slot % 4u + piece.count + 3u) / 4u, 1u);
    var mask = 0u;
    loop {
        quad--;
        let bits = select(vec4u(), vec4u(1u, 2u, 4u, 8u), coarse_distances2(coarse_points[quad], own) < limit);
        mask = (mask << 4u) | bits.x | bits.y | bits.z | bits.w;
        continuing {
            break if quad <= piece.slot / 4u;
        }
    }
    return extractBits(mask, piece.slot % 4u, piece.count);
}

fn take_piece(progress: ptr<function, Progress>, search: Search) -> Run {
    var rest = (*progress).rest;
    if rest.count == 0u {
        rest = span_run(search, row_span(search, (*progress).next_row));
        let crowded = rest.count > RUN_BOUND;
        rest.count = select(rest.count, 0u, crowded);
        (*progress).crowded_rows |= u32(crowded) << (*progress).next_row;
        (*progress).next_row++;
    }
    let first = wrap_slot(search, rest.slot);
    let count = min(rest.count, clamp(search.end_slot - first, 1u, 32u - first % 4u));
    (*progress).rest = Run(first + count, rest.count - count, 1.0);
    return Run(first, count, 1.0);
}

// Goes on with a search until it ends or the shortlist is full. It leaves out the searcher's own slot.
fn fill_shortlist(shortlist: ptr<function, Shortlist>, progress: ptr<function, Progress>, search: Search, own: u32) {
    var length = 0u;
    loop {
        let piece = take_piece(progress, search);
        let itself = select(0u, 1u << (own - piece.slot), own - piece.slot < 32u);
        let mask = sieve(search, piece) & ~itself;
        (*shortlist).firsts[length] = piece.slot;
        (*shortlist).masks[length] = mask;
        length += min(mask, 1u);
        continuing {
            break if length == SHORTLIST_PIECES || is_finished(*progress, search);
        }
    }
    (*shortlist).length = length;
}
