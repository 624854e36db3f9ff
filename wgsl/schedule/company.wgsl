// Schools that may meet, at first hand or through others, are a company, and step together.
//
// It is a union-find over their places in the schools' order. A leader is always an earlier place, so whichever way
// the threads race, each company ends up under its first.

struct Company {
    leader: atomic<u32>,
    // The school's own wish and then, for a first school, its whole company's:
    leap: atomic<u32>,
    is_awake: atomic<u32>,
}

// It halves the way for those that come after.
fn first_of(member: u32) -> u32 {
    var place = member;
    var leader = atomicLoad(&companies[place].leader);
    while leader < place {
        let next = atomicLoad(&companies[leader].leader);
        atomicMin(&companies[place].leader, next);
        place = leader;
        leader = next;
    }
    return place;
}
