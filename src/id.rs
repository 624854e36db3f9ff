//! The handle to a school.

/// A handle to a spawned school. It goes stale when the school is despawned, and sorts in spawn order.
///
/// It is only good for the simulation that gave it, or one loaded from that. In another it may name some other school.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SchoolId {
    pub(crate) serial: u32,
    pub(crate) index: u32,
}

impl SchoolId {
    /// A small number that no other live school has, as found in [`FishInstance::school`](crate::FishInstance::school).
    /// A later school may reuse it.
    pub fn index(self) -> u32 {
        self.index
    }
}
