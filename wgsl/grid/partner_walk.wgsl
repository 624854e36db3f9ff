// Reads the schools' bounds, and walks the BVH over them.
//
// Uses grid/partners.

fn words_at(at: vec4u) -> vec4u {
    return vec4u(grid.words[at.x], grid.words[at.y], grid.words[at.z], grid.words[at.w]);
}

fn box_of(school: u32) -> vec4u {
    return widened(words_at(bounds_word(school) + vec4u(0u, 2u, 3u, 5u)), school_reach(school));
}

// The first place in the schools' order, from `first` on, that is under no box that misses this one. It may be `end`.
fn next_candidate(box: vec4u, first: u32, end: u32) -> u32 {
    var place = first;
    var most_level = 16u;
    while place < end {
        let level = min(min(countTrailingZeros(place), firstLeadingBit(end - place)) / 2u, most_level);
        if level == 0u {
            break;
        }
        let met = boxes_meet(box, words_at(box_word(place, level) + vec4u(0u, 1u, 2u, 3u)));
        place += select(1u << (2u * level), 0u, met);
        most_level = select(16u, level - 1u, met);
    }
    return place;
}
