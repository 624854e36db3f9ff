// The greatest of many values, in a word of the grid.

fn word_at(word: u32) -> u32 {
    return atomicLoad(&grid.words[word]);
}

// Few values widen a bound, so looking first spares most of the atomics. True if this one may have.
fn raise(word: u32, value: u32) -> bool {
    let is_greater = word_at(word) < value;
    if is_greater {
        atomicMax(&grid.words[word], value);
    }
    return is_greater;
}
