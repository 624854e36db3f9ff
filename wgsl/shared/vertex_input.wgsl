// `FishInstance`, as the input of a vertex shader.
struct FishVertexInput {
    @location(7) position: vec3f,
    @location(8) scale: f32,
    @location(9) previous_position: vec3f,
    @location(10) tail_phase: f32,
    @location(11) orientation: vec4f,
    @location(12) glow: f32,
    @location(13) bend: f32,
    @location(14) school: u32,
    @location(15) id: u32,
}
