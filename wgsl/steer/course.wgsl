// The course that a fish keeps, along a path or against a current.
//
// Uses steer/curve, steer/path, steer/steering, steer/way_ahead, water/swimmer.

// A velocity to swim at. Over the ground it is a wish, and through the water a course.
struct Wish {
    velocity: vec3f,
    turn_rate: f32, // toward it, in radians a second
    resolve: f32,   // from 0 to 1: how much its speed takes the place of the fish's own pace
}

// From 0 to 1: how much a fish heeds a current.
fn stemming(fish: Swimmer, current: vec3f) -> f32 {
    let strength = length(current) / schools[fish.school].species.cruise_speed;
    return steering_of(fish.school).rheotaxis * smoothstep(STEMMING.x, STEMMING.y, strength);
}

// A fish that holds its place lets itself drift in the inner half of its home, and makes for the middle from beyond.
fn hold_station(fish: Swimmer) -> Wish {
    let stray = saturate(2.0 * length(fish.local.xz) / schools[fish.school].home_radius - 1.0);
    let homeward = horizontal(direction2_or(-fish.local.xz, fish.bearing));
    return Wish(homeward * (stray * schools[fish.school].species.cruise_speed), 0.0, 0.0);
}

fn course_for(fish: Swimmer, wish: Wish, current: vec3f, stems: f32) -> Wish {
    let velocity = wish.velocity - steering_of(fish.school).rheotaxis * current;
    return Wish(velocity, max(wish.turn_rate, STEM_TURN * stems), max(wish.resolve, stems));
}

fn keep_course(fish: Swimmer, course: Wish) -> vec3f {
    let way = direction_or(course.velocity, fish.heading);
    let climb = vec3f(0.0, way.y * fish.speed - fish.velocity.y, 0.0);
    let turn = turn_toward(fish, direction2_or(way.xz, fish.bearing)) + climb;
    let push = course.resolve * COURSE_PACE * (length(course.velocity) - fish.speed);
    return course.turn_rate * turn + fish.heading * push;
}

// A fish that needs most of its top speed cannot afford to glide.
fn ease_of(fish: Swimmer, course: Wish) -> f32 {
    let effort = length(course.velocity) / schools[fish.school].species.max_speed;
    return 1.0 - course.resolve * smoothstep(NO_GLIDING.x, NO_GLIDING.y, effort);
}

// What keeping a course asks of a fish.
struct Course {
    acceleration: vec3f,
    speed: f32,
    resolve: f32,
    ease: f32,
    stems: f32,
}

fn course_of(fish: Swimmer, id: u32, current: vec3f, room: f32) -> Course {
    let stems = stemming(fish, current);
    var wish = hold_station(fish);
    if has_path(fish.school) {
        wish = follow_path(fish, id, room);
    }
    let course = course_for(fish, wish, current, stems);
    return Course(keep_course(fish, course), length(course.velocity), course.resolve, ease_of(fish, course), stems);
}
