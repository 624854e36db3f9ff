// Obstacles and solids, as weathered stone, and the solids that fish live in, as glass.
//
// Uses draw/backdrop, draw/water, shared/instance.

struct Placement {
    @location(1) position: vec4f, // w is half a capsule's length
    @location(2) rotation: vec4f,
    @location(3) scale: vec4f,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f, // zero for a mesh, whose faces are flat
    @location(2) pattern: vec3f, // metres in its own frame, so that its markings move with it
}

fn surface_of(vertex: vec4f, placed: Placement) -> Surface {
    let local = vertex.xyz * placed.scale.xyz + vec3f(0.0, vertex.w * placed.position.w, 0.0);
    let position = placed.position.xyz + fish_rotate(placed.rotation, local);
    let normal = fish_rotate(placed.rotation, vertex.xyz * abs(vertex.w));
    return Surface(scenery.clip_from_origin * vec4f(position, 1.0), position, normal, local);
}

// A triangle is a wall from both sides, so its normal is the one toward the eye.
fn normal_of(surface: Surface) -> vec3f {
    let face = normalize(cross(dpdx(surface.position), dpdy(surface.position)));
    let toward_eye = faceForward(face, surface.position - scenery.eye, face);
    return normalize(surface.normal + 1e-3 * toward_eye);
}

@vertex
fn solid_vertex(@location(0) vertex: vec4f, placed: Placement) -> Surface {
    return surface_of(vertex, placed);
}

@fragment
fn solid_fragment(surface: Surface) -> @location(0) vec4f {
    let normal = normal_of(surface);
    let mottle = 0.6 * noise(0.8 * surface.pattern) + 0.4 * noise(4.0 * surface.pattern);
    let stone = mix(vec3f(0.06, 0.08, 0.04), vec3f(0.27, 0.22, 0.15), mottle);
    let color = mix(stone, vec3f(0.36, 0.34, 0.22), smoothstep(0.9, 1.4, normal.y + 0.5 * mottle));
    let light = 0.6 * color * diffuse_light(surface.position, normal);
    return dithered(through_water(light, surface.position), surface.clip.xy);
}

@vertex
fn glass_vertex(@location(0) vertex: vec4f, placed: Placement) -> Surface {
    return surface_of(vertex, placed);
}

// Glass shows most where it is seen edge on. Fish are drawn after it, so it never dims them.
@fragment
fn glass_fragment(surface: Surface) -> @location(0) vec4f {
    let normal = normal_of(surface);
    let glancing = 1.0 - abs(dot(normal, normalize(scenery.eye - surface.position)));
    let cover = 0.1 + 0.35 * glancing * glancing;
    let light = vec3f(0.3, 0.42, 0.42) * diffuse_light(surface.position, normal);
    return vec4f(to_target(through_water(light, surface.position)) * cover, cover);
}
