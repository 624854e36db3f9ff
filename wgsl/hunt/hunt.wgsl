// A predator stalks, rushes and snaps once. With a fish it rests, and without it stalks on until it has its wind back.
//
// Uses grid/partners, grid/slots, hunt/hunters, hunt/quarry, shared/drives, shared/frame, shared/handover,
// steer/steering.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> schools: array<School>;
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> grid: Grid;
@group(0) @binding(4) var<storage, read> sorted_positions: array<Neighbour>;
@group(0) @binding(5) var<storage, read> sorted_motions: array<Motion>;
@group(0) @binding(6) var<storage, read_write> contacts: array<Contact>;
@group(0) @binding(7) var<storage, read_write> intents: array<Intent>;
@group(0) @binding(8) var<storage, read_write> memories: array<u32>;

fn owner_at(slot: u32) -> u32 {
    return contacts[slot].owner;
}

// A rush lasts at most this many drifts, and the next waits for that many, so that a school has time to re-form.
const RUSH_DRIFTS = 0.6;
const RECOVERY_DRIFTS = 1.4;
// It starts with the prey ahead by this cosine, within this share of its reach, and within that share of how far its
// top speed would take it.
const RUSH_AHEAD = 0.85;
const RUSH_RANGE = vec2f(0.4, 0.5);
// Once it is rushing, it minds only the prey within so many times that range.
const FOCUS = 1.4;
// In a rush it turns with all its strength once its aim is off by the reciprocal of this, in radians.
const AIM = 3.0;
// It stalks with this share of its strength, and turns by at most so many radians a second.
const STALKING_STRENGTH = 0.3;
const STALKING_TURN = 1.6;
// It slows at these rates a second: to its cruising speed after a rush, and further as it rests.
const REPOSE = vec2f(2.5, 1.0);

fn drift_seconds(school: u32) -> f32 {
    return 65536.0 * frame.dt / f32(max(schools[school].wander_rate, 1u));
}

fn rush_range(school: u32) -> f32 {
    let farthest = RUSH_DRIFTS * drift_seconds(school) * schools[school].species.max_speed;
    return min(RUSH_RANGE.x * school_reach(school), RUSH_RANGE.y * farthest);
}

fn hunter_at(member: Member, is_rushing: bool) -> Hunter {
    let motion = sorted_motions[member.slot];
    let seed = fish_seed(schools[member.school].seed, motion.tag);
    let heading = direction_or(motion.velocity, horizontal(bearing_of(motion.velocity, seed)));
    let reach = select(school_reach(member.school), FOCUS * rush_range(member.school), is_rushing);
    let fixed = sorted_positions[member.slot].fixed;
    return Hunter(fixed, member.school, seed, motion.velocity, heading, reach, is_rushing);
}

fn pursue(hunter: Hunter, toward: vec3f) -> vec3f {
    let strength = steering_of(hunter.school).hunt;
    let ahead = dot(toward, hunter.heading);
    let aside = toward - hunter.heading * ahead;
    let turn = select(direction_or(aside, vec3f()), aside, ahead > 0.0);
    if hunter.is_rushing {
        return strength * (limit_length(AIM * turn, 1.0) + hunter.heading * max(ahead, 0.0));
    }
    return turn * min(STALKING_STRENGTH * strength, STALKING_TURN * length(hunter.velocity));
}

fn relax(hunter: Hunter, drives: Drives) -> vec3f {
    let speed = length(hunter.velocity);
    let excess = max(speed - schools[hunter.school].species.cruise_speed, 0.0);
    let is_slowing = vec2(drives.hunting > 0u && !hunter.is_rushing, drives.phase == RESTING);
    return hunter.heading * -dot(REPOSE, select(vec2f(), vec2f(excess, speed), is_slowing));
}

// Its next phase and timer.
fn next_phase(hunter: Hunter, drives: Drives, quarry: Quarry, toward: vec3f) -> vec2u {
    let drift = drift_seconds(hunter.school);
    let timer = run_down(drives.hunting, hunter.school);
    if has_caught(quarry.mouthful) {
        return vec2u(RESTING, ticks_in(steering_of(hunter.school).rest));
    }
    let is_past = hunter.is_rushing && dot(toward, hunter.heading) < 0.0;
    if timer > 0u && !snaps(quarry.mouthful) && !is_past {
        return vec2u(drives.phase, timer);
    }
    if hunter.is_rushing {
        return vec2u(STALKING, ticks_in(RECOVERY_DRIFTS * drift));
    }
    let sees_its_chance = quarry.distance < rush_range(hunter.school) && dot(toward, hunter.heading) > RUSH_AHEAD;
    return select(vec2u(STALKING, 0u), vec2u(RUSHING, ticks_in(RUSH_DRIFTS * drift)), sees_its_chance);
}

// Register budget: 96
@compute @workgroup_size(WORKGROUP_SIZE)
fn hunt(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let member = hunter_of(group, lane);
    if !member.is_awake {
        return;
    }
    let word = drives_word(member.school, sorted_motions[member.slot].tag);
    let drives = unpack_drives(memories[word]);
    let hunter = hunter_at(member, drives.phase == RUSHING);
    var quarry = no_quarry();
    if drives.phase != RESTING {
        quarry = quarry_of(hunter);
    }
    let toward = direction_or(quarry.toward, vec3f());
    intents[member.slot].acceleration += pursue(hunter, toward) + relax(hunter, drives);
    let next = next_phase(hunter, drives, quarry, toward);
    memories[word] = pack_drives(Drives(drives.hiding, drives.feeding, next.y, next.x));
    if has_caught(quarry.mouthful) {
        set_victim(member.slot, quarry.mouthful.slot);
    }
}
