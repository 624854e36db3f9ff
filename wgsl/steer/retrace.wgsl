// Turns back a fish that has missed a doorway: a mesh hides its place on the path, which went on without it.
//
// It takes the last point that it can see. A path that itself runs through a mesh turns no fish back past that, so they
// still find their own way round.
//
// Uses collision/body, collision/sight, grid/slots, shared/frame, shared/handover, shared/leap, steer/curve,
// water/swimmer.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> sorted_positions: array<Neighbour>;
@group(0) @binding(4) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(5) var<storage, read> contacts: array<Contact>;
@group(0) @binding(6) var<storage, read> bvh: array<vec4u>;
@group(0) @binding(7) var<storage, read_write> memories: array<u32>;
@group(0) @binding(8) var levels: texture_2d<f32>;
@group(0) @binding(9) var heights_sampler: sampler;

fn owner_at(slot: u32) -> u32 {
    return contacts[slot].owner;
}

// A school's fish look once in so many seconds.
const RETRACE_SECONDS = 0.5;
// At one look in so many they go on regardless, since an obstacle or the ground may cover the point that they make for.
const LOOKS_OF_PATIENCE = 32u;
// They go back by at most so many strides, each of the path's radius but within these BL.
const STRIDES_BACK = 32u;
const STRIDE_BACK = vec2f(2.0, 5.0);

// One loop takes all the lines, so that the kernel holds one copy of the ray. The first is to a point farther on, which
// spares a fish that is only passing a rock. Then they are by turns to the path, and along it.
fn last_in_sight(fish: Swimmer, path: Path, progress: PathProgress) -> PathProgress {
    let body_length = schools[fish.school].species.body_length;
    let stride = clamp(path.radius, STRIDE_BACK.x * body_length, STRIDE_BACK.y * body_length) / path.piece;
    let lap = select(0.0, path.pieces, path.is_loop);
    var last = vec3f();
    var line = u32(progress.is_turned_back);
    while line <= 2u * STRIDES_BACK {
        let strides = select(f32(line / 2u), -2.0, line == 0u);
        let along = on_path(path, progress.along + lap - strides * stride);
        let point = piece_at(path, fish, along)[0];
        let is_along_it = line > 0u && line % 2u == 0u;
        let start = select(vec3f(), last, is_along_it);
        let is_barred = is_behind_a_mesh(moved_by(fish, to_fixed(start)), point - start, OPAQUE);
        if is_along_it && is_barred {
            break;
        }
        if !is_along_it && !is_barred {
            return PathProgress(true, select(progress.along, along, line > 1u), progress.is_turned_back || line > 1u);
        }
        last = point;
        line++;
    }
    return PathProgress(true, progress.along, false);
}

// Register budget: 80
@compute @workgroup_size(WORKGROUP_SIZE)
fn retrace(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let member = any_member(group, lane);
    if !member.is_awake || !has_path(member.school) {
        return;
    }
    let school = &schools[member.school];
    let tag = sorted_motions[member.slot].tag;
    let clock = school_age(member.school) + (school.seed >> 16u);
    let steps_a_look = u32(RETRACE_SECONDS / frame.dt + 0.9);
    if laps_in_leap(clock, steps_a_look, member.school) == 0u || state_of(tag) >= HELD {
        return;
    }
    let path = path_of(member.school);
    let progress = progress_of(path, member.school, tag & ID_MASK);
    if progress.has_joined {
        let seen = last_in_sight(swimmer_of(member, swell_over(member)), path, progress);
        if seen.is_turned_back || progress.is_turned_back {
            let looks = (clock + school.leap - 1u) / steps_a_look;
            let gives_up = progress.is_turned_back && looks % LOOKS_OF_PATIENCE == 0u;
            set_progress(member.school, tag & ID_MASK, seen.along, seen.is_turned_back && !gives_up);
        }
    }
}
