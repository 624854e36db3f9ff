// Empties the list once it has been copied. While an upload is missing the host will not trust that copy, so the list
// is then kept for the next.
//
// Uses events/news.

@group(0) @binding(0) var<uniform> epochs: vec2u;
@group(0) @binding(1) var<storage, read_write> news: News;

// Register budget: 32
@compute @workgroup_size(1)
fn forget() {
    if epochs.x == epochs.y {
        atomicStore(&news.head.written, 0u);
        atomicStore(&news.head.lost_low, 0u);
        atomicStore(&news.head.lost_high, 0u);
    }
}
