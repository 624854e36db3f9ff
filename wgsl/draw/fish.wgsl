// Draws fish, and at night a halo round each.
//
// Uses draw/fish_shape, draw/look, draw/water, shared/instance, shared/packed_input, shared/swim.

struct Skin {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) rest: vec3f,
    @location(3) on_part: vec3f, // not `vertex`, a word of Metal's that naga 29 leaves as it is
    @location(4) @interpolate(flat, either) traits: vec4f,
}

@vertex
fn fish_vertex(@location(0) vertex: vec3f, input: FishPackedInput) -> Skin {
    let fish = fish_instance(input);
    // The normal is taken a little way in from the edges, where a part may come to a point.
    let inner = vec3f(clamp(vertex.x, 0.01, 0.98), select(max(vertex.y, 0.1), vertex.y, vertex.z == BODY), vertex.z);
    let base = rest_point(inner, fish.tail_phase);
    let along = rest_point(inner + vec3f(0.01, 0.0, 0.0), fish.tail_phase) - base;
    let across = rest_point(inner + vec3f(0.0, 0.01, 0.0), fish.tail_phase) - base;
    let rest = rest_point(vertex, fish.tail_phase);
    let swum = fish_swim(pose_of(fish), rest, 1e6 * cross(across, along) + vec3f(1e-9, 0.0, 0.0));
    let clip = scenery.clip_from_origin * vec4f(swum.position, 1.0);
    return Skin(clip, swum.position, swum.normal, rest, vertex, traits_of(fish));
}

fn skin_color(skin: Skin, rise: f32) -> vec3f {
    var color = mix(look.belly_color, look.back_color, smoothstep(0.1, 0.75, rise));
    let field = skin.rest * vec3f(7.0, 7.0, 5.5) + 90.0 * skin.traits.xyx;
    let upper = 0.25 * smoothstep(-0.9, 0.2, rise) - 0.25;
    let cover = look.patches * (0.6 + 0.8 * skin.traits.x);
    let blotch = 0.8 * noise(field) + 0.2 * noise(3.0 * field) + upper;
    let tint = look.patch_color * vec3f(1.0, 0.5 + 2.5 * skin.traits.y * skin.traits.y * skin.traits.y, 1.0);
    color = mix(color, tint, smoothstep(0.0, 0.02, blotch + cover - 1.0) * sign(cover));
    let spot = noise(2.2 * field + 31.0) + upper + look.spots * skin.traits.y - 1.0;
    return color * (1.0 - 0.93 * smoothstep(0.0, 0.04, spot));
}

@fragment
fn fish_fragment(skin: Skin) -> @location(0) vec4f {
    let to_eye = normalize(scenery.eye - skin.position);
    let normal = normalize(skin.normal) * select(-1.0, 1.0, dot(skin.normal, to_eye) >= 0.0);
    let facing = saturate(dot(normal, to_eye));
    let fin = step(0.5, skin.on_part.z);
    let rise = mix(cos((2.0 * skin.on_part.y - 1.0) * PI), 0.45, fin);

    var color = skin_color(skin, rise);
    let ray = select(skin.on_part.x, skin.on_part.y, skin.on_part.z < 1.5);
    color *= 1.0 - fin * 0.12 * (1.0 + sin(50.0 * ray));
    let gill = abs(skin.rest.z - 0.29 - 6.0 * skin.rest.y * skin.rest.y);
    color *= 1.0 - 0.3 * (1.0 - fin) * (1.0 - smoothstep(0.0, 0.006, gill));
    let from_eye = distance(skin.rest.zy, vec2f(0.41, 0.1 * look.height)) / look.eye_size;
    let pupil = (1.0 - fin) * (1.0 - smoothstep(0.8, 1.0, from_eye));
    color *= 1.0 - 0.97 * pupil;

    // Fins are thin, and lit from both sides.
    let lit_normal = normal * select(1.0, sign(dot(normal, scenery.sun_direction)), fin > 0.0);
    var light = lit_skin(color, skin.position, normal, lit_normal, look.shine * (1.0 - 0.7 * fin), skin.traits.w);

    // The glow: a row of lamps low on each flank, the rim of the body, and the fins.
    let from_lamp = length(vec2f(fract(skin.rest.z * 22.0) - 0.5, 3.0 * (rise + 0.25)));
    let lamps = (1.0 - smoothstep(0.1, 0.45, from_lamp)) * (1.0 - fin);
    let glow = 0.06 + 0.35 * pow(1.0 - facing, 2.0) * (1.0 - fin) + 0.12 * fin + 1.2 * lamps;
    light += look.glow_color * (skin.traits.z * glow * (1.0 - pupil));
    return vec4f(to_target(through_water(light, skin.position)), 1.0);
}

struct Halo {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    @location(1) color: vec3f,
}

// It shares the fish's mesh and indirect arguments: the tail's grid becomes a card that faces the eye, and every other
// part collapses.
@vertex
fn halo_vertex(@location(0) vertex: vec3f, fish: FishPackedInput) -> Halo {
    let offset = select(vec2f(), 2.0 * vertex.xy - 1.0, vertex.z == TAIL && fish.glow > 0.0);
    let to_eye = normalize(scenery.eye - fish.position);
    let spine = fish_rotate(fish.orientation, vec3f(0.0, 0.0, 1.0));
    let across = cross(to_eye, spine + vec3f(1e-4, 2e-4, 0.0));
    let size = fish.scale * vec2f(0.45 + 0.5 * length(across), 0.45);
    let up = normalize(across);
    let position = fish.position + cross(up, to_eye) * size.x * offset.x + up * size.y * offset.y;
    let color = look.glow_color * traits_of(fish_instance(fish)).z * transmittance(fish.position);
    return Halo(scenery.clip_from_origin * vec4f(position, 1.0), offset, color);
}

@fragment
fn halo_fragment(halo: Halo) -> @location(0) vec4f {
    // Added light is not encoded, so it needs more on a target that holds encoded values.
    let falloff = pow(saturate(1.0 - length(halo.offset)), mix(3.0, 2.0, scenery.encode_srgb));
    return vec4f(halo.color * falloff * mix(0.1, 0.2, scenery.encode_srgb), 0.0);
}
