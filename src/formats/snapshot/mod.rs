//! The envelope of a snapshot's file. `docs/snapshot-format.md` defines the bytes.

mod read;
mod write;

use crate::{Error, Result, Snapshot};

const MAGIC: &[u8; 8] = b"SHOALING";
const VERSION: u32 = 3;
/// The magic, the version and the file's length.
const HEADER_BYTES: usize = 20;
const CHECKSUM_BYTES: usize = 8;

impl Snapshot {
    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [MAGIC.as_slice(), &VERSION.to_le_bytes(), &[0; 8]].concat();
        write::snapshot(&mut bytes, self);
        let length = (bytes.len() + CHECKSUM_BYTES) as u64;
        bytes[HEADER_BYTES - 8..HEADER_BYTES].copy_from_slice(&length.to_le_bytes());
        bytes.extend(checksum(&bytes).to_le_bytes());
        bytes
    }

    /// Opens the bytes of a file, and checks all of them.
    ///
    /// # Errors
    /// [`Error::Snapshot`] if they are cut short, damaged, from a newer format, or not a snapshot.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let refuse = |cause: String| Err(Error::snapshot(cause));
        if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
            return refuse("it does not begin with `SHOALING`, so it is some other kind of file".into());
        }
        if bytes.len() < HEADER_BYTES + CHECKSUM_BYTES {
            return refuse(format!("it is cut short, at {} bytes", bytes.len()));
        }
        let mut header = read::Reader(&bytes[MAGIC.len()..]);
        let (version, length) = (header.u32()?, header.u64()?);
        if version > VERSION {
            return refuse(format!(
                "its format is version {version}, newer than this release's {VERSION}: upgrade shoaling"
            ));
        }
        if length > bytes.len() as u64 {
            return refuse(format!("it is cut short, at {} of {length} bytes", bytes.len()));
        }
        let (checked, stored) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
        if version == 0 || length != bytes.len() as u64 || stored != checksum(checked).to_le_bytes() {
            return refuse("it is damaged: its checksum or its length does not match".into());
        }
        read::snapshot(&checked[HEADER_BYTES..], version).or_else(|error| match error {
            Error::Snapshot { .. } => Err(error),
            other => refuse(other.to_string()),
        })
    }
}

/// 64-bit FNV-1a.
fn checksum(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3))
}
