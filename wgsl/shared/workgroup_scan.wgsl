// A prefix sum over one workgroup. Every thread must call it.

var<workgroup> partial: array<u32, WORKGROUP_SIZE>;

// The sum of `value` over the earlier threads of the workgroup.
fn sum_before(thread: u32, value: u32) -> u32 {
    var sum = value;
    for (var stride = 1u; stride < WORKGROUP_SIZE; stride *= 2u) {
        partial[thread] = sum;
        workgroupBarrier();
        if thread >= stride {
            sum += partial[thread - stride];
        }
        workgroupBarrier();
    }
    return sum - value;
}
