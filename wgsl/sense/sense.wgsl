// Sums each fish's schoolmates, and turns the sums into the three rules of flocking.
//
// No sum is normalised, and every weight fades to zero at its radius. Normalised rules clump, and hard edges jitter.
//
// Uses grid/slots, sense/neighbours, sense/reactions, shared/frame, shared/handover.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> grid: Grid;
@group(0) @binding(4) var<storage, read> coarse_points: array<vec4u>;
@group(0) @binding(5) var<storage, read> sorted_positions: array<Neighbour>;
@group(0) @binding(6) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(7) var<storage, read_write> contacts: array<Contact>;
@group(0) @binding(8) var<storage, read_write> intents: array<Intent>;

fn owner_at(slot: u32) -> u32 {
    return contacts[slot].owner;
}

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

fn is_free(member: Member) -> bool {
    return member.is_awake && state_of(sorted_motions[member.slot].tag) < HELD;
}

fn flock(member: Member, around: Neighbourhood) {
    let species = &schools[member.school].species;
    let velocity = sorted_motions[member.slot].velocity;
    let overlap = limit_length(around.overlap, MAX_OVERLAP) * species.perception_radius;
    let flocking = separation(member.school, around)
        + alignment(member.school, around, velocity)
        + cohesion(member.school, around);

    let report = min(u32(around.count + 0.5), ID_MASK)
        | select(0u, COINCIDENT, around.coincident)
        | select(0u, SAMPLED, around.sampled);
    intents[member.slot] = Intent(flocking + jostle(member.school, overlap), report);
    let slide = overlap * ((1.0 - ROD_SLIDE * species.slenderness) / species.body_length);
    contacts[member.slot] = Contact(pack_overlap(slide), 0u, with_startle_of(member.school, around.startle));
}

// Register budget: 64
@compute @workgroup_size(WORKGROUP_SIZE)
fn sense(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let member = large_member(group, lane);
    if is_free(member) {
        flock(member, neighbourhood_by_search(member, lane));
    }
}

// Register budget: 64
@compute @workgroup_size(WORKGROUP_SIZE)
fn sense_small(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let member = small_member(group, lane);
    if is_free(member) {
        flock(member, neighbourhood_in_one_cell(member));
    }
}
