// Hiding and feeding. Each takes a fish to a point and stills it there, in place of its own will.
//
// Uses avoid/reach, grid/slots, shared/drives, shared/handover, steer/course, steer/lures, steer/steering,
// steer/way_ahead, water/items, water/swimmer, water/threats.

// A fish makes for its goal at this rate a second of what is left, and turns toward it at so many radians a second:
// at rest, and once it is BRISK cruising speeds faster.
const ARRIVAL = 2.0;
const ERRAND_TURN = vec2f(1.0, 6.0);
const BRISK = 1.0 / 3.0;
// It takes up that speed at this rate a second.
const ERRAND_PACE = 6.0;

// A neighbour's startle sends a fish into hiding from this level, and it comes out over so many seconds.
const UNNERVED = 0.25;
const EMERGING = 1.5;
// Each fish hides for up to this share longer or shorter, so that a school trickles out.
const HIDING_VARIATION = 0.35;
// Each has its own spot, within this share of a refuge's radius. Anywhere within that share of the spot will do.
const SPOTS = 0.8;
const NEAR_ENOUGH = 0.6;
// It heeds other fish and walls by this share on its way to an open refuge, and by that share within it.
const HIDING_HEED = vec2f(0.5, 0.1);

// A fish starts to feed this many BL from a lure, and does nothing else within that many.
const FEEDING_RANGE = vec2f(5.0, 2.5);
// It reaches a lure within the first of these, in BL, and must go beyond the second to reach it again.
const LURE_REACH = vec2f(0.9, 2.0);
// A hungry fish comes on by this share of its cruising speed more, so that it gets there.
const HUNGER = 0.3;
// It is hungry again after so many times its stay, and no sooner than so many seconds.
const TURNS = 4.0;
const LEAST_SATED = 2.0;
// It heeds other fish and walls by this share as it feeds.
const FEEDING_HEED = 0.35;

struct Errand {
    goal: vec3f,  // from the fish
    drift: vec3f, // the goal's own velocity
    speed: f32,
    share: f32,   // how much it takes the place of the fish's own will
    heed: f32,    // the share of what it has sensed that the fish then answers
}

// The offset to the nearest height that a fish can be at.
fn within_water(fish: Swimmer, offset: vec3f, water: vec2f) -> vec3f {
    let margin = 1.25 * CLEARANCE * schools[fish.school].species.body_length;
    let height = min(max(fish.local.y + offset.y, water.x + margin), water.y - margin);
    return vec3f(offset.x, height - fish.local.y, offset.z);
}

fn hide(fish: Swimmer, refuge: Item, water: vec2f, ticks: u32) -> Errand {
    let species = &schools[fish.school].species;
    let to_middle = -from_threat(fish, refuge);
    let spot = limit_length(random3(fish.seed + DRAW_HIDING), 1.0) * (SPOTS * refuge.shelter);
    let goal = within_water(fish, to_middle + spot, water);
    let left = max(length(goal) - NEAR_ENOUGH * refuge.shelter, length(to_middle) - SPOTS * refuge.shelter);
    let speed = clamp(ARRIVAL * left, STILL * species.cruise_speed, species.cruise_speed * (1.0 + species.dart));
    let share = saturate(f32(ticks) / (EMERGING * TICKS_A_SECOND)) * saturate(-refuge.strength);
    let heed = select(HIDING_HEED.x, HIDING_HEED.y, length(to_middle) < refuge.shelter);
    return Errand(goal, refuge.velocity, speed, share, heed);
}

