
// Poses a mesh as a swimming fish.
//
// Uses shared/instance, shared/packed_input.

// How a fish holds its body in one frame.
struct FishPose {
    position: vec3f,
    scale: f32,
    orientation: vec4f,
    tail_phase: f32,
    stroke: f32,
    bend: f32,
    sway: f32, // how far its tail swings to each side, in body lengths; change it if you like
}

// A vertex from the view's origin, and its unit normal.
struct FishVertex {
    position: vec3f,
    normal: vec3f,
}

fn fish_instance(fish: FishPackedInput) -> FishInstance {
    return FishInstance(
        fish.position, fish.scale, fish.previous_position, fish.tail_phase, fish.orientation, fish.glow, fish.bend,
        fish.school, fish.id, fish.words.x, fish.words.y, fish.words.z, fish.words.w,
    );
}

// The word that `set_fish_data` gave it.
fn fish_data(fish: FishInstance) -> u32 {
    return fish.data;
}

// From 0 to 1: how much it is darting.
fn fish_startle(fish: FishInstance) -> f32 {
    return unpack4x8unorm(fish.effort).x;
}

// From 0 to 1: a random number, from its id and its school's index.
fn fish_variation(fish: FishInstance) -> f32 {
    let key = (fish.id + fish.school * 0x632be5abu + 1u) * 0x9e3779b9u;
    return f32(((key ^ (key >> 15u)) * 0x846ca68bu) >> 8u) / 16777216.0;
}

fn fish_pose(fish: FishInstance) -> FishPose {
    let stroke = unpack4x8unorm(fish.effort).y;
    return FishPose(fish.position, fish.scale, fish.orientation, fish.tail_phase, stroke, fish.bend, 0.085);
}

// Its pose at the last update, for motion vectors: to about a five-hundredth of its length.
fn fish_previous_pose(fish: FishInstance) -> FishPose {
    // The turn back and the changes of bend and phase are square roots, so that small ones are the most exact.
    let roots = unpack4x8snorm(fish.turn_back);
    let change = roots * abs(roots);
    let back = vec4f(change.xyz, sqrt(max(1.0 - dot(change.xyz, change.xyz), 0.0)));
    let now = fish.orientation;

    var pose = fish_pose(fish);
    pose.position = fish.previous_position;
    pose.orientation = vec4f(
        now.w * back.xyz + back.w * now.xyz + cross(now.xyz, back.xyz),
        now.w * back.w - dot(now.xyz, back.xyz),
    );
    let effort = unpack4x8unorm(fish.effort);
    pose.tail_phase -= 6.283185307 * effort.w * effort.w;
    pose.stroke = effort.z;
    pose.bend += 2.0 * change.w;
    return pose;
}

// Moves a vertex `aside`, where that grows by `slope` toward the nose, lays the spine along the path, and places it.
fn fish_bend(pose: FishPose, point: vec3f, normal: vec3f, aside: f32, slope: f32) -> FishVertex {
    let from_pivot = point.z - 0.1;
    let moved = point + vec3f(aside + 0.7 * pose.bend * from_pivot * from_pivot, 0.0, 0.0);
    let bent = normal - vec3f(0.0, 0.0, (slope + 1.4 * pose.bend * from_pivot) * normal.x);
    return FishVertex(
        pose.position + fish_rotate(pose.orientation, moved * pose.scale),
        fish_rotate(pose.orientation, bent * inverseSqrt(max(dot(bent, bent), 1e-30))),
    );
}

// Makes a vertex of a mesh swim. A wave runs from head to tail and grows as it goes.
fn fish_swim(pose: FishPose, point: vec3f, normal: vec3f) -> FishVertex {
    let behind = 0.5 - point.z;
    let swing = pose.stroke * pose.sway * vec2f(0.2 - 0.7 * behind + 1.5 * behind * behind, 3.0 * behind - 0.7);
    let angle = pose.tail_phase - 5.5 * behind;
    return fish_bend(pose, point, normal, swing.x * sin(angle), 5.5 * swing.x * cos(angle) - swing.y * sin(angle));
}

// A vertex's offset, and its normal, in one frame of a `BakedClip`.
fn fish_frame(clip: texture_2d_array<u32>, index: u32, frame: u32) -> FishVertex {
    let texel = textureLoad(clip, vec2u(index % 256u, index / 256u), frame, 0);
    let folded = unpack4x8snorm(texel.y).zw;
    let z = 1.0 - abs(folded.x) - abs(folded.y);
    let offset = 4.0 * vec3f(unpack2x16snorm(texel.x), unpack2x16snorm(texel.y).x);
    return FishVertex(offset, vec3f(folded + sign(folded) * min(z, 0.0), z));
}

// As `fish_swim`, for vertex `index` of a `BakedModel`: it plays the model's clip, if that has one.
fn fish_play(pose: FishPose, point: vec3f, normal: vec3f, clip: texture_2d_array<u32>, index: u32) -> FishVertex {
    let count = textureNumLayers(clip);
    if count == 1u {
        return fish_swim(pose, point, normal);
    }
    let at = fract(pose.tail_phase / 6.283185307) * f32(count);
    let frame = min(u32(at), count - 1u);
    let before = fish_frame(clip, index, frame);
    let after = fish_frame(clip, index, select(frame + 1u, 0u, frame + 1u == count));
    let share = at - f32(frame);
    let moved = point + mix(before.position, after.position, share);
    return fish_bend(pose, moved, mix(before.normal, after.normal, share), 0.0, 0.0);
}
