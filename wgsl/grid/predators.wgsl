// A second grid for a large school of predators, by which prey find them out to the fear radius.
//
// The school's own grid is sized for what its fish perceive, and may be far too fine for that. This one's cells are two
// fear radii wide, so a search reads eight. They are hashed into buckets, each a population and a linked list.
//
// Uses grid/partners, shared/grid.

// A school has a bucket for so many fish, in whole groups of eight.
const FISH_PER_BUCKET = 8u;
// A bucket with more predators than this lists only a sample of them.
const CROWDED_BUCKET = 128u;
const MEAN_BUCKET_SAMPLE = 32u;

// Prey look at every fish of a smaller school.
fn has_predator_grid(index: u32) -> bool {
    let school = &schools[index];
    return school.fear_radius > 0.0 && has_partners(index) && school.count > SINGLE_CELL_FISH;
}

// Where a cell's bucket is, from the start of all buckets. The eight cells of a search differ in parity, so they never
// share one.
fn bucket_of(cell: vec3i, index: u32) -> u32 {
    let school = &schools[index];
    let block = bitcast<vec3u>(cell >> vec3u(1u));
    let group = hash(block.x + hash(block.y + hash(block.z))) % max(school.count / (8u * FISH_PER_BUCKET), 1u);
    let parity = dot(bitcast<vec3u>(cell) & vec3u(1u), vec3u(1u, 2u, 4u));
    return 2u * ((school.first + FISH_PER_BUCKET - 1u) / FISH_PER_BUCKET + 8u * group + parity);
}
