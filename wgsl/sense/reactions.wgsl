// What more than one stage must agree on, about how a fish takes what it senses.

// A velocity as alignment takes it. Matching speeds as well as headings is what freezes a school into a lattice.
fn as_matched(velocity: vec3f, school: u32) -> vec3f {
    let species = &schools[school].species;
    return mix(velocity, direction_or(velocity, vec3f()) * species.cruise_speed, species.heading_match);
}

// The way to flee what is `away` behind a fish: toward its tail, by the fountain's angle if it moves.
// So a school opens before it and closes behind it. The nearer it is, from 0 to 1, the straighter the fish flees.
fn way_to_flee(away: vec3f, nearness: f32, velocity: vec3f, school: u32) -> vec3f {
    let species = &schools[school].species;
    let tailward = direction_or(away * dot(away, velocity) - velocity, vec3f());
    let angle =
        species.fountain * (1.0 - nearness) * saturate(FOUNTAIN_ONSET * length(velocity) / species.cruise_speed);
    return away * cos(angle) + tailward * sin(angle);
}
