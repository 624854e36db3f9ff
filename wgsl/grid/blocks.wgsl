// A step visits only the blocks of slots that hold an awake school.

const BLOCK_SLOTS = 256u;

fn awake_slot(index: u32) -> u32 {
    return lists[frame.blocks_at + index / BLOCK_SLOTS] * BLOCK_SLOTS + index % BLOCK_SLOTS;
}
