// Counts an upload as made, if every one before it was. `src/gpu/epoch.rs` says why.

struct Turn {
    previous: u32,
    next: u32,
}

@group(0) @binding(0) var<uniform> turn: Turn;
@group(0) @binding(1) var<storage, read_write> epoch: u32;

// Register budget: 32
@compute @workgroup_size(1)
fn confirm() {
    if epoch == turn.previous {
        epoch = turn.next;
    }
}
