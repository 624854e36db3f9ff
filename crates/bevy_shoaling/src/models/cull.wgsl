// Lists the fish that one view sees, near and far apart, and counts them into its draws. `FishInstance` follows this
// text.
//
// A thread takes a run of fish and claims room once for them all, so that a million do not queue on one counter.

const RUN = 16u;

struct Sight {
    planes: array<vec4f, 6>, // unit normals that point inward
    least_near: vec4f,       // times a position: the least length that has the full mesh there
    eye: vec3f,
    range: f32,
    shoal_count: u32,
}

// The fish of one model. Its near list begins at twice its first run, and its far list follows that.
struct Shoal {
    draws: vec3u,    // where its near draws begin, where its far ones do, and where they end
    radius: f32,     // in body lengths
    first_fish: u32,
    count_word: u32, // in `counts`
    first_run: u32,
    runs: u32,
}

struct DrawArguments {
    indices: u32,
    instances: atomic<u32>,
    offsets: array<u32, 3>,
}

@group(0) @binding(0) var<uniform> sight: Sight;
@group(0) @binding(1) var<storage, read> shoals: array<Shoal>;
@group(0) @binding(2) var<storage, read> posed: array<FishInstance>;
@group(0) @binding(3) var<storage, read> counts: array<u32>;
@group(0) @binding(4) var<storage, read_write> lists: array<u32>;
@group(0) @binding(5) var<storage, read_write> draws: array<DrawArguments>;

// The last one that begins at or before a run.
fn shoal_of(run: u32) -> Shoal {
    var low = 0u;
    var high = sight.shoal_count;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if shoals[middle].first_run <= run {
            low = middle;
        } else {
            high = middle;
        }
    }
    return shoals[low];
}

fn is_seen(position: vec3f, radius: f32) -> bool {
    let point = vec4f(position, 1.0);
    let sides = vec3f(dot(sight.planes[0], point), dot(sight.planes[1], point), dot(sight.planes[2], point));
    let others = vec3f(dot(sight.planes[3], point), dot(sight.planes[4], point), dot(sight.planes[5], point));
    return all(min(sides, others) >= vec3f(-radius)) && distance(position, sight.eye) - radius <= sight.range;
}

// `chosen` has a bit for each fish of the run that begins at `first_fish`.
fn append(chosen: u32, first_fish: u32, list: u32, first_draw: u32, end_draw: u32) {
    if chosen == 0u || first_draw == end_draw {
        return;
    }
    var at = list + atomicAdd(&draws[first_draw].instances, countOneBits(chosen));
    for (var draw = first_draw + 1u; draw < end_draw; draw++) {
        atomicAdd(&draws[draw].instances, countOneBits(chosen));
    }
    for (var left = chosen; left != 0u; left &= left - 1u) {
        lists[at] = first_fish + firstTrailingBit(left);
        at++;
    }
}

@compute @workgroup_size(64)
fn cull(@builtin(global_invocation_id) thread: vec3u) {
    let shoal = shoal_of(thread.x);
    let skipped = RUN * (thread.x - shoal.first_run);
    let count = min(max(counts[shoal.count_word], skipped) - skipped, RUN);
    let first_fish = shoal.first_fish + skipped;

    var seen = 0u;
    var near = 0u;
    for (var index = 0u; index < count; index++) {
        let position = posed[first_fish + index].position;
        let scale = posed[first_fish + index].scale;
        seen |= u32(is_seen(position, scale * shoal.radius)) << index;
        near |= u32(scale >= dot(sight.least_near, vec4f(position, 1.0))) << index;
    }
    let list = 2u * RUN * shoal.first_run;
    append(seen & near, first_fish, list, shoal.draws.x, shoal.draws.y);
    append(seen & ~near, first_fish, list + RUN * shoal.runs, shoal.draws.y, shoal.draws.z);
}
