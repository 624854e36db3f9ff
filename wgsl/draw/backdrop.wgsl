// Open water behind everything, and a sandy bed with rocks in front of it.
//
// Uses draw/water.

struct Ray {
    @builtin(position) clip: vec4f,
    @location(0) screen: vec2f,
}

@vertex
fn water_vertex(@builtin(vertex_index) index: u32) -> Ray {
    let screen = vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0;
    return Ray(vec4f(screen, 0.5, 1.0), screen);
}

// A bright net, as ripples focus the sun.
fn caustics(point: vec2f) -> f32 {
    let drift = 0.5 * scenery.time;
    let warp = noise(vec3f(0.9 * point, drift));
    let first = noise(vec3f(1.5 * point + 1.5 * warp, drift + 7.0));
    let second = noise(vec3f(1.1 * rotate_pattern(point) - 1.5 * warp, drift + 19.0));
    return pow(1.0 - abs(2.0 * first - 1.0), 7.0) + pow(1.0 - abs(2.0 * second - 1.0), 7.0);
}

fn rotate_pattern(point: vec2f) -> vec2f {
    return vec2f(0.8 * point.x - 0.6 * point.y, 0.6 * point.x + 0.8 * point.y);
}

// Shafts fan out from the sun, and fade with depth.
fn shafts(direction: vec3f) -> vec3f {
    let around = normalize(direction - scenery.sun_direction * dot(direction, scenery.sun_direction) + 1e-6);
    let streaks = noise(9.0 * around + 0.12 * scenery.time) * noise(23.0 * around - 0.2 * scenery.time);
    let strength = smoothstep(-0.35, 0.6, direction.y) * step(scenery.eye.y, scenery.surface);
    return scenery.water_color * vec3f(2.2, 1.5, 1.0) * (1.3 * streaks * strength);
}

// Breaks up the bands of a smooth gradient in eight bits.
fn dithered(color: vec3f, pixel: vec2f) -> vec4f {
    return vec4f(to_target(color * (0.99 + 0.02 * random(vec3f(pixel, 0.0)))), 1.0);
}

@fragment
fn water_fragment(ray: Ray) -> @location(0) vec4f {
    let point = scenery.origin_from_clip * vec4f(ray.screen, 0.5, 1.0);
    let direction = normalize(point.xyz / point.w - scenery.eye);
    var color = open_water(direction) + shafts(direction);
    let depth = scenery.surface - scenery.eye.y;
    if direction.y > 0.001 && depth > 0.0 {
        let overhead = scenery.eye + direction * (depth / direction.y);
        let ripples = caustics(0.7 * (overhead + scenery.pattern_offset).xz);
        color += scenery.sun_color * transmittance(overhead) * (0.03 + 0.13 * ripples) * sqrt(direction.y);
    } else if direction.y > 0.0 && depth <= 0.0 {
        color = scenery.ambient_color + scenery.sun_color * mix(vec3f(0.3), vec3f(0.05, 0.12, 0.3), sqrt(direction.y));
    }
    return dithered(color, ray.clip.xy);
}

struct Ground {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
}

// The mesh is relative to the backdrop's centre, which the pattern offset leads to.
@vertex
fn ground_vertex(@location(0) from_centre: vec3f, @location(1) normal: vec3f) -> Ground {
    let position = from_centre - scenery.pattern_offset;
    return Ground(scenery.clip_from_origin * vec4f(position, 1.0), position, normal);
}

@fragment
fn ground_fragment(ground: Ground) -> @location(0) vec4f {
    let point = ground.position + scenery.pattern_offset;
    let sharp = exp(-0.04 * distance(ground.position, scenery.eye));
    let mottle = 0.6 * noise(0.35 * point) + 0.3 * noise(1.3 * point.zyx) + 0.1 * noise(5.0 * point);
    let ripple = sin(7.0 * rotate_pattern(point.xz).x + 14.0 * noise(0.6 * point));
    let normal = normalize(ground.normal + vec3f(0.8, 0.0, -0.6) * (0.16 * ripple * sharp));

    let rocky = smoothstep(0.0, 0.12, 0.5 * mottle + 0.65 * (1.0 - ground.normal.y) - 0.33);
    let sand = vec3f(0.5, 0.44, 0.31) * (0.8 + 0.4 * mottle);
    let rock = mix(vec3f(0.05, 0.08, 0.04), vec3f(0.2, 0.19, 0.15), noise(3.0 * point));
    let depth = scenery.surface - ground.position.y;
    let land = smoothstep(0.1, 0.5, -depth);
    let color = mix(mix(sand, rock, rocky), vec3f(0.08, 0.13, 0.03) * (0.4 + 1.2 * mottle), land);

    let focus = caustics(1.5 * (point.xz + scenery.sun_direction.xz * depth)) * smoothstep(0.0, 0.6, depth);
    let sun = sunlight_at(ground.position) * max(dot(normal, scenery.sun_direction), 0.0);
    let light = color * (0.42 * diffuse_light(ground.position, normal) + 0.3 * focus * sun);
    let beams = shafts(normalize(ground.position - scenery.eye)) * (1.0 - transmittance(ground.position));
    return dithered(through_water(light, ground.position) + beams, ground.clip.xy);
}
