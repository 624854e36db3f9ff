// The numbers of a species that are seldom read. They lie in `lists`, so that half a million schools' records fit one
// default binding. `src/shaders.rs` writes `Steering` and `listed_steering` from the species' table.

fn listed(at: u32) -> f32 {
    return bitcast<f32>(lists[at]);
}

// Compilers drop the loads that a caller does not use.
fn steering_of(school: u32) -> Steering {
    return listed_steering(schools[school].steering_at);
}
