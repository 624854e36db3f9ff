// Which schools may meet, by where their fish are.
//
// The host lists the awake schools in Morton order of their homes. Each four of that list, each sixteen and so on have
// a box round their fish, which makes a BVH that is refitted in every step and never built. A school that strays widens
// the boxes above it, and costs walks a few more nodes. Any two schools keep their order whatever others there are.

// Whole metres are biased by this, to be positive. A box is the greatest of those and of their complements, so that one
// that has been cleared holds nothing.
const BOUNDS_BIAS = 1u << 30u;
// The most other schools that a school or a fish looks at.
const OVERLAPPING_SCHOOLS = 1024u;

fn bounds_point(fixed: vec3i, school: u32) -> vec3u {
    let metres = place_of(fixed, schools[school].home_metres).metres;
    return bitcast<vec3u>(metres) + BOUNDS_BIAS;
}

fn bounds_word(school: u32) -> u32 {
    return frame.regions.school_bounds + 6u * school;
}

// The levels lie coarsest first, each at an index that is its own room.
fn box_word(place: u32, level: u32) -> u32 {
    let leaves = 2u << firstLeadingBit(frame.school_order.y - 1u);
    return frame.regions.school_boxes + 4u * ((leaves + place) >> (2u * level));
}

fn school_in_order(place: u32) -> u32 {
    return lists[frame.school_order.x + place];
}

fn has_partners(school: u32) -> bool {
    return schools[school].partners.y > 0u;
}

// The farthest that its fish sense others, or are sensed.
fn school_reach(school: u32) -> f32 {
    return schools[school].species.perception_radius + schools[school].fear_radius;
}

// A box on the map, widened by so many metres and by the rounding of both its sides.
fn widened(box: vec4u, metres: f32) -> vec4u {
    return select(box + u32(metres) + 2u, vec4u(), box.x == 0u);
}

fn boxes_meet(a: vec4u, b: vec4u) -> bool {
    return all(a.xy >= ~b.zw) && all(b.xy >= ~a.zw);
}
