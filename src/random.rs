//! Seeded numbers for the host.

use glam::DVec3;

/// The SplitMix64 finaliser.
pub fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// Three numbers from -1 to 1.
pub fn random3(key: u64) -> DVec3 {
    let bits = mix(key);
    DVec3::from([0, 21, 42].map(|shift| ((bits >> shift) & 0x1f_ffff) as f64 / f64::from(1 << 20) - 1.0))
}
