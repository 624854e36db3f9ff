// Sums over fish are integers, so that they do not depend on the racing order within a cell.
//
// Adding 48 to a value within ±16 leaves it, in units of 2^-18, in the low bits of the float: one fused multiply-add,
// and no conversion. The bias comes off the whole sum at once.

const SUMMAND_BIAS = 48.0;
const SUMMAND_BIAS_BITS = 0x42400000i;
const SUMMAND_UNIT = 1.0 / 262144.0;

fn summand(value: vec3f) -> vec3i {
    return bitcast<vec3i>(value + SUMMAND_BIAS);
}

fn total_of(sum: vec3i, summands: i32) -> vec3f {
    return vec3f(sum - summands * SUMMAND_BIAS_BITS) * SUMMAND_UNIT;
}
