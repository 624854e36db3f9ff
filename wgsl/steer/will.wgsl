// The numbers of a species that only `steer` reads. They lie in `lists`, so that half a million schools' records fit
// one default binding.

struct Will {
    speed_variation: f32,
    pace: f32,
    tether: f32,
    depth_min: f32,
    depth_max: f32,
    depth_pull: f32,
    appetite: f32,
    wander: f32,
    mood: f32,
    veer: f32,
    meander: f32,
    rise: f32,
    spin: f32,
    elbow_room: f32,
    rheotaxis: f32,
}

fn listed(at: u32) -> f32 {
    return bitcast<f32>(lists[at]);
}

// Compilers drop the loads that a caller does not use.
fn will_of(fish: Swimmer) -> Will {
    let at = schools[fish.school].will_at;
    return Will(
        listed(at), listed(at + 1u), listed(at + 2u), listed(at + 3u), listed(at + 4u),
        listed(at + 5u), listed(at + 6u), listed(at + 7u), listed(at + 8u), listed(at + 9u),
        listed(at + 10u), listed(at + 11u), listed(at + 12u), listed(at + 13u), listed(at + 14u),
    );
}
