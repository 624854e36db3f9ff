// The one question that every wall answers: if a fish swims this way, what does it touch first, and when?
//
// Steering asks it of the way ahead, and the backstop of each move. The floor, a shore, a capsule and a mesh each give
// a `Wall`, and nothing that asks can tell them apart. Asking for the nearest wall in any direction would be simpler,
// but out to a look-ahead that meets thousands of triangles where a line meets a few.

// Kinds of probe. All but a feeler are traced exactly, and are stopped by what cannot be traced.
const FEELER = 0u;   // foresees how solids will move
const MOVE = 1u;     // meets them as they move in this step
const NEARNESS = 2u; // a move that asks only whether it touches any at all

// A ball that moves in a straight line from the fish, and may grow as it goes.
struct Probe {
    travel: vec3f,
    seconds: f32, // in which solids move too; with none, they are met where the step leaves them
    radius: f32,
    spread: f32,  // added to the radius by the end
    shallow: f32, // a floor above this height is a shore
    rise: f32,    // how far the fish would climb to clear a rising floor
    decisive: f32, // any touch before this share ends the search, since a nearer one would change nothing
    kind: u32,
    ejects: bool,  // a capsule that the fish is already in counts as a wall
}

// The first wall, as the plane that touches it there.
struct Wall {
    share: f32, // of the probe's travel that is open: 1 for no wall, and below 0 for one that is already touched
    normal: vec3f,
    room: f32, // how far the ball is from the plane now; negative only inside a capsule
    velocity: vec3f,
}

fn no_wall() -> Wall {
    return Wall(1.0, vec3f(), 0.0, vec3f());
}

// A wall of which only the distance is known.
fn wall_across(travel: vec3f, share: f32) -> Wall {
    return Wall(share, direction_or(-travel, vec3f()), share * length(travel), vec3f());
}

struct Sweep {
    wall: Wall,
    floor: f32,     // the highest on the way, from the surface
    rise: f32,      // and from the floor under the fish
    is_solid: bool, // the wall may have water over or under it
}
