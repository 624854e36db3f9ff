// A fish's one memory: a level that a fright or a dodge raises, and that then falls step by step.
//
// Uses shared/leap, shared/timing, water/swimmer.

// Where a dodge puts the alarm. Up to here a fish only looks out for its school; above it, it makes for home too.
const WARY = 5u;

fn fright_in(alarm: u32) -> f32 {
    return f32(max(alarm, WARY) - WARY) / f32(MAX_ALARM - WARY);
}

fn alarm_after_threats(fish: Swimmer, alarm: u32, frightened: bool) -> u32 {
    let calming_steps = timing_of(fish.school).calming_steps;
    if calming_steps == 0u {
        return 0u;
    }
    if frightened {
        return MAX_ALARM;
    }
    return alarm - min(laps_in_leap(school_age(fish.school), calming_steps, fish.school), alarm);
}

fn alarm_after_dodge(school: u32, alarm: u32, has_dodged: bool) -> u32 {
    return max(alarm, select(0u, WARY, has_dodged && timing_of(school).calming_steps > 0u));
}
