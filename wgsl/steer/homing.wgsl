// How much a fish wants to go home, and which ways lead there.
//
// It turns straight for home, and a wall in between turns it aside. So it follows the wall to its end, which takes it
// round a breakwater. Only a fish that has just left, and sees open water back, turns about.
//
// Uses water/swimmer.

// From 0 within the home to 1 well outside it.
fn outside_home(fish: Swimmer) -> f32 {
    let radius = schools[fish.school].home_radius;
    let foresight = HOME_FORESIGHT * schools[fish.school].species.look_ahead * fish.speed;
    let inward = dot(fish.bearing, direction2_or(-fish.local.xz, fish.bearing));
    let lead = select(-foresight, HOME_LINGER * radius, inward > 0.0) * inward;
    return saturate((length(fish.local.xz) + lead - radius) / (HOME_EDGE * radius));
}

fn is_near_home(fish: Swimmer) -> bool {
    return length(fish.local.xz) < JUST_LEFT * schools[fish.school].home_radius;
}

fn has_just_left(fish: Swimmer) -> bool {
    return outside_home(fish) > 0.0 && is_near_home(fish);
}

fn distance_into_home(fish: Swimmer) -> f32 {
    let school = &schools[fish.school];
    return max(length(fish.local.xz) - school.home_radius, 0.0) + SIGHT * school.species.body_length;
}

// One of three bearings into the home: toward its centre, which is the first, and toward either side of that.
fn way_into_home(fish: Swimmer, index: u32) -> vec2f {
    let width = min(schools[fish.school].home_radius / max(length(fish.local.xz), 1e-9), 1.0);
    let aside = HOME_FLANK * f32(min(index, 1u)) * select(1.0, -1.0, index == 2u) * width;
    return rotate(direction2_or(-fish.local.xz, fish.bearing), vec2f(sqrt(1.0 - aside * aside), aside));
}
