// Where a fish is in relation to threats and obstacles.

// A fish still minds an obstacle this many look-aheads after it has passed it.
const WAKE_SIGHTS = 3.0;

// The nearest part of an obstacle's surface, widened by the fish's clearance.
struct Face {
    normal: vec3f,
    gap: f32, // negative inside
}

// A cheap test that reads one vector of the capsule. It errs toward true.
fn is_near_capsule(place: Place, index: u32, margin: f32) -> bool {
    let offset = vec3f(place.metres - inputs.capsules[index].metres);
    let reach = inputs.capsules[index].bound + margin;
    return dot(offset, offset) < reach * reach;
}

// The vector to a place from the nearest point that the capsule's axis passes through during this step.
fn off_swept_capsule(place: Place, capsule: Capsule) -> vec3f {
    let offset = offset_between(place, Place(capsule.metres, capsule.fraction));
    let sweep = capsule.velocity * inputs.frame.dt;
    let across = sweep - capsule.half_axis * project(sweep, capsule.half_axis);
    let first_guess = sweep * saturate(project(offset, across));
    let along = capsule.half_axis * clamp(project(offset - first_guess, capsule.half_axis), -1.0, 1.0);
    return off_segment(offset - sweep * saturate(project(offset - along, sweep)), capsule.half_axis);
}

// The least range of capsules that holds every obstacle that the fish could sense or touch. Usually it is empty.
fn nearby_obstacles(fish: Swimmer, species: Species) -> vec2u {
    let speed = species.max_speed + length(schools[fish.school].current);
    let first = inputs.frame.threats;
    var range = vec2u(MAX_CAPSULES, 0u);
    for (var index = first; index < first + inputs.frame.obstacles; index++) {
        let closing = speed + length(inputs.capsules[index].velocity);
        let sight = closing * (WAKE_SIGHTS * species.look_ahead + inputs.frame.dt);
        if is_near_capsule(fish.place, index, 3.0 * species.body_length + sight) {
            range = vec2u(min(range.x, index), index + 1u);
        }
    }
    return range;
}

// The face that the fish has before it after moving by `travel`, `time` into the step.
fn face_of_obstacle(fish: Swimmer, species: Species, index: u32, travel: vec3f, time: f32) -> Face {
    let obstacle = inputs.capsules[index];
    let from_centre = offset_between(fish.place, Place(obstacle.metres, obstacle.fraction));
    let offset = off_segment(from_centre + travel - obstacle.velocity * time, obstacle.half_axis);
    let normal = direction_or(offset, horizontal(fish.bearing));
    return Face(normal, length(offset) - obstacle.radius - CLEARANCE * species.body_length);
}
