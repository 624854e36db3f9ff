// Casts feelers from the fish: to its far schoolmates, back into its home, ahead, and for a way round what is
// there.
//
// One loop takes all the lines, so that the kernel holds one copy of `sweep`. Three took FXC six times as long.
//
// Uses avoid/reach, collision/shapes, collision/solids, collision/sweep, collision/walls, grid/slots, steer/homing,
// water/maps, water/swimmer, water/terrain.

// The lines, in the order that they are taken. The first two ways round are one turn to each side, and the next two one
// turn up and down, or the other way about. The rest turn farther to each side.
const TO_MATES = 0u;
const TO_HOME = 1u;
const AHEAD = 4u;
const WAYS_ROUND = 5u;
const LINES = WAYS_ROUND + 14u;
// Just under 30°, so that even the sixth turn is to one side. Straight back, rounding would choose the side.
const SEARCH_TURN = 0.518;

struct Feelers {
    sees_mates: bool,
    way_home: u32, // the line that leads into its home over open water, or zero
    ahead: f32,    // the open share of the line ahead
    rise: f32,     // of the floor in that share, as far as the fish heeds it
    recoil: vec3f, // the velocity that the fish wants away from the wall there
    best: u32,     // the nearest line to that which is open or, with none, the most open one
    space: f32,    // its open share
    // The way round to try first, in turns: about one, to the side that the slant of the wall ahead favours.
    first: f32,
    climb: f32, // 1 for over, -1 for under, 0 for neither, and doubled if that comes before the sides
}

fn turns_in(line: u32) -> f32 {
    return select(f32(max((line - WAYS_ROUND) / 2u, 1u)), 0.0, line < WAYS_ROUND);
}

fn is_vertical(line: u32, feelers: Feelers) -> bool {
    return (line - WAYS_ROUND) / 2u == u32(abs(feelers.climb) < 2.0);
}

// The direction of the line ahead, or of a way round.
fn way_of(fish: Swimmer, line: u32, feelers: Feelers) -> vec3f {
    let flip = select(-1.0, 1.0, (line - WAYS_ROUND) % 2u == 0u);
    let steepest = schools[fish.school].sin_max_pitch;
    let climb = clamp(fish.heading.y + flip * sign(feelers.climb) * sin(SEARCH_TURN), -steepest, steepest);
    let rise = select(select(0.0, climb, is_vertical(line, feelers)), fish.heading.y, line == AHEAD);
    let turns = feelers.first + sign(feelers.first) * (flip * turns_in(line) - 1.0);
    let angle = select(turns * SEARCH_TURN, 0.0, line == AHEAD || is_vertical(line, feelers));
    let level = rotate(fish.bearing, vec2f(cos(angle), sin(angle))) * sqrt(saturate(1.0 - rise * rise));
    return vec3f(level.x, rise, level.y);
}

// The floor and the surface of open water are left to `depth`. A feeler stays between them, and climbs what it can.
fn feeler_along(fish: Swimmer, offset: vec3f) -> Probe {
    let body = schools[fish.school].species.body_length;
    let metres = length(offset);
    let climb = min(offset.y, max(-DRAUGHT * body - fish.local.y, 0.0));
    return Probe(
        vec3f(offset.x, climb, offset.z),
        seconds_for(fish, metres),
        FEELER_RADIUS * body,
        FEELER_SPREAD * body,
        shore_height(fish.school),
        CLIMB * schools[fish.school].sin_max_pitch * metres - climb,
        1.0,
        FEELER,
        false,
    );
}

// Nothing but a solid or dry land hides a schoolmate.
fn sight_of(offset: vec3f) -> Probe {
    return Probe(offset, 0.0, 0.0, 0.0, 0.0, DRY, 1.0, FEELER, false);
}

// A fish makes way for a wall that comes at it, and stands off from one that it is pressed toward.
fn recoil_from(wall: Wall, school: u32) -> vec3f {
    let species = &schools[school].species;
    let onrush = max(dot(wall.velocity, wall.normal), 0.0) * saturate(1.0 - wall.share);
    let nearness = saturate(1.0 - wall.room / (BERTH * species.body_length));
    return wall.normal * (onrush + STAND_OFF * species.cruise_speed * nearness);
}

