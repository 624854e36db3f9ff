// How much a fish wants to go home, and which way that is.

// Containment grows to full strength over this share of the home radius.
const HOME_EDGE = 0.25;
// A fish that has turned for home keeps turning as though it were this share of the radius farther out. It then
// crosses its water, where it would otherwise glance off the edge and orbit.
const HOME_LINGER = 0.35;

// Within this many home radii a fish has only just left, so it turns back at a wall that runs out of its home. Farther
// off it has no way to tell such a wall from a breakwater, and follows it.
const JUST_LEFT = 1.6;
// It looks this many times as far abeam as ahead, so that the whole width of a shoal sees the same wall.
const ABEAM = 2.0;
// How many times as sharply it turns back beside a wall.
const WALL_TURN = 3.0;
// In a channel, the long way round must be this much more open, or the halves of a shoal would turn against each other.
const CLEARLY_WIDER = 0.225;
// A shoal that has not agreed on the long way round by this many home radii takes the short one, wall or no wall.
const LONG_WAY_UNTIL = 1.15;

struct Homing {
    bearing: vec2f,
    rate: f32,        // of turning toward that bearing, in radians a second
    turns_back: bool, // it has just left, and the bearing leads into its home over open water
}

// Whether some obstacle in sight has all of the home behind its face.
fn is_walled_off(fish: Swimmer, species: Species, lookout: Lookout, nearby: vec2u) -> bool {
    var walled_off = false;
    for (var index = nearby.x; index < nearby.y; index++) {
        let face = face_to_steer_by(fish, species, lookout.water, index);
        let home_behind = dot(face.normal.xz, fish.local.xz) - face.gap - schools[fish.school].home_radius;
        walled_off |= home_behind > 0.0 && face.gap < ABEAM * lookout.metres;
    }
    return walled_off;
}

// `room` weakens the two pulls that act from anywhere: the tether's, and a fright's.
fn homing_of(fish: Swimmer, species: Species, room: f32, fright: f32, lookout: Lookout, nearby: vec2u) -> Homing {
    let radius = schools[fish.school].home_radius;
    let distance = length(fish.local.xz);
    let homeward = direction2_or(-fish.local.xz, fish.bearing);
    let inward = dot(fish.bearing, homeward);
    let lead = select(-0.5 * species.look_ahead * fish.speed, HOME_LINGER * radius, inward > 0.0) * inward;
    let outside = saturate((distance + lead - radius) / (HOME_EDGE * radius));
    let rate = room * species.tether + species.containment * max(outside, room * fright);
    // One that is being chased is left free to escape along a shore.
    let just_left = species.containment * outside > 0.0 && distance < JUST_LEFT * radius && fright < 1.0
        && !is_walled_off(fish, species, lookout, nearby);

    var to_the_edge = lookout;
    to_the_edge.metres += select(0.0, max(distance - radius, 0.0), just_left);
    if rate == 0.0 || sound(to_the_edge, homeward).clear >= 1.0 {
        return Homing(homeward, rate, just_left);
    }
    // The cosine of the angle within which a bearing leads into the home. Beyond that angle the fish keeps to the side
    // that it is already going to, and so follows a shore to its end.
    let cos_half_home = sqrt(saturate(1.0 - radius * radius / max(distance * distance, 1e-12)));
    let into_home = select(ONE_SIDE, cos_half_home - 1e-3, just_left);
    let open = open_bearing(to_the_edge, homeward, side_of(homeward, fish.bearing), into_home);
    return Homing(open, rate, dot(open, homeward) > into_home);
}

// The open share of the water abeam, on one side (±1).
fn clear_abeam(fish: Swimmer, species: Species, lookout: Lookout, nearby: vec2u, side: f32) -> f32 {
    let beam = rotate(fish.bearing, vec2f(0.0, side));
    var far = lookout;
    far.metres *= ABEAM;
    return min(sound(far, beam).clear, clear_of_obstacles(fish, species, nearby, horizontal(beam) * far.metres));
}

// Beside a wall, a fish turns back sharply and toward open water, even if that is the long way round.
fn beside_walls(homing: Homing, fish: Swimmer, species: Species, lookout: Lookout, nearby: vec2u) -> Homing {
    if !homing.turns_back || dot(fish.bearing, homing.bearing) > 0.0 {
        return homing;
    }
    let side = side_of(fish.bearing, homing.bearing);
    let short_way = clear_abeam(fish, species, lookout, nearby, side);
    let long_way = clear_abeam(fish, species, lookout, nearby, -side);
    let is_wider = long_way > short_way + CLEARLY_WIDER || (long_way >= 1.0 && short_way < 1.0);
    let goes_round = is_wider && length(fish.local.xz) < LONG_WAY_UNTIL * schools[fish.school].home_radius;
    return Homing(
        select(homing.bearing, rotate(fish.bearing, vec2f(-0.1, -side)), goes_round),
        homing.rate * select(1.0, WALL_TURN, min(short_way, long_way) < 1.0),
        true,
    );
}
