// What every drawn fish has, whether its shape is made from numbers or is a model.
//
// Uses draw/water, shared/instance, shared/swim.

struct Look {
    back_color: vec3f,
    height: f32,
    belly_color: vec3f,
    width: f32,
    patch_color: vec3f,
    patches: f32,
    glow_color: vec3f,
    shine: f32,
    tail_span: f32,
    tail_fork: f32,
    dorsal_fin: f32,
    side_fins: f32,
    sway: f32,
    spots: f32,
    eye_size: f32,
    padding: f32,
}

@group(1) @binding(0) var<uniform> look: Look;

// Two random numbers, the glow and the startle.
fn traits_of(fish: FishInstance) -> vec4f {
    let key = vec3f(vec3u(fish.id & 0xfffu, fish.id >> 12u, fish.school));
    let own = vec2f(random(key), random(key + vec3f(0.0, 0.0, 1e6)));
    let pulse = 0.75 + 0.25 * sin(2.0 * PI * fract(scenery.time * (0.15 + 0.2 * own.x) + own.y) - PI);
    let startle = fish_startle(fish);
    return vec4f(own, fish.glow * (pulse + startle) * (0.5 + own.x * own.x), startle);
}

fn pose_of(fish: FishInstance) -> FishPose {
    var pose = fish_pose(fish);
    pose.sway = look.sway;
    return pose;
}

// Flanks mirror the water, and flash when they catch the sun or dart. `lit_normal` is the one for diffuse light.
fn lit_skin(color: vec3f, position: vec3f, normal: vec3f, lit_normal: vec3f, mirror: f32, startle: f32) -> vec3f {
    let to_eye = normalize(scenery.eye - position);
    let reflected = reflect(-to_eye, normal);
    let sheen = pow(saturate(dot(reflected, scenery.sun_direction) * 0.5 + 0.5), 7.0);
    let glint = pow(saturate(dot(reflected, scenery.sun_direction)), 40.0);
    let rim = pow(1.0 - saturate(dot(normal, to_eye)), 4.0);
    let sun = sunlight_at(position);
    let mirrored = 2.2 * open_water(reflected) + sun * vec3f(0.8, 1.0, 1.0) * (0.2 + 2.6 * sheen + 0.9 * startle);
    return color * mix(diffuse_light(position, lit_normal), mirrored, 0.7 * mirror)
        + (0.1 + 0.5 * mirror) * (glint * sun + rim * open_water(reflected));
}
