// How much a fish wants to go home, and which ways lead there.
//
// It turns straight for home, and a wall in between turns it aside. So it follows the wall to its end, which takes it
// round a breakwater. Only a fish that has just left, and sees open water back, turns about.

// From 0 within the home to 1 well outside it.
fn outside_home(fish: Swimmer) -> f32 {
    let radius = schools[fish.school].home_radius;
    let foresight = HOME_FORESIGHT * schools[fish.school].species.look_ahead * fish.speed;
    let inward = dot(fish.bearing, direction2_or(-fish.local.xz, fish.bearing));
    let lead = select(-foresight, HOME_LINGER * radius, inward > 0.0) * inward;
    return saturate((length(fish.local.xz) + lead - radius) / (HOME_EDGE * radius));
}

fn has_just_left(fish: Swimmer) -> bool {
    return outside_home(fish) > 0.0 && length(fish.local.xz) < JUST_LEFT * schools[fish.school].home_radius;
}

// One of three lines that end just within the home: toward its centre, and toward either side of that.
fn way_into_home(fish: Swimmer, index: u32) -> vec2f {
    let radius = schools[fish.school].home_radius;
    let distance = length(fish.local.xz);
    let aside =
        HOME_FLANK * f32(min(index, 1u)) * select(1.0, -1.0, index == 2u) * min(radius / max(distance, 1e-9), 1.0);
    let bearing = rotate(direction2_or(-fish.local.xz, fish.bearing), vec2f(sqrt(1.0 - aside * aside), aside));
    return bearing * (max(distance - radius, 0.0) + SIGHT * schools[fish.school].species.body_length);
}

// The bearing to take: straight for the centre, unless a line of `way_into_home` was found open.
fn homeward_of(fish: Swimmer, way_home: u32) -> vec2f {
    let line = select(-fish.local.xz, way_into_home(fish, way_home - 1u), way_home != 0u);
    return direction2_or(line, fish.bearing);
}
