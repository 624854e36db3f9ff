// What `steer` hands on to `integrate`: at once or, with a force of the user's own, by way of `intents`.
//
// Uses shared/handover.

struct Decision {
    acceleration: vec3f,
    neighbours: u32,
    alarm: u32,
    may_rest: bool, // it may swim slower than its species' least
}

fn decision_in_place_of_intent(decision: Decision) -> Intent {
    let flags = with_alarm(u32(decision.may_rest) << STATE_SHIFT, decision.alarm);
    return Intent(decision.acceleration, decision.neighbours | flags);
}

fn decision_at(slot: u32) -> Decision {
    let stored = intents[slot];
    let word = stored.report;
    return Decision(stored.acceleration, word & ID_MASK, alarm_of(word), (word >> STATE_SHIFT) != 0u);
}
