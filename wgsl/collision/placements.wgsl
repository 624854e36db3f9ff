// What `bvh` says of each placed mesh by its place in the list, for the schools that live in one.

fn is_inside(school: u32) -> bool {
    return schools[school].inside < frame.placed_meshes;
}

// The world heights of the lowest and the highest point of a school's tank.
fn tank_heights(school: u32) -> vec2f {
    return bitcast<vec2f>(bvh[frame.placements_at + schools[school].inside].xy);
}

// Where that is in `bvh`, or zero if the school has none.
fn tank_of(school: u32) -> u32 {
    return select(0u, bvh[frame.placements_at + min(schools[school].inside, frame.placed_meshes)].z, is_inside(school));
}