// A hungry fish brings its mouth to the lure and lingers, and a sated one makes way.
fn take_turns(fish: Swimmer, lure: Item, goal: vec3f, ticks: u32) -> Errand {
    let species = &schools[fish.school].species;
    let stay = steering_of(fish.school).feeding;
    let distance = length(goal) / species.body_length;
    let share = (1.0 - smoothstep(FEEDING_RANGE.y, FEEDING_RANGE.x, distance)) * f32(stay > 0.0);
    if ticks > 0u && ticks + ticks_in(stay) <= sated_ticks(fish) {
        return Errand(-goal, vec3f(), species.cruise_speed, share, 1.0);
    }
    let haste = (distance - MOUTH) / FEEDING_RANGE.y + select(HUNGER, 0.0, ticks > 0u);
    return Errand(goal, lure.velocity, species.cruise_speed * clamp(haste, STILL, 1.0), share, FEEDING_HEED);
}

fn sated_ticks(fish: Swimmer) -> u32 {
    return ticks_in(max(TURNS * steering_of(fish.school).feeding, LEAST_SATED));
}

// Runs a fish's timers, and says what it is about. Hiding comes before feeding.
fn errand_of(member: Member, fish: Swimmer, lures: Lures, water: vec2f) -> Errand {
    let word = drives_word(fish.school, sorted_motions[member.slot].tag);
    let before = memories[word];
    var drives = unpack_drives(before);
    drives.hiding = run_down(drives.hiding, fish.school);
    drives.feeding = run_down(drives.feeding, fish.school);
    let is_frightened = (contacts[member.slot].owner & FRIGHTENED) != 0u;
    let startle = max(startle_of(sorted_positions[member.slot].packed_velocity), f32(is_frightened));

    var errand: Errand;
    if lures.refuge != 0u && startle > UNNERVED {
        let own = 1.0 + HIDING_VARIATION * random3(fish.seed + DRAW_PARTING).x;
        drives.hiding = ticks_in(own * steering_of(fish.school).hiding);
    }
    if lures.refuge != 0u && drives.hiding > 0u {
        errand = hide(fish, item_at(lures.refuge), water, drives.hiding);
    } else if lures.food != 0u && steering_of(fish.school).appetite > 0.0 {
        let body_length = schools[fish.school].species.body_length;
        let offset = -from_threat(fish, item_at(lures.food));
        // It takes what floats or lies on the bottom, but not what hangs far above the water.
        let goal = offset + limit_length(within_water(fish, offset, water) - offset, body_length);
        if drives.feeding == 0u && length(goal) < LURE_REACH.x * body_length {
            drives.feeding = sated_ticks(fish);
            contacts[member.slot].owner |= REACHES_A_LURE;
        } else if unpack_drives(before).feeding > 0u && length(goal) < LURE_REACH.y * body_length {
            drives.feeding = max(drives.feeding, 1u);
        }
        errand = take_turns(fish, item_at(lures.food), goal, drives.feeding);
        errand.share *= 1.0 - startle;
    }
    if pack_drives(drives) != before {
        memories[word] = pack_drives(drives);
    }
    return errand;
}

// A wall that is beyond the goal is none of its business. A nearer one turns it aside, and has its whole attention.
fn run_errand(fish: Swimmer, errand: Errand, way_ahead: WayAhead, sensed: vec3f, current: vec3f) -> vec3f {
    let cruise_speed = schools[fish.school].species.cruise_speed;
    let to_go = length(errand.goal) - MOUTH * schools[fish.school].species.body_length;
    let sees_a_wall = way_ahead.ahead < 1.0 && way_ahead.ahead * feeler_length(fish) < to_go;
    let is_barred = sees_a_wall && errand.speed > STILL * cruise_speed;
    let way_round = way_ahead.way;
    let way = select(direction_or(errand.goal, fish.heading), way_round, is_barred);
    let velocity = way * errand.speed + errand.drift - steering_of(fish.school).rheotaxis * current;
    let briskness = saturate((length(velocity) / cruise_speed - STILL) / BRISK);
    let turn_rate = mix(ERRAND_TURN.x, ERRAND_TURN.y, briskness);
    let course = keep_course(fish, Wish(velocity, turn_rate, ERRAND_PACE / COURSE_PACE));
    return course + sensed * select(errand.heed, 1.0, is_barred);
}
