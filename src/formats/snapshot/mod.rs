//! The envelope of a snapshot's file. `docs/snapshot-format.md` defines the bytes.

mod read;
mod write;

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::file::{Fault, file_length, read_file};
use crate::{Error, Result, Snapshot};

const MAGIC: &[u8; 8] = b"SHOALING";
const VERSION: u32 = 3;
/// The magic, the version and the file's length.
const HEADER_BYTES: usize = 20;
const CHECKSUM_BYTES: usize = 8;
const DAMAGED: &str = "it is damaged: its checksum or its length does not match";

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
        let version = check_header(bytes, bytes.len() as u64)?;
        let (checked, stored) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
        if stored != checksum(checked).to_le_bytes() {
            return Err(Error::snapshot(DAMAGED));
        }
        read::snapshot(&checked[HEADER_BYTES..], version).map_err(|error| match error {
            Error::Snapshot { .. } => error,
            other => Error::snapshot(other),
        })
    }

    /// Opens a file. One that is no snapshot, or is not as long as it says, is refused at its first bytes.
    ///
    /// # Errors
    /// [`Error::File`], with the cause.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (length, mut header) = (file_length(path)?, Vec::new());
        let refuse = |error: &dyn Display| Fault::new(error).in_file(path);
        let start = File::open(path).and_then(|file| file.take(HEADER_BYTES as u64).read_to_end(&mut header));
        start.map_err(|cause| refuse(&format_args!("it cannot be read: {cause}")))?;
        check_header(&header, length).map_err(|error| refuse(&error))?;
        Self::from_bytes(&read_file(path, length)?).map_err(|error| refuse(&error))
    }
}

/// The version of a file that begins with these bytes and is so long.
fn check_header(start: &[u8], actual_length: u64) -> Result<u32> {
    let refuse = |cause: String| Err(Error::snapshot(cause));
    if !MAGIC.starts_with(&start[..start.len().min(MAGIC.len())]) {
        return refuse("it does not begin with `SHOALING`, so it is some other kind of file".into());
    }
    if start.len() < HEADER_BYTES || actual_length < (HEADER_BYTES + CHECKSUM_BYTES) as u64 {
        return refuse(format!("it is cut short, at {actual_length} bytes"));
    }
    let mut header = read::Reader(&start[MAGIC.len()..]);
    match (header.u32()?, header.u64()?) {
        (version, _) if version > VERSION => {
            refuse(format!("its format is version {version}, newer than this release's {VERSION}: upgrade shoaling"))
        }
        (_, length) if length > actual_length => {
            refuse(format!("it is cut short, at {actual_length} of {length} bytes"))
        }
        (version @ 1.., length) if length == actual_length => Ok(version),
        _ => refuse(DAMAGED.into()),
    }
}

/// 64-bit FNV-1a.
fn checksum(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3))
}
