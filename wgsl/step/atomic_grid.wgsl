// The grid, for the passes that count into it.

struct Grid {
    counters: Counters,
    words: array<atomic<u32>>,
}

@group(0) @binding(6) var<storage, read_write> grid: Grid;
