//! Any bytes give a snapshot that can be written and read again, or an error.

#![no_main]

use shoaling::Snapshot;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drop(Snapshot::from_bytes(bytes));

    // A fuzzer cannot guess a checksum, so the same body is also tried in a good envelope.
    let Some(body) = bytes.get(20..bytes.len().saturating_sub(8)) else { return };
    let mut sealed = [b"SHOALING\x01\0\0\0", &(bytes.len() as u64).to_le_bytes()[..], body].concat();
    let sum = sealed
        .iter()
        .fold(0xcbf2_9ce4_8422_2325u64, |sum, byte| (sum ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3));
    sealed.extend(sum.to_le_bytes());
    if let Ok(snapshot) = Snapshot::from_bytes(&sealed) {
        let written = snapshot.to_bytes();
        assert!(Snapshot::from_bytes(&written).unwrap().to_bytes() == written);
    }
});
