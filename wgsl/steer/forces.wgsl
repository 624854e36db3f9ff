// How a fish answers its school, its home, walls and threats. Each term is a function that returns an acceleration, and
// docs/model.md has the formulas.

// Two fish at one point have no direction to separate in, so each takes one of its own.
fn part(fish: Swimmer, report: u32) -> vec3f {
    let species = &schools[fish.school].species;
    if (report & COINCIDENT) == 0u {
        return vec3f();
    }
    return species.separation * MAX_PUSH * normalize(random3(fish.seed + DRAW_PARTING));
}

// Falls to zero in a crush. It weakens the pulls that act on a whole school, whose pressure would grow with its size.
fn room_around(school: u32, neighbours: u32) -> f32 {
    let species = &schools[school].species;
    let radii = species.perception_radius / species.separation_radius;
    return saturate(2.0 - f32(neighbours) / (FULL_NEIGHBOURHOOD * radii * radii * radii));
}

// A wary fish falls in with the course of schoolmates farther off. Groups that only drew each other would meet head on,
// and pass. It needs no sight of them, so the two halves of a school do not diverge behind a pier.
fn fall_in(fish: Swimmer, mates: Glance) -> vec3f {
    let species = &schools[fish.school].species;
    let difference = mates.velocity - as_matched(fish.velocity, fish.school);
    let mismatch = limit_length(difference / species.cruise_speed, HEAD_ON);
    return species.cohesion * species.body_length * mates.share * FALL_IN * mismatch;
}

// It also makes for them, if it sees them.
fn rejoin(fish: Swimmer, mates: Glance) -> vec3f {
    let species = &schools[fish.school].species;
    let toward = direction_or(mates.offset, vec3f());
    let hurry = fish.heading * (CATCH_UP * dot(toward, fish.heading));
    return species.cohesion * species.body_length * mates.share * (toward + hurry);
}

// Turns a fish toward a bearing at one radian a second, and more gently once it is within a right angle.
fn turn_toward(fish: Swimmer, bearing: vec2f) -> vec3f {
    let turn = select(side_of(fish.bearing, bearing), cross2(fish.bearing, bearing), dot(fish.bearing, bearing) > 0.0);
    return horizontal(rotate(fish.bearing, vec2f(0.0, turn))) * fish.speed;
}

// `room` weakens the two pulls that act from anywhere: the tether's, and a fright's.
fn containment(fish: Swimmer, homeward: vec2f, room: f32, fright: f32) -> vec3f {
    let species = &schools[fish.school].species;
    let outside = outside_home(fish) * mix(1.0, room, species.elbow_room);
    return (room * species.tether + species.containment * max(outside, room * fright)) * turn_toward(fish, homeward);
}

fn spin(fish: Swimmer) -> vec3f {
    let species = &schools[fish.school].species;
    let outward = direction2_or(fish.local.xz, fish.bearing);
    return abs(species.spin) * turn_toward(fish, rotate(outward, vec2f(0.0, -sign(species.spin))));
}

// Turns a fish hard toward an open way, slows it, and pushes it off the wall.
fn avoid_walls(fish: Swimmer, outlook: Outlook, best: vec3f, way: vec3f) -> vec3f {
    let species = &schools[fish.school].species;
    // It rises steeply, since the front of a school must hold against the press from behind. It is measured against
    // the best way there is, so that a fish in a small tank is not for ever turning.
    let clear = outlook.ahead / max(outlook.space, 1e-3);
    let urgency = saturate(1.0 - clear) / (NEAREST_URGENCY + clear);
    let climb = vec3f(0.0, way.y * fish.speed - fish.velocity.y, 0.0);
    let braking = -BRAKING * horizontal(fish.velocity.xz);
    let swerve = turn_toward(fish, direction2_or(way.xz, fish.bearing)) + climb + braking;
    // In a corner each wall would push the fish back toward the other, so no push may undo the turn to the best way.
    let turn = direction_or(best - fish.heading * dot(best, fish.heading), vec3f());
    return species.avoidance * (urgency * swerve + outlook.recoil - turn * min(dot(outlook.recoil, turn), 0.0));
}

// As a wall comes near, what drives or draws a fish does so along the open way instead. So no fish is pinned.
fn along_walls(fish: Swimmer, drive: vec3f, outlook: Outlook, way: vec3f) -> vec3f {
    let species = &schools[fish.school].species;
    let blocked = saturate((1.0 - outlook.ahead) / DRIVE_GIVES_WAY);
    return mix(drive, way * length(drive), select(0.0, blocked, species.avoidance > 0.0));
}

fn flee(fish: Swimmer, stimuli: Stimuli) -> vec3f {
    return schools[fish.school].species.fear * stimuli.fright;
}

fn feed(fish: Swimmer, stimuli: Stimuli) -> vec3f {
    return schools[fish.school].species.appetite * stimuli.lure;
}
