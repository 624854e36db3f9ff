// Sums each fish's schoolmates, and turns the sums into the three rules of flocking.
//
// No sum is normalised, and every weight fades to zero at its radius. Normalised rules clump, and hard edges jitter.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> grid: Grid;
@group(0) @binding(4) var<storage, read> coarse_points: array<vec4u>;
@group(0) @binding(5) var<storage, read> sorted_positions: array<Neighbour>;
@group(0) @binding(6) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(7) var<storage, read_write> positions: array<Position>;
@group(0) @binding(8) var<storage, read_write> motions: array<Intent>;

fn separation(school: u32, around: Neighbourhood) -> vec3f {
    let species = &schools[school].species;
    return species.separation * around.push;
}

// Dividing by at least one lets a first, faint neighbour fade in.
fn alignment(school: u32, around: Neighbourhood, velocity: vec3f) -> vec3f {
    let species = &schools[school].species;
    let mismatch = around.velocity * species.max_speed - around.weight * as_matched(velocity, school);
    return species.alignment * mismatch / max(around.weight, 1.0);
}

fn cohesion(school: u32, around: Neighbourhood) -> vec3f {
    let species = &schools[school].species;
    return species.cohesion * species.perception_radius * around.offset / max(around.weight, 1.0);
}

// The push between slender bodies that touch.
fn jostle(school: u32, overlap: vec3f) -> vec3f {
    let species = &schools[school].species;
    return species.slenderness * ROD_PUSH * species.body_length * overlap / contact_of(school);
}

// Register budget: 64
@compute @workgroup_size(WORKGROUP_SIZE)
fn sense(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let member = member_of(id, groups);
    if !member.is_awake {
        return;
    }
    if state_of(sorted_motions[member.slot].tag) >= HELD {
        return;
    }
    let around = neighbourhood_of(member, id.x % WORKGROUP_SIZE);
    let species = &schools[member.school].species;
    let velocity = sorted_motions[member.slot].velocity;
    let overlap = limit_length(around.overlap, MAX_OVERLAP) * species.perception_radius;
    let flocking = separation(member.school, around)
        + alignment(member.school, around, velocity)
        + cohesion(member.school, around);

    let report = min(u32(around.count + 0.5), ID_MASK)
        | select(0u, COINCIDENT, around.coincident)
        | select(0u, SAMPLED, around.sampled);
    motions[member.slot] = Intent(flocking + jostle(member.school, overlap), report);
    let slide = to_fixed(overlap * (1.0 - ROD_SLIDE * species.slenderness));
    positions[member.slot] = Position(slide, with_startle_of(member.school, around.startle));
}
