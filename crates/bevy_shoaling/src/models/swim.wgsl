// Places a mesh for each fish of a view's list, in the main pass and in every prepass.
// The library's swim follows this text.

#import bevy_pbr::view_transformations::position_world_to_clip
#ifdef PREPASS_PIPELINE
#import bevy_pbr::prepass_io::{Vertex, VertexOutput}
#else
#import bevy_pbr::forward_io::{Vertex, VertexOutput}
#endif

struct Piece {
    first_tint: vec4f,
    second_tint: vec4f,
    first_vertex: u32, // in the clip
}

@group(2) @binding(100) var<storage, read> posed: array<FishInstance>;
@group(#{MATERIAL_BIND_GROUP}) @binding(101) var<uniform> piece: Piece;
@group(#{MATERIAL_BIND_GROUP}) @binding(102) var frames: texture_2d_array<u32>;

// The depth of the prepass and of the main pass must agree, and so both come from this.
fn swum_vertex(pose: FishPose, vertex: Vertex, in_clip: u32) -> FishVertex {
    var normal = vec3f(0.0, 1.0, 0.0);
#ifdef VERTEX_NORMALS
    normal = vertex.normal;
#endif
    return fish_play(pose, vertex.position, normal, frames, in_clip);
}

@vertex
fn vertex(vertex: Vertex, @builtin(vertex_index) in_mesh: u32, @location(8) listed: u32) -> VertexOutput {
    var out: VertexOutput;
    let in_clip = piece.first_vertex + in_mesh;
    let fish = posed[listed];
    let swum = swum_vertex(fish_pose(fish), vertex, in_clip);
    out.world_position = vec4f(swum.position, 1.0);
    out.position = position_world_to_clip(swum.position);
    out.color = vertex.color * mix(piece.first_tint, piece.second_tint, fish_variation(fish));

#ifdef VERTEX_NORMALS
    out.world_normal = swum.normal;
#ifdef VERTEX_TANGENTS
    let tangent = fish_rotate(fish.orientation, vertex.tangent.xyz);
    out.world_tangent = vec4f(normalize(tangent - swum.normal * dot(tangent, swum.normal)), vertex.tangent.w);
#endif
#endif
#ifdef VERTEX_UVS_A
    out.uv = vertex.uv;
#endif
#ifdef VERTEX_UVS_B
    out.uv_b = vertex.uv_b;
#endif
#ifdef VERTEX_OUTPUT_INSTANCE_INDEX
    // All fish share one record of a mesh.
    out.instance_index = 0u;
#endif
#ifdef PREPASS_PIPELINE
#ifdef MOTION_VECTOR_PREPASS
    out.previous_world_position = vec4f(swum_vertex(fish_previous_pose(fish), vertex, in_clip).position, 1.0);
#endif
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.unclipped_depth = out.position.z;
    out.position.z = min(out.position.z, 1.0);
#endif
#endif
    return out;
}

