// A school's path, and each fish's place on it.
//
// Uses grid/slots, shared/timing, steer/steering, water/swimmer.

// In `lists` a path is its first five fields, and then the ends of its pieces, from the school's home.
struct Path {
    piece: f32, // the length of each
    radius: f32,
    seconds: f32, // to its end; zero if it is not timed
    is_loop: bool,
    birth: u32, // the school's age when it was set
    ends_at: u32,
    pieces: f32,
}

fn has_path(school: u32) -> bool {
    return schools[school].path_pieces > 0u;
}

fn path_of(school: u32) -> Path {
    let at = schools[school].steering_at + STEERING_WORDS + TIMING_WORDS;
    let pieces = f32(schools[school].path_pieces);
    return Path(
        max(listed(at), 1e-6), listed(at + 1u), listed(at + 2u), lists[at + 3u] != 0u, lists[at + 4u], at + 5u, pieces,
    );
}

// A distance along a path, in pieces, brought back onto it.
fn on_path(path: Path, along: f32) -> f32 {
    return clamp(select(along, along % path.pieces, path.is_loop), 0.0, path.pieces);
}

// The piece that lies so far along: the way to that point from a fish, and the whole piece as a vector.
fn piece_at(path: Path, fish: Swimmer, along: f32) -> mat2x3f {
    let index = min(floor(along), path.pieces - 1.0);
    let at = path.ends_at + 3u * u32(index);
    let start = vec3f(listed(at), listed(at + 1u), listed(at + 2u));
    let piece = vec3f(listed(at + 3u), listed(at + 4u), listed(at + 5u)) - start;
    let offset = start + piece * (along - index) - to_metres(from_home(fish.fixed, fish.school));
    return mat2x3f(offset * free_axes(fish.school), piece);
}

struct PathProgress {
    has_joined: bool,
    along: f32, // in pieces
    is_turned_back: bool, // it must come to that place before it goes on
}

// It is stored as one more than that, and below zero for a fish that is turned back.
fn progress_of(path: Path, school: u32, id: u32) -> PathProgress {
    let stored = bitcast<f32>(memories[schools[school].first + id]);
    return PathProgress(stored != 0.0, on_path(path, abs(stored) - 1.0), stored < 0.0);
}

fn set_progress(school: u32, id: u32, along: f32, is_turned_back: bool) {
    memories[schools[school].first + id] = bitcast<u32>((1.0 + along) * select(1.0, -1.0, is_turned_back));
}
