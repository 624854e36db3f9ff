// How a fish reads the water ahead: soundings along a line, and a search for a bearing that is open.

// Half a body's height, in body lengths: how near a fish's centre may come to the floor, the surface or an obstacle.
const CLEARANCE = 0.2;
// The least water that a fish will enter, in body lengths. It is stranded in less than twice the clearance.
const DRAUGHT = 0.5;
// Bearings are tried 30° apart.
const SEARCH_TURN = vec2f(0.8660254, 0.5);
const SEARCH_TURNS = 6u;
// Bounds for `open_bearing` that every cosine is above, and that none is.
const EITHER_SIDE = -2.0;
const ONE_SIDE = 2.0;
const MAX_PROBES = 12i;

// Heights are from the surface.
struct Water {
    site: Site,
    surface: f32,
    floor: f32,
}

struct Lookout {
    water: Water,
    metres: f32,
    width: f32,   // probes fall this many cells to the left and to the right in turn, which gives the line a body
    shallow: f32, // a floor above this is a shore
    height: f32,
    slope: f32,   // a floor that rises from the fish more steeply than this is a wall
}

struct Sounding {
    clear: f32, // the share of the line that is open
    floor: f32, // the highest floor in that share
}

fn water_at(place: Place, school: u32) -> Water {
    let site = site_at(map_point(place));
    let surface = to_metres(schools[school].home).y;
    return Water(site, surface, floor_of(site) - surface);
}

// It lies on the ground until the water comes back.
fn is_stranded(water: Water, species: Species) -> bool {
    return water.floor > -2.0 * CLEARANCE * species.body_length;
}

fn lookout_of(fish: Swimmer, water: Water, species: Species) -> Lookout {
    let metres = 2.0 * species.body_length + species.look_ahead * max(fish.speed, species.cruise_speed);
    let width = 0.5 * species.body_length * frame.terrain.cells_per_metre;
    // A fish that is already in the shallows only minds water that is shallower still.
    let wanted_depth = min(max(species.shallows, 1.2 * DRAUGHT * species.body_length), -0.97 * water.floor);
    return Lookout(water, metres, width, -wanted_depth, fish.local.y, 0.5 * schools[fish.school].sin_max_pitch);
}

// Whether the floor breaks the surface on the way to a point, as far as one trace reaches.
fn is_behind_land(water: Water, offset: vec3f) -> bool {
    let cells = horizontal(offset.xz) * frame.terrain.cells_per_metre;
    return highest_floor(water.site, limit_length(cells, 0.6 * f32(MAX_CELLS_CROSSED)).xz) >= water.surface;
}

// The stretch to the first probe is traced exactly, so that no bar is thin enough to hide in front of the nose.
fn sound(lookout: Lookout, bearing: vec2f) -> Sounding {
    var sounding = Sounding(1.0, lookout.water.floor);
    if !has_heightfield() {
        return sounding;
    }
    let cells = lookout.metres * frame.terrain.cells_per_metre;
    let probes = clamp(ceil(2.0 * cells), 3.0, f32(MAX_PROBES));
    let stride = bearing * (cells / probes);
    var aside = rotate(bearing, vec2f(0.0, lookout.width));
    var ground = highest_floor(lookout.water.site, limit_length(horizontal(stride), 8.0).xz);
    for (var index = 1; index <= MAX_PROBES; index++) {
        let probe = f32(index);
        let height = ground - lookout.water.surface;
        if height > min(lookout.shallow, lookout.height + lookout.slope * lookout.metres * probe / probes) {
            sounding.clear = (probe - 1.0) / probes;
            break;
        }
        sounding.floor = max(sounding.floor, height);
        if probe >= probes {
            break;
        }
        ground = floor_of(site_at(lookout.water.site.point + stride * (probe + 1.0) + aside));
        aside = -aside;
    }
    return sounding;
}

// The nearest open bearing to one that is blocked, or the most open one. It looks to `side` (±1) first, and to the
// other side too while the cosine of the turn is above `either_side_above`.
fn open_bearing(lookout: Lookout, blocked: vec2f, side: f32, either_side_above: f32) -> vec2f {
    var best = -blocked;
    var best_clear = 0.0;
    var turn = SEARCH_TURN;
    for (var tried = 0u; tried < 2u * SEARCH_TURNS && best_clear < 1.0; tried++) {
        let bearing = rotate(blocked, turn * vec2f(1.0, select(side, -side, tried % 2u == 1u)));
        let clear = sound(lookout, bearing).clear;
        if clear > best_clear {
            best = bearing;
            best_clear = clear;
        }
        if tried % 2u == 1u || turn.x <= either_side_above {
            turn = rotate(turn, SEARCH_TURN);
            tried |= 1u;
        }
    }
    return best;
}
