//! What the readers of files share.

use std::path::Path;

use crate::{Error, Result};

/// The characters that are kept of each end of a long message.
const KEPT: (usize, usize) = (300, 900);

#[cfg(feature = "mesh")]
pub const NO_TRIANGLES: &str = "it has no triangles: export faces, and not only points or lines";

/// What is wrong with a file, before it is known which file.
pub struct Fault {
    line: Option<usize>,
    pub message: String,
}

impl Fault {
    pub fn new(message: impl ToString) -> Self {
        Self { line: None, message: message.to_string() }
    }

    /// A fault at a byte offset of a text, whose lines may end in LF, CRLF or CR.
    #[cfg(any(feature = "terrain", feature = "mesh"))]
    pub fn at(text: &[u8], offset: usize, message: impl ToString) -> Self {
        let ends = |end: u8| text.iter().take(offset).filter(|byte| **byte == end).count();
        Self { line: Some(ends(b'\n').max(ends(b'\r')) + 1), message: message.to_string() }
    }

    pub fn in_file(self, path: &Path) -> Error {
        // A message may quote any amount of the file. Its cause comes first, and its fix last.
        let mut message = self.message;
        let (head, tail) = (message.char_indices().nth(KEPT.0), message.char_indices().nth_back(KEPT.1));
        if let Some(((head, _), (tail, _))) = head.zip(tail).filter(|(head, tail)| head < tail) {
            message.replace_range(head..tail, " … ");
        }
        Error::File { path: path.into(), line: self.line, message }
    }
}

/// In lower case.
#[cfg(any(feature = "terrain", feature = "mesh"))]
pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn file_length(path: &Path) -> Result<u64> {
    match std::fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => Ok(metadata.len()),
        Ok(_) => Err(Fault::new("it is not a regular file").in_file(path)),
        Err(cause) => Err(Fault::new(format!("it cannot be opened: {cause}")).in_file(path)),
    }
}

pub fn read_file(path: &Path, most_bytes: u64) -> Result<Vec<u8>> {
    let (length, refuse) = (file_length(path)?, |message: String| Fault::new(message).in_file(path));
    if length > most_bytes {
        return Err(refuse(format!("it is {length} bytes long, and the limit is {most_bytes}")));
    }
    std::fs::read(path).map_err(|cause| refuse(format!("it cannot be read: {cause}")))
}

#[cfg(feature = "terrain")]
pub fn text_of(bytes: &[u8]) -> Result<&str, Fault> {
    std::str::from_utf8(bytes)
        .map_err(|cause| Fault::at(bytes, cause.valid_up_to(), "this is not UTF-8 text: save it as UTF-8"))
}
