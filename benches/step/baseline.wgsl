// The design that public GPU boids share: a dense grid, an atomic counting sort, state reordered by cell, and the three
// rules. It has no terrain, threats, schools or repeatability. It is only timed, and its algorithm must not change.

struct Params {
    fish: u32,
    cells_across: u32,
    side: f32,
    radius: f32,
}

struct Fish {
    position: vec4f, // w is the neighbour count
    velocity: vec4f,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> fish: array<Fish>;
@group(0) @binding(2) var<storage, read_write> positions: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> velocities: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read_write> starts: array<u32>;
@group(0) @binding(6) var<storage, read_write> ranks: array<u32>;
@group(0) @binding(7) var<storage, read_write> sums: array<u32>;

// Nine runs of three cells, in place of 27 cells.
override STRIPS: bool = false;
// Cells in a radius along x. Above 1, each run is cut to the sphere.
override FINE: u32 = 1u;
// The cells that one thread of the scan takes.
const CHUNK = 256u;

fn cell_count() -> u32 {
    return params.cells_across * params.cells_across * params.cells_across * FINE;
}

fn cells_per_metre() -> vec3f {
    return vec3f(f32(FINE), 1.0, 1.0) / params.radius;
}

fn last_cell() -> vec3i {
    return vec3i(vec3u(FINE, 1u, 1u) * params.cells_across) - 1;
}

fn cell_of(position: vec3f) -> vec3i {
    return clamp(vec3i(floor(position * cells_per_metre())), vec3i(0), last_cell());
}

fn key_of(cell: vec3i) -> u32 {
    return (u32(cell.z) * params.cells_across + u32(cell.y)) * params.cells_across * FINE + u32(cell.x);
}

@compute @workgroup_size(256)
fn bin(@builtin(global_invocation_id) id: vec3u) {
    if id.x < params.fish {
        ranks[id.x] = atomicAdd(&counts[key_of(cell_of(fish[id.x].position.xyz))], 1u);
    }
}

@compute @workgroup_size(64)
fn reduce(@builtin(global_invocation_id) id: vec3u) {
    if id.x * CHUNK > cell_count() {
        return;
    }
    var sum = 0u;
    for (var cell = id.x * CHUNK; cell < min((id.x + 1u) * CHUNK, cell_count()); cell++) {
        sum += atomicLoad(&counts[cell]);
    }
    sums[id.x] = sum;
}

var<workgroup> partial: array<u32, 256>;

@compute @workgroup_size(256)
fn spine(@builtin(local_invocation_index) thread: u32) {
    let chunks = cell_count() / CHUNK + 1u;
    let each = (chunks + 255u) / 256u;
    let end = min((thread + 1u) * each, chunks);
    var sum = 0u;
    for (var chunk = thread * each; chunk < end; chunk++) {
        sum += sums[chunk];
    }
    partial[thread] = sum;
    workgroupBarrier();
    sum = 0u;
    for (var earlier = 0u; earlier < thread; earlier++) {
        sum += partial[earlier];
    }
    for (var chunk = thread * each; chunk < end; chunk++) {
        let count = sums[chunk];
        sums[chunk] = sum;
        sum += count;
    }
}

@compute @workgroup_size(64)
fn spread(@builtin(global_invocation_id) id: vec3u) {
    if id.x * CHUNK > cell_count() {
        return;
    }
    var sum = sums[id.x];
    for (var cell = id.x * CHUNK; cell < min((id.x + 1u) * CHUNK, cell_count() + 1u); cell++) {
        starts[cell] = sum;
        sum += atomicLoad(&counts[cell]);
    }
}

@compute @workgroup_size(256)
fn reorder(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= params.fish {
        return;
    }
    let own = fish[id.x];
    let slot = starts[key_of(cell_of(own.position.xyz))] + ranks[id.x];
    positions[slot] = own.position;
    velocities[slot] = own.velocity;
}

struct Seen {
    apart: vec3f,
    heading: vec3f,
    centre: vec3f,
    count: f32,
}

fn visit(seen: ptr<function, Seen>, own: u32, position: vec3f, first: u32, end: u32) {
    for (var other = first; other < end; other++) {
        let away = position - positions[other].xyz;
        let distance2 = dot(away, away);
        if distance2 < params.radius * params.radius && other != own {
            (*seen).count += 1.0;
            (*seen).heading += velocities[other].xyz;
            (*seen).centre -= away;
            if distance2 < 0.16 * params.radius * params.radius {
                (*seen).apart += away * inverseSqrt(distance2 + 1e-12);
            }
        }
    }
}

@compute @workgroup_size(256)
fn steer(@builtin(global_invocation_id) id: vec3u) {
    let own = id.x;
    if own >= params.fish {
        return;
    }
    let position = positions[own].xyz;
    var velocity = velocities[own].xyz;
    let low = max(cell_of(position) - 1, vec3i(0));
    let high = min(cell_of(position) + 1, last_cell());
    var seen: Seen;
    for (var z = low.z; z <= high.z; z++) {
        for (var y = low.y; y <= high.y; y++) {
            if FINE > 1u {
                let corner = vec2f(f32(y), f32(z)) * params.radius;
                let gap = max(max(corner - position.yz, position.yz - corner - params.radius), vec2f(0.0));
                let chord2 = params.radius * params.radius - dot(gap, gap);
                if chord2 > 0.0 {
                    let ends = floor((position.x + vec2f(-1.0, 1.0) * sqrt(chord2)) * cells_per_metre().x);
                    let x = clamp(vec2i(ends), vec2i(0), vec2i(last_cell().x));
                    let keys = vec2u(key_of(vec3i(x.x, y, z)), key_of(vec3i(x.y, y, z)));
                    visit(&seen, own, position, starts[keys.x], starts[keys.y + 1u]);
                }
            } else if STRIPS {
                let keys = vec2u(key_of(vec3i(low.x, y, z)), key_of(vec3i(high.x, y, z)));
                visit(&seen, own, position, starts[keys.x], starts[keys.y + 1u]);
            } else {
                for (var x = low.x; x <= high.x; x++) {
                    let key = key_of(vec3i(x, y, z));
                    visit(&seen, own, position, starts[key], starts[key + 1u]);
                }
            }
        }
    }
    let dt = 1.0 / 60.0;
    if seen.count > 0.0 {
        let alignment = seen.heading / seen.count - velocity;
        velocity += (seen.apart * 6.0 + alignment * 2.0 + seen.centre / seen.count * 3.0) * dt;
    }
    velocity *= clamp(length(velocity), 1.0, 3.0) / max(length(velocity), 1e-6);
    let moved = clamp(position + velocity * dt, vec3f(0.0), vec3f(params.side));
    fish[own] = Fish(vec4f(moved, seen.count), vec4f(velocity, 0.0));
}
