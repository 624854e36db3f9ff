// Keeps a move in the water, whatever the forces ask.
//
// Each wall that the move would touch gives a plane, and the move becomes the nearest one that the last two planes
// allow. So a fish slides along a wall or a crease. Only a move that has been swept and found open is ever made.
// Then its nose and its tail are swept from there, and a wall that either meets pushes it back.
//
// Uses collision/placements, collision/shapes, collision/shores, collision/solids, collision/sweep, collision/walls,
// grid/slots, shared/leap, water/maps, water/swimmer, water/terrain.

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

// What is swept next. A fish with no wall within its own length is done after the first.
const AROUND = 0u;
const CENTRE = 1u;
const NOSE = 2u;
const TAIL = 3u;
const SWEPT = 4u;
// A body that shows through a wall is pushed back this many times in a step at most.
const NUDGES = 2u;

struct Move {
    wanted: vec3f,
    swell: f32,
    lift: i32, // by which the fish is first put back in the water
    first_stage: u32,
}

fn start_of(member: Member, planned: Move) -> Swimmer {
    return moved_by(swimmer_of(member, planned.swell), vec3i(0, planned.lift, 0));
}

fn half_length(fish: Swimmer) -> f32 {
    let species = &schools[fish.school].species;
    return 0.5 * drawn_length(species.body_length, species.size_variation, fish.seed);
}

fn body_reach(fish: Swimmer) -> f32 {
    return half_length(fish) + GIRTH * schools[fish.school].species.body_length;
}

fn probe_for(stage: u32, slot: u32, fish: Swimmer, travel: vec3f, ejects: bool) -> Probe {
    let body_length = schools[fish.school].species.body_length;
    let radius = CLEARANCE * body_length;
    var probe = Probe(travel, frame.dt, radius, 0.0, -DRAUGHT * body_length, 0.0, AT_ONCE, MOVE, ejects);
    if stage == AROUND {
        probe.radius = body_reach(fish);
        probe.decisive = 1.0;
        probe.kind = NEARNESS;
    } else if stage != CENTRE {
        let spine = direction_or(motions[slot].velocity, fish.heading) * select(-1.0, 1.0, stage == NOSE);
        probe = Probe(spine * half_length(fish), 0.0, GIRTH * body_length, 0.0, 0.25 * DRY, 0.0, AT_ONCE, MOVE, false);
    }
    return probe;
}

// Where a fish goes if a moving wall leaves it no room. Its own tank takes it along. Any other passes over it, well
// clear of rounding, so that `rescue` can tell whether it is then within a solid.
fn squeezed_by(wall: Wall, fish: Swimmer, body: u32) -> vec3f {
    let clearance = CLEARANCE * schools[fish.school].species.body_length;
    let left = wall.room - dot(wall.velocity, wall.normal) * frame.dt;
    let through = wall.normal * -select(0.0, max(left + 1.25 * clearance, 0.0), left < 0.0);
    return select(through, wall.velocity * frame.dt, body == tank_of(fish.school));
}

// Leaves the fish's new position in `positions`, where it holds no registers. False if no open move was found for a
// fish that needed one.
fn move_among_walls(member: Member, planned: Move) -> bool {
    let species = &schools[member.school].species;
    var stage = planned.first_stage;
    var travel = planned.wanted;
    var last = Plane();
    var carried = vec3f();
    var slides = 0u;
    var nudges = 0u;
    var is_made = false;
    var is_pressed = false;
    while stage < SWEPT && slides <= SLIDES + 1u {
        let start = start_of(member, planned);
        let surface = Plane(vec3f(0.0, -1.0, 0.0), min(start.local.y + CLEARANCE * species.body_length, 0.0));
        // A fish that cannot slide is carried by what pushes it.
        travel = select(travel, carried, slides > SLIDES);
        travel = to_metres(to_fixed(vec3f(travel.x, min(travel.y, -surface.bound), travel.z)));
        let fish = moved_by(start, to_fixed(travel * f32(stage >= NOSE)));
        let probe = probe_for(stage, member.slot, fish, travel, slides <= SLIDES);
        let touch = sweep_solids(fish, probe);
        var wall = Wall(touch.share, vec3f(), 0.0, vec3f());
        if stage != AROUND {
            wall = sweep(fish, probe, touch, site_at(fish)).wall;
        }

        let skin = SKIN * species.body_length;
        let onrush = dot(wall.velocity, wall.normal) * frame.dt;
        var plane = Plane(wall.normal, onrush - wall.room + skin);
        if wall.share >= 1.0 {
            positions[member.slot].fixed = fish.fixed + to_fixed(travel * f32(stage < NOSE));
            is_made = true;
            stage = select(stage + 1u, SWEPT, stage == AROUND || nudges == NUDGES || slides > SLIDES);
            continue;
        } else if stage >= NOSE {
            let farthest = max(onrush, 0.0) + species.max_speed * seconds_a_step(member.school);
            let depth = min(-dot(probe.travel, wall.normal) - wall.room, farthest);
            plane.bound = dot(travel, wall.normal) + max(depth, 0.0) + 0.1 * skin;
            nudges++;
        } else if stage == CENTRE {
            slides++;
            if wall.room < 0.0 {
                carried = horizontal(motions[member.slot].velocity.xz) * seconds_a_step(member.school);
                is_pressed = true;
            } else if any(wall.velocity != vec3f()) && !is_made {
                carried = wall.velocity * frame.dt + horizontal(wall.normal.xz) * skin;
                positions[member.slot].fixed = fish.fixed + to_fixed(squeezed_by(wall, fish, touch.body));
                is_pressed = true;
            }
        }
        travel = slide(travel, plane, last);
        travel = select(travel, slide(travel, plane, surface), travel.y > -surface.bound);
        last = plane;
        stage = CENTRE;
    }
    return !is_pressed || (is_made && slides <= SLIDES);
}

fn move_of(fish: Swimmer, swell: f32, site: Site, wanted: vec3f, is_falling: bool) -> Move {
    let body_length = schools[fish.school].species.body_length;
    let clearance = CLEARANCE * body_length;
    // A fish that the floor has risen over, or the surface has fallen past, is first put back between them.
    let strayed = height_in_water(fish.local.y, floor_of(site), clearance) - fish.local.y;
    let lift = select(0.0, strayed, abs(strayed) > 0.5 * clearance && !is_falling);
    let reach = body_reach(fish) + length(wanted);
    let is_afloat = is_floor_below(site, reach, min(fish.local.y + lift - reach, -DRAUGHT * body_length));
    return Move(wanted, swell, to_fixed(vec3f(lift)).y, select(CENTRE, AROUND, is_afloat));
}

// As `move_among_walls`, and false too if the fish had to be moved, or left, without a sweep.
fn backstop(member: Member, planned: Move) -> bool {
    let is_free = move_among_walls(member, planned);
    // The end is looked up as the next step will look it up, so that rounding cannot strand the fish or bury it.
    let clearance = CLEARANCE * schools[member.school].species.body_length;
    let fish = start_of(member, planned);
    let travel = difference(positions[member.slot].fixed, fish.fixed);
    let end = moved_by(fish, travel);
    let highest = min(surface_from(fish, travel) - 2.0 * clearance, end.local.y - 0.25 * clearance);
    let is_wet = floor_of(site_at(end)) <= highest;
    if !is_wet {
        positions[member.slot].fixed = fish.fixed;
    }
    return is_free && is_wet && planned.lift == 0;
}
