// Draws one part of a user's model.
//
// Uses draw/look, draw/water, shared/packed_input, shared/swim.

struct Coat {
    first_tint: vec3f,
    cutoff: f32, // for its vertices' alpha. The picture's is already the share that is not cut out
    second_tint: vec3f,
    is_blended: u32,
}

@group(2) @binding(0) var<uniform> coat: Coat;
@group(2) @binding(1) var picture: texture_2d<f32>;
@group(2) @binding(2) var picture_sampler: sampler;
@group(2) @binding(3) var frames: texture_2d_array<u32>;

// From this alpha on, a blended part counts as solid.
const OPAQUE = 0.98;
// A painted skin has its own highlights, so it mirrors only this share of what a look's shine asks.
const PAINTED_SHINE = 0.5;

struct Painted {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) @interpolate(flat, either) traits: vec4f,
}

struct ModelVertex {
    @location(0) point: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
}

fn place(index: u32, corner: ModelVertex, input: FishPackedInput) -> Painted {
    let fish = fish_instance(input);
    let swum = fish_play(pose_of(fish), corner.point, corner.normal, frames, index);
    let tint = vec4f(mix(coat.first_tint, coat.second_tint, fish_variation(fish)), 1.0);
    let clip = scenery.clip_from_origin * vec4f(swum.position, 1.0);
    return Painted(clip, swum.position, swum.normal, corner.uv, corner.color * tint, traits_of(fish));
}

fn shade(skin: Painted, color: vec3f) -> vec3f {
    // Every triangle has two sides, as fins must. Its own plane says which is seen, and stands in for a missing normal.
    let to_eye = normalize(scenery.eye - skin.position);
    let plane = normalize(cross(1e3 * dpdx(skin.position), 1e3 * dpdy(skin.position)) + 1e-12 * to_eye);
    let face = plane * select(-1.0, 1.0, dot(plane, to_eye) >= 0.0);
    let normal = normalize(skin.normal * select(-1.0, 1.0, dot(skin.normal, face) >= 0.0) + 1e-3 * face);
    let light = lit_skin(color, skin.position, normal, normal, PAINTED_SHINE * look.shine, skin.traits.w);
    let rim = 1.0 - saturate(dot(normal, to_eye));
    let glow = look.glow_color * skin.traits.z * (0.06 + 0.3 * color + 0.35 * rim * rim);
    return to_target(through_water(light + glow, skin.position));
}

// Where a pixel covers many texels, a fixed threshold would keep all of a fin's rays or none. So it gives way to noise,
// which keeps their share of the pixels (Wyman and McGuire 2017, with Jimenez's gradient noise).
fn threshold(skin: Painted) -> f32 {
    let texels = fwidth(skin.uv) * vec2f(textureDimensions(picture));
    let grain = fract(52.9829189 * fract(dot(skin.clip.xy, vec2f(0.06711056, 0.00583715))) + skin.traits.x);
    return mix(0.5, mix(0.02, OPAQUE, grain), saturate(0.5 * max(texels.x, texels.y) - 0.5));
}

@vertex
fn model_vertex(@builtin(vertex_index) index: u32, corner: ModelVertex, input: FishPackedInput) -> Painted {
    return place(index, corner, input);
}

@fragment
fn model_fragment(skin: Painted) -> @location(0) vec4f {
    let texel = textureSample(picture, picture_sampler, skin.uv);
    let color = skin.color * texel;
    let shaded = shade(skin, color.rgb);
    let is_cut_out = texel.a < threshold(skin) || skin.color.a < coat.cutoff;
    if select(is_cut_out, color.a < OPAQUE, coat.is_blended != 0u) {
        discard;
    }
    return vec4f(shaded, 1.0);
}

@vertex
fn veil_vertex(@builtin(vertex_index) index: u32, corner: ModelVertex, input: FishPackedInput) -> Painted {
    return place(index, corner, input);
}

// What `model_fragment` leaves of a blended part.
@fragment
fn veil_fragment(skin: Painted) -> @location(0) vec4f {
    let color = skin.color * textureSample(picture, picture_sampler, skin.uv);
    return vec4f(shade(skin, color.rgb), 1.0) * select(0.0, saturate(color.a), color.a < OPAQUE);
}
