// What a fish senses of threats and lures.

struct Stimuli {
    fright: vec3f, // Σ away × strength × (1 − distance / fear radius), over threats
    lure: vec3f,   // the same over lures, whose strength is negative
}

fn sense_threats(fish: Swimmer, species: Species) -> Stimuli {
    var stimuli = Stimuli();
    for (var index = 0u; index < frame.threats; index++) {
        if is_near_capsule(fish.place, index, 0.0) {
            let threat = capsules[index];
            let offset = off_swept_capsule(fish.place, threat, threat.velocity * frame.dt);
            let distance = length(offset);
            let away = direction_or(offset, fish.heading) * saturate(1.0 - distance / threat.radius);
            stimuli.fright += away * max(threat.strength, 0.0);
            // A lure lets go within a body length, so that fish mill about it and do not pile into it.
            stimuli.lure += away * min(threat.strength, 0.0) * saturate(distance / species.body_length);
        }
    }
    return stimuli;
}
