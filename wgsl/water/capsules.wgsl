// Where a fish is in relation to threats and obstacles.

const MAX_CAPSULES = 512u;

// A threat or an obstacle, where it is as the step begins.
struct Capsule {
    metres: vec3i,
    bound: f32, // no part of it comes farther than this from `metres` during the step
    fraction: vec3f,
    radius: f32,
    half_axis: vec3f,
    strength: f32,
    velocity: vec3f,
    padding: u32,
}

// A fish still minds an obstacle this many look-aheads after it has passed it.
const WAKE_SIGHTS = 3.0;

// The nearest part of an obstacle's surface, widened by the fish's clearance.
struct Face {
    normal: vec3f,
    gap: f32, // negative inside
}

// A cheap test that reads one vector of the capsule. It errs toward true.
fn is_near_capsule(place: Place, index: u32, margin: f32) -> bool {
    let offset = vec3f(place.metres - capsules[index].metres);
    let reach = capsules[index].bound + margin;
    return dot(offset, offset) < reach * reach;
}

// The vector to a place from the nearest point that the capsule's axis passes through as it moves by `sweep`.
fn off_swept_capsule(place: Place, capsule: Capsule, sweep: vec3f) -> vec3f {
    let offset = offset_between(place, Place(capsule.metres, capsule.fraction));
    let across = sweep - capsule.half_axis * project(sweep, capsule.half_axis);
    let first_guess = sweep * saturate(project(offset, across));
    let along = capsule.half_axis * clamp(project(offset - first_guess, capsule.half_axis), -1.0, 1.0);
    return off_segment(offset - sweep * saturate(project(offset - along, sweep)), capsule.half_axis);
}

// The least range of capsules that holds every obstacle that the fish could sense or touch. Usually it is empty.
fn nearby_obstacles(fish: Swimmer, species: Species) -> vec2u {
    let speed = species.max_speed + length(schools[fish.school].current);
    let first = frame.threats;
    var range = vec2u(MAX_CAPSULES, 0u);
    for (var index = first; index < first + frame.obstacles; index++) {
        let closing = speed + length(capsules[index].velocity);
        let sight = closing * (WAKE_SIGHTS * species.look_ahead + frame.dt);
        if is_near_capsule(fish.place, index, 3.0 * species.body_length + sight) {
            range = vec2u(min(range.x, index), index + 1u);
        }
    }
    return range;
}

// Roughly the share of a line from the fish that is open, and 1 only if no obstacle is on it.
fn clear_of_obstacles(fish: Swimmer, species: Species, nearby: vec2u, line: vec3f) -> f32 {
    var clear = 1.0;
    for (var index = nearby.x; index < nearby.y; index++) {
        let obstacle = capsules[index];
        if length(off_swept_capsule(fish.place, obstacle, -line)) < obstacle.radius {
            clear = min(clear, face_of_obstacle(fish, species, index, vec3f(), 0.0).gap / max(length(line), 1e-9));
        }
    }
    return clear;
}

// The face that the fish has before it after moving by `travel`, `time` into the step.
fn face_of_obstacle(fish: Swimmer, species: Species, index: u32, travel: vec3f, time: f32) -> Face {
    let obstacle = capsules[index];
    let from_centre = offset_between(fish.place, Place(obstacle.metres, obstacle.fraction));
    let offset = off_segment(from_centre + travel - obstacle.velocity * time, obstacle.half_axis);
    let normal = direction_or(offset, horizontal(fish.bearing));
    return Face(normal, length(offset) - obstacle.radius - CLEARANCE * species.body_length);
}

// With no room to pass under an obstacle, or over it, a fish takes it for a wall. Its true face would steer a school
// into the wedge between a hull and the floor.
fn face_to_steer_by(fish: Swimmer, species: Species, water: Water, index: u32) -> Face {
    let face = face_of_obstacle(fish, species, index, vec3f(), 0.0);
    let radius = capsules[index].radius;
    let axis_height = fish.local.y - face.normal.y * (face.gap + radius);
    let passage = select(-axis_height, axis_height - water.floor, face.normal.y < 0.0) - radius;
    let level = horizontal(direction2_or(face.normal.xz, fish.bearing));
    return Face(select(face.normal, level, passage < 2.0 * species.body_length), face.gap);
}
