// Whether the ground lies between a fish and a point.
//
// Uses water/maps, water/swimmer, water/tiles.

// The ground is sampled twice in each cell of the way, and at most so many times.
const GROUND_SAMPLES = 48u;

// Ground without data hides nothing, and nor does ground that the point is under.
fn is_behind_the_ground(fish: Swimmer, offset: vec3f) -> bool {
    if !has_heightfield() {
        return false;
    }
    let height = fish.level + fish.local.y;
    if greatest_near(frame.terrain, floor_tiles, fish, length(offset.xz), -DRY) < height + min(offset.y, 0.0) {
        return false;
    }
    let start = map_point(frame.terrain, fish.fixed, fish.school);
    let cells = offset.xz * frame.terrain.cells_per_metre;
    let samples = min(u32(2.0 * length(cells)) + 2u, GROUND_SAMPLES);
    var sample = samples;
    while sample > 0u {
        let share = f32(sample) / f32(samples);
        let point = start.zw + cells * share;
        let ground = height_on(cell_of_map(frame.terrain, heights, start.xy + floor(point)), point - floor(point));
        if ground > height + offset.y * share && ground < 0.5 * DRY {
            return sample < samples;
        }
        sample--;
    }
    return false;
}
