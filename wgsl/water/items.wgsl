// What a leaf of the threats' BVH or the flows' holds.

// Where it is as the step begins.
struct Item {
    metres: vec3i,
    link: u32, // the groups that a threat affects, or a flow's first sample
    fraction: vec3f,
    radius: f32, // or a flow's cell size
    size: vec3f, // half a threat's axis, or a flow's columns, rows and layers
    strength: f32,
    velocity: vec3f,
    shelter: f32, // the radius of a refuge
}

fn item_at(at: u32) -> Item {
    return Item(
        bitcast<vec3i>(bvh[at].xyz),
        bvh[at].w,
        bitcast<vec3f>(bvh[at + 1u].xyz),
        bitcast<f32>(bvh[at + 1u].w),
        bitcast<vec3f>(bvh[at + 2u].xyz),
        bitcast<f32>(bvh[at + 2u].w),
        bitcast<vec3f>(bvh[at + 3u].xyz),
        bitcast<f32>(bvh[at + 3u].w),
    );
}

fn from_item(fixed: vec3i, school: u32, item: Item) -> vec3f {
    return offset_between(place_of(fixed, schools[school].home_metres), Place(item.metres, item.fraction));
}
