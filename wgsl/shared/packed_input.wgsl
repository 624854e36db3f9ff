// `FishInstance`, as the input of a vertex shader, with its packed part.
struct FishPackedInput {
    @location(6) position: vec3f,
    @location(7) scale: f32,
    @location(8) previous_position: vec3f,
    @location(9) tail_phase: f32,
    @location(10) orientation: vec4f,
    @location(11) glow: f32,
    @location(12) bend: f32,
    @location(13) school: u32,
    @location(14) id: u32,
    @location(15) words: vec4u, // `state`, `data`, `effort` and `turn_back`
}
