// What `look` hands on to `steer`, in the three words of the fish's free position, and what they both work out.

struct Prospect {
    slide: vec3f,  // off the bodies that it touches, as a share of the most in a step
    floor: f32,    // the highest ahead, from the fish
    ahead: f32,    // the open share of the line ahead
    space: f32,    // and of the best way there is
    way: vec3f,    // the direction that it takes, past any wall
    way_home: u32, // one more than the line that it turns back along, or zero
}

// The slide and the floor are half floats, which hold no more than this. The rest has six bits a number.
const FARTHEST_FLOOR = 65000.0;
const SIXES = vec3u(0u, 6u, 12u);

fn pack_prospect(prospect: Prospect) -> vec3i {
    let way = vec3u(prospect.way * 31.0 + 31.5) << SIXES;
    let rest = vec3u(vec2u(vec2f(prospect.ahead, prospect.space) * 63.0 + 0.5), prospect.way_home) << (SIXES + 18u);
    return bitcast<vec3i>(vec3u(
        pack2x16float(prospect.slide.xy),
        pack2x16float(vec2f(prospect.slide.z, clamp(prospect.floor, -FARTHEST_FLOOR, FARTHEST_FLOOR))),
        dot(way | rest, vec3u(1u)),
    ));
}

fn unpack_prospect(packed: vec3i) -> Prospect {
    let words = bitcast<vec3u>(packed);
    let halves = vec4f(unpack2x16float(words.x), unpack2x16float(words.y));
    let way = (vec3u(words.z) >> SIXES) & vec3u(63u);
    let rest = (vec3u(words.z) >> (SIXES + 18u)) & vec3u(63u);
    return Prospect(halves.xyz, halves.w, f32(rest.x) / 63.0, f32(rest.y) / 63.0, vec3f(way) / 31.0 - 1.0, rest.z);
}

// A fish that cannot pitch keeps to its level.
fn free_axes(school: u32) -> vec3f {
    return vec3f(1.0, f32(schools[school].sin_max_pitch > 0.0), 1.0);
}

fn longest_slide(school: u32) -> f32 {
    return SLIDE_SPEED * schools[school].species.max_speed * frame.dt;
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
fn along_walls(fish: Swimmer, drive: vec3f, prospect: Prospect) -> vec3f {
    let species = &schools[fish.school].species;
    let blocked = saturate((1.0 - prospect.ahead) / DRIVE_GIVES_WAY);
    return mix(drive, prospect.way * length(drive), select(0.0, blocked, species.avoidance > 0.0));
}