// Within the berth, the ways round are whole turns from the wall's normal. If they turned with the fish, each would
// open and close as it turned, and one that faced the bank of a channel would waver between left and right.
fn skew_at(wall: Wall, fish: Swimmer) -> f32 {
    let facing = direction2_or(-wall.normal.xz, fish.bearing);
    let turns = atan2(cross2(fish.bearing, facing), dot(fish.bearing, facing)) / SEARCH_TURN;
    let is_near = wall.room < BERTH * schools[fish.school].species.body_length;
    return select(0.0, turns - round(turns), is_near);
}

fn note(before: Feelers, fish: Swimmer, line: u32, seen: Sweep) -> Feelers {
    var feelers = before;
    let wall = seen.wall;
    let clear = saturate(wall.share);
    if line < AHEAD {
        feelers.sees_mates |= line == TO_MATES && clear == 1.0;
        feelers.way_home = select(0u, line, clear == 1.0);
    } else if line == AHEAD {
        let slant = cross2(fish.bearing, wall.normal.xz);
        let homeward = direction2_or(-fish.local.xz, fish.bearing);
        let climb = select(-1.0, 1.0, wall.normal.y >= 0.0) * select(1.0, 2.0, abs(wall.normal.y) > abs(slant));
        feelers.ahead = clear;
        let heeded = heeded_floor(fish);
        feelers.rise = seen.rise * saturate((seen.floor - heeded.x) / (heeded.y - heeded.x));
        feelers.recoil = recoil_from(wall, fish.school);
        feelers.first = side_of(fish.bearing, wall.normal.xz + HOME_LEANING * homeward) + skew_at(wall, fish);
        feelers.climb = select(0.0, climb, seen.is_solid);
    }
    if line == AHEAD || (line > AHEAD && clear > share_to_beat(feelers, line)) {
        feelers.best = line;
        feelers.space = clear;
    }
    return feelers;
}

// How far open a way round must be, to be better than the best so far.
fn share_to_beat(feelers: Feelers, line: u32) -> f32 {
    let extra = TURN_COST * (turns_in(line) - turns_in(feelers.best));
    return feelers.space * (1.0 + extra / (1.0 - TURN_COST * turns_in(line)));
}

// The first line from this one on that is worth taking, or LINES.
fn next_line(first: u32, feelers: Feelers) -> u32 {
    if first <= AHEAD {
        return select(first, AHEAD, feelers.way_home != 0u);
    }
    let line = first + select(0u, 2u, is_vertical(first, feelers) && feelers.climb == 0.0);
    return select(LINES, line, share_to_beat(feelers, line) < 1.0);
}

// What a fish would see with no wall near it.
fn open_feelers() -> Feelers {
    return Feelers(true, 0u, 1.0, 0.0, vec3f(), AHEAD, 1.0, 0.0, 0.0);
}

// `mates` is the offset to those that it glances at, or zero.
fn cast_feelers(member: Member, swell: f32, mates: vec3f) -> Feelers {
    var feelers: Feelers;
    var probe = sight_of(mates);
    var line = select(TO_MATES, TO_HOME, all(mates == vec3f()));
    while line < LINES {
        // Read for each line, so that little of it is held in registers through the sweep.
        let fish = swimmer_of(member, swell);
        if line != TO_MATES {
            line = select(max(line, AHEAD), line, has_just_left(fish));
            var offset = fish.heading * feeler_length(fish);
            if line > AHEAD {
                offset = way_of(fish, line, feelers) * feeler_length(fish);
            } else if line < AHEAD {
                offset = horizontal(way_into_home(fish, line - TO_HOME)) * distance_into_home(fish);
            }
            probe = feeler_along(fish, offset);
            // The way home need not be wide, and a thin line is traced farther.
            probe.spread *= f32(line >= AHEAD);
            probe.decisive = select(select(1.0, share_to_beat(feelers, line), line > AHEAD), AT_ONCE, line == AHEAD);
        }
        var touch = sweep_solids(fish, probe);
        // Of the other lines, only how far they are open matters.
        touch.body *= u32(line == AHEAD);
        feelers = note(feelers, fish, line, sweep(fish, probe, touch, site_at(fish)));
        line = next_line(line + 1u, feelers);
    }
    return feelers;
}
