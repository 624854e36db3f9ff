// How a fish reads the water ahead: soundings along a line, and a search for a bearing that is open.

// Half a body's height, in body lengths: how near a fish's centre may come to the floor, the surface or an obstacle.
const CLEARANCE = 0.2;
// The least water that a fish will enter, in body lengths. It is stranded in less than twice the clearance.
const DRAUGHT = 0.5;
// Bearings are tried 30° apart.
const SEARCH_TURN = vec2f(0.8660254, 0.5);
const SEARCH_TURNS = 6u;

// Heights are from the surface.
struct Water {
    point: vec2f, // the fish, on the map
    surface: f32,
    floor: f32,
}

struct Lookout {
    water: Water,
    reach: f32,   // in cells
    probes: f32,
    shallow: f32, // a floor above this is a shore
    height: f32,
    climb: f32,   // a floor that rises more than this over the reach is a wall
}

struct Sounding {
    clear: f32, // the share of the reach that is open
    floor: f32, // the highest floor in that share
}

fn water_at(place: Place, school: u32) -> Water {
    let point = map_point(place);
    let surface = to_metres(schools[school].home).y;
    return Water(point, surface, floor_at(point) - surface);
}

fn lookout_of(fish: Swimmer, water: Water, species: Species) -> Lookout {
    let metres = 2.0 * species.body_length + species.look_ahead * max(fish.speed, species.cruise_speed);
    let reach = metres * inputs.frame.terrain.cells_per_metre;
    // A fish that is already in the shallows only minds water that is shallower still.
    let wanted_depth = max(min(species.shallows, -0.95 * water.floor), 1.2 * DRAUGHT * species.body_length);
    let probes = select(0.0, clamp(ceil(2.0 * reach), 3.0, 12.0), has_heightfield());
    return Lookout(water, reach, probes, -wanted_depth, fish.local.y, 0.5 * species.sin_max_pitch * metres);
}

fn sound(lookout: Lookout, bearing: vec2f) -> Sounding {
    var sounding = Sounding(1.0, lookout.water.floor);
    for (var probe = 1.0; probe <= lookout.probes; probe += 1.0) {
        let share = probe / lookout.probes;
        let height = floor_at(lookout.water.point + bearing * (lookout.reach * share)) - lookout.water.surface;
        if height > min(lookout.shallow, lookout.height + lookout.climb * share) {
            sounding.clear = (probe - 1.0) / lookout.probes;
            break;
        }
        sounding.floor = max(sounding.floor, height);
    }
    return sounding;
}

// The nearest open bearing to one that is blocked, or the most open one. It looks to `side` (±1) first, and with
// `either_side` to the other too.
fn open_bearing(lookout: Lookout, blocked: vec2f, side: f32, either_side: bool) -> vec2f {
    var best = -blocked;
    var best_clear = 0.0;
    var turn = SEARCH_TURN;
    for (var tried = 0u; tried < 2u * SEARCH_TURNS && best_clear < 1.0; tried += select(2u, 1u, either_side)) {
        let bearing = rotate(blocked, turn * vec2f(1.0, select(side, -side, tried % 2u == 1u)));
        let clear = sound(lookout, bearing).clear;
        if clear > best_clear {
            best = bearing;
            best_clear = clear;
        }
        if tried % 2u == 1u || !either_side {
            turn = rotate(turn, SEARCH_TURN);
        }
    }
    return best;
}
