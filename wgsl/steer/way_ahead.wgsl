// What `avoid` hands on to `steer`, and what they both work out.
//
// Uses shared/handover, water/swimmer.

struct WayAhead {
    rise: f32,     // of the floor ahead, over that under the fish
    ahead: f32,    // the open share of the line ahead
    space: f32,    // and of the best way there is
    way: vec3f,    // the direction that it takes, if that line is not open
    way_home: u32, // which `way_into_home` it takes
}

// The rise is a half float, which holds no more than this. The rest has six bits a number.
const GREATEST_RISE = 65000.0;
const SIXES = vec3u(0u, 6u, 12u);

// That of open water adds no bits.
fn with_way_ahead(contact: Contact, way_ahead: WayAhead) -> Contact {
    let way = (bitcast<vec3u>(nearest_integers(way_ahead.way * 31.0)) & vec3u(63u)) << SIXES;
    let closed = vec2u((1.0 - vec2f(way_ahead.ahead, way_ahead.space)) * 63.0 + 0.5);
    let rest = vec3u(closed, way_ahead.way_home) << (SIXES + 18u);
    let rise = pack2x16float(vec2f(0.0, min(way_ahead.rise, GREATEST_RISE)));
    return Contact(contact.overlap | vec2u(0u, rise), dot(way | rest, vec3u(1u)), contact.owner);
}

fn way_ahead_in(contact: Contact) -> WayAhead {
    let way = bitcast<vec3i>(vec3u(contact.way_ahead) << (26u - SIXES)) >> vec3u(26u);
    let rest = (vec3u(contact.way_ahead) >> (SIXES + 18u)) & vec3u(63u);
    let open = vec2f(63u - rest.xy) / 63.0;
    return WayAhead(unpack2x16float(contact.overlap.y).y, open.x, open.y, vec3f(way) / 31.0, rest.z);
}

// Falls to zero in a crush. It weakens the pulls that act on a whole school, whose pressure would grow with its size.
fn room_around(school: u32, neighbours: u32) -> f32 {
    let species = &schools[school].species;
    let radii = species.perception_radius / species.separation_radius;
    return saturate(2.0 - f32(neighbours) / (FULL_NEIGHBOURHOOD * radii * radii * radii));
}

// Turns a fish toward a bearing at one radian a second, and more gently once it is within a right angle.
fn turn_toward(fish: Swimmer, bearing: vec2f) -> vec3f {
    let turn = select(side_of(fish.bearing, bearing), cross2(fish.bearing, bearing), dot(fish.bearing, bearing) > 0.0);
    return horizontal(rotate(fish.bearing, vec2f(0.0, turn))) * fish.speed;
}

// As a wall comes near, what drives or draws a fish does so along the open way instead. So no fish is pinned.
fn along_walls(fish: Swimmer, drive: vec3f, way_ahead: WayAhead) -> vec3f {
    let species = &schools[fish.school].species;
    let blocked = saturate((1.0 - way_ahead.ahead) / DRIVE_GIVES_WAY);
    return mix(drive, way_ahead.way * length(drive), select(0.0, blocked, species.avoidance > 0.0));
}
