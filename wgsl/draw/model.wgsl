// Draws one part of a user's model.
//
// Uses draw/look, draw/water, shared/packed_input, shared/swim.

struct Paint {
    first_tint: vec3f,
    cutoff: f32, // what is less opaque is cut out
    second_tint: vec3f,
    padding: f32,
}

@group(2) @binding(0) var<uniform> paint: Paint;
@group(2) @binding(1) var picture: texture_2d<f32>;
@group(2) @binding(2) var picture_sampler: sampler;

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

@vertex
fn model_vertex(
    @location(0) point: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    input: FishPackedInput,
) -> Painted {
    let fish = fish_instance(input);
    let swum = swimming(fish, point, normal);
    let tint = vec4f(mix(paint.first_tint, paint.second_tint, fish_variation(fish)), 1.0);
    let clip = scenery.clip_from_origin * vec4f(swum.position, 1.0);
    return Painted(clip, swum.position, swum.normal, uv, color * tint, traits_of(fish));
}

@fragment
fn model_fragment(skin: Painted) -> @location(0) vec4f {
    let color = skin.color * textureSample(picture, picture_sampler, skin.uv);
    // Every triangle has two sides, as fins must. Its own plane says which is seen, and stands in for a missing normal.
    let to_eye = normalize(scenery.eye - skin.position);
    let plane = normalize(cross(1e3 * dpdx(skin.position), 1e3 * dpdy(skin.position)) + 1e-12 * to_eye);
    let face = plane * select(-1.0, 1.0, dot(plane, to_eye) >= 0.0);
    let normal = normalize(skin.normal * select(-1.0, 1.0, dot(skin.normal, face) >= 0.0) + 1e-3 * face);
    if color.a < paint.cutoff {
        discard;
    }
    let light = lit_skin(color.rgb, skin.position, normal, normal, PAINTED_SHINE * look.shine, skin.traits.w);
    let rim = 1.0 - saturate(dot(normal, to_eye));
    let glow = look.glow_color * skin.traits.z * (0.06 + 0.3 * color.rgb + 0.35 * rim * rim);
    return vec4f(to_target(through_water(light + glow, skin.position)), 1.0);
}
