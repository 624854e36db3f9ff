// The user's word for each fish. Until one is set, the buffer is a single zero.

fn data_of(school: u32, id: u32) -> u32 {
    return data[min(schools[school].first + id, arrayLength(&data) - 1u)];
}
