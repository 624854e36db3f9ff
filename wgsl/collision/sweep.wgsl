// Sweeps a probe against every kind of wall.
//
// Uses collision/shores, collision/solids, collision/walls, water/swimmer, water/terrain.

// `touch` is what `sweep_solids` found. That needs many registers, so a caller may want to find the site after it.
fn sweep(fish: Swimmer, probe: Probe, touch: Touch, site: Site) -> Sweep {
    var found = sweep_floor(fish, site, probe);
    if touch.share < found.wall.share {
        found.wall = wall_across(probe.travel, max(touch.share, 0.0));
        found.is_solid = true;
        if touch.body != 0u {
            found.wall = wall_at(touch, fish, probe);
        }
    }
    return found;
}
