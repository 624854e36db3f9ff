// Keeps a move in the water, whatever the forces ask.
//
// Each wall that the move would touch gives a plane, and the move becomes the nearest one that the last two planes
// allow. So a fish slides along a wall or a crease. Only a move that has been swept and found open is ever made.
//
// Uses collision/solids, collision/walls, water/swimmer, water/terrain.

const SLIDES = 4u;

// Moves whose dot product with the normal is at least the bound are allowed.
struct Plane {
    normal: vec3f,
    bound: f32,
}

// The nearest move to `wanted` that lies on plane `a`, and that `b` allows unless the two all but face each other.
fn slide(wanted: vec3f, a: Plane, b: Plane) -> vec3f {
    let on_a = wanted + a.normal * max(a.bound - dot(wanted, a.normal), 0.0);
    let along_a = b.normal - a.normal * dot(a.normal, b.normal);
    let sine2 = dot(along_a, along_a);
    return on_a + along_a * select(0.0, max(b.bound - dot(on_a, b.normal), 0.0) / sine2, sine2 > NARROWEST_WEDGE);
}

// The move that the walls allow.
fn move_among_walls(fish: Swimmer, site: Site, wanted: vec3f) -> vec3i {
    let body_length = schools[fish.school].species.body_length;
    let clearance = CLEARANCE * body_length;
    let surface = Plane(vec3f(0.0, -1.0, 0.0), min(fish.local.y + clearance, 0.0));
    var travel = wanted;
    var last = surface;
    var carried = vec3f();
    var slides = 0u;
    while slides <= SLIDES + 1u {
        // A fish that cannot slide is carried by what pushes it. If that leaves no room either, the water wins.
        travel = select(travel, carried, slides > SLIDES);
        let rounded = to_fixed(vec3f(travel.x, min(travel.y, -surface.bound), travel.z));
        let probe =
            Probe(to_metres(rounded), frame.dt, clearance, 0.0, -DRAUGHT * body_length, 0.0, true, slides <= SLIDES);
        let wall = sweep(fish, probe, sweep_solids(fish, probe), site).wall;
        if wall.share >= 1.0 {
            return rounded;
        }
        let plane = Plane(wall.normal, dot(wall.velocity, wall.normal) * frame.dt - wall.room + SKIN * body_length);
        travel = slide(travel, plane, last);
        travel = select(travel, slide(travel, plane, surface), travel.y > -surface.bound);
        last = plane;
        if wall.room < 0.0 {
            carried = horizontal(wanted.xz);
        } else if any(wall.velocity != vec3f()) {
            carried = wall.velocity * frame.dt + horizontal(wall.normal.xz) * (SKIN * body_length);
        }
        slides++;
    }
    return vec3i();
}

fn backstop(swimmer: Swimmer, site: Site, wanted: vec3f) -> vec3i {
    // A fish that the floor has risen over, or the surface has fallen past, is first put back between them.
    var fish = swimmer;
    let clearance = CLEARANCE * schools[fish.school].species.body_length;
    let strayed = height_in_water(fish.local.y, floor_of(site), clearance) - fish.local.y;
    let lift = to_fixed(vec3f(0.0, select(0.0, strayed, abs(strayed) > 0.5 * clearance), 0.0));
    fish.fixed += lift;
    fish.local += to_metres(lift);

    // The end is looked up as the next step will look it up, so that rounding cannot strand the fish or bury it.
    let travel = move_among_walls(fish, site, wanted);
    let ground = floor_near(site, fish.fixed + travel, fish.school);
    let surface = surface_from(fish, travel);
    let is_wet = ground <= min(surface - 2.0 * clearance, fish.local.y + to_metres(travel).y - 0.25 * clearance);
    return lift + select(vec3i(), travel, is_wet);
}
