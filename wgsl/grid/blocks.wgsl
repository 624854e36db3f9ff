// A step visits only the blocks of slots that hold an awake school.

const BLOCK_SLOTS = 256u;

// `blocks` is where `lists` names them, in rising order, and how many of their slots are in use.
fn slot_among(blocks: vec2u, index: u32) -> u32 {
    return lists[blocks.x + index / BLOCK_SLOTS] * BLOCK_SLOTS + index % BLOCK_SLOTS;
}
