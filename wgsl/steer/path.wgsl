// Where a school's path would have a fish go.
//
// Each fish remembers how far along it is, and goes on from there. Steering for the nearest point of the curve would
// need no memory, but would take the wrong branch at a crossing, and after a fright.
//
// Uses shared/leap, steer/course, steer/curve, water/swimmer.

// A fish that is farther than this from its place on a path must come back before it goes on.
fn path_reach(path: Path, fish: Swimmer) -> f32 {
    return PATH_REACH.x * path.radius + PATH_REACH.y * schools[fish.school].species.body_length;
}

// Where a fish takes up a new path: nearby, by choice early and the way that it is going, or else at the start.
fn join_path(path: Path, fish: Swimmer) -> f32 {
    let reach = path_reach(path, fish);
    var best = vec2f(0.0, 1e30);
    var index = 0u;
    while index < schools[fish.school].path_pieces {
        let along = f32(index) + 0.5;
        let piece = piece_at(path, fish, along);
        let distance = length(off_segment(piece[0], 0.5 * piece[1]));
        let lateness = select(JOIN_EARLY * along / path.pieces, 0.0, path.is_loop);
        let cost = distance / reach + lateness - JOIN_ONWARD * dot(fish.heading, piece[1]) / path.piece;
        best = select(best, vec2f(along - 0.5, cost), cost < best.y && (distance < reach || path.is_loop));
        index++;
    }
    return best.x;
}

// The speed that keeps to the path's time, for a fish that is so far along it and so far off it.
fn timed_speed(path: Path, fish: Swimmer, along: f32, distance: f32) -> f32 {
    let laps = f32(school_age(fish.school) - path.birth) * frame.dt / path.seconds;
    let late = laps - along / path.pieces;
    let lag =
        select(late, late - round(late), path.is_loop) * path.pieces * path.piece + max(distance - path.radius, 0.0);
    let time_left = path.seconds * select(1.0 - laps, LAP_CATCH_UP, path.is_loop);
    return (path.pieces * path.piece / path.seconds + lag / max(time_left, LEAST_CATCH_UP)) / HEADWAY;
}

// Moves the fish's place on, and says how it would go from there.
fn follow_path(fish: Swimmer, id: u32, room: f32) -> Wish {
    let species = &schools[fish.school].species;
    let path = path_of(fish.school);
    let progress = progress_of(path, fish.school, id);
    var along = progress.along;
    if !progress.has_joined {
        along = join_path(path, fish);
    }
    let here = piece_at(path, fish, along);
    let distance = length(here[0]);
    let stray = distance / path.radius;

    // Within the radius its place creeps on anyway, or it would never get round a hairpin. So it does for a fish that
    // its school has swept round one early, and that is now behind its place and swimming away from it.
    let is_swept_back = dot(fish.heading, here[1]) < 0.0 && length(cross(here[0], here[1])) < path.radius * path.piece;
    let creep = select(0.0, PATH_CREEP * fish.speed * seconds_a_step(fish.school), stray < 1.0 || is_swept_back);
    let passed = max(-dot(here[0], here[1]) / path.piece, creep);
    let is_turned_back = progress.is_turned_back && distance > RETURNED * path.radius + species.body_length;
    let goes_on = distance < path_reach(path, fish) && !is_turned_back;
    let advance = select(0.0, min(passed / path.piece, LONGEST_ADVANCE), goes_on);
    set_progress(fish.school, id, on_path(path, along + advance), is_turned_back);

    // A turn lags by the reciprocal of its rate, so the fish heads the way that the curve will go by then.
    let rate = PATH_TURN * species.containment;
    let lead = min(fish.speed / max(rate, 1e-3), 2.0 * path.radius) / path.piece;
    let has_arrived = !path.is_loop && along >= path.pieces;
    let onward = select(piece_at(path, fish, on_path(path, along + lead))[1] / path.piece, vec3f(), has_arrived);
    let back = here[0] / path.radius * (PATH_PULL * stray * stray * mix(CRUSHED_PULL, 1.0, room));
    let ahead = direction_or(onward * f32(!is_turned_back) + back, vec3f());
    let way = select(ahead, limit_length(back, 1.0), has_arrived);

    let is_timed = path.seconds > 0.0 && !has_arrived;
    let speed = select(species.cruise_speed, timed_speed(path, fish, along, distance), is_timed);
    return Wish(
        way * clamp(speed, SLOWEST_TIMED * species.cruise_speed, species.max_speed), rate * length(way), f32(is_timed),
    );
}
