// Adds an event to the list.
//
// Uses events/news.

fn name_of(school: u32, tag: u32) -> Name {
    return Name(schools[school].serial, school, tag & ID_MASK);
}

fn announce(kind: u32, fish: Name, by: Name, fixed: vec3i) {
    var entry = EVENTS;
    if (atomicLoad(&news.head.lost_low) | atomicLoad(&news.head.lost_high)) == 0u {
        entry = atomicAdd(&news.head.written, 1u);
        if entry == EVENTS {
            atomicStore(&news.head.overflow, frame.step << 2u);
        }
    }
    if entry < EVENTS {
        news.events[entry] = Event(fixed, (frame.step << 2u) | kind, schools[fish.school].home_metres, fish, by);
    } else if atomicAdd(&news.head.lost_low, 1u) == 0xffffffffu {
        atomicAdd(&news.head.lost_high, 1u);
    }
}
