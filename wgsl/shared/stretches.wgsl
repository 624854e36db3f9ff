// The slots that a question or a view must visit, as a few stretches. Sleeping schools that are out of range lie
// between.

// Each is the thread that it ends before, and what to add to a thread to get its slot.
const STRETCHES = 32u;
const NO_SLOT = 0xffffffffu;

fn slot_of_thread(thread: u32) -> u32 {
    if thread >= task.threads || task.epochs.x != task.epochs.y {
        return NO_SLOT;
    }
    var index = 0u;
    while index < STRETCHES - 1u && thread >= task.stretches[index].x {
        index++;
    }
    return thread + task.stretches[index].y;
}
