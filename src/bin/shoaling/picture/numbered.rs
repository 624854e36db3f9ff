//! A file name with a place for a frame's number, as in `frames/%04d.png`.

use std::path::{Path, PathBuf};

pub struct Numbered {
    pattern: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Numbered {
    /// It is `None` unless the file's own name has `%d`, or that with a width of one or two digits.
    pub fn parse(pattern: &Path) -> Option<Self> {
        let name = pattern.file_name()?.to_str()?;
        name.match_indices('%').find_map(|(at, _)| {
            let (width, after) = name[at + 1..].split_once('d')?;
            let is_width = width.len() <= 3 && width.bytes().all(|digit| digit.is_ascii_digit());
            let digits = Some(width.parse().unwrap_or(0)).filter(|digits| is_width && *digits < 100)?;
            Some(Self { pattern: pattern.into(), before: name[..at].into(), digits, after: after.into() })
        })
    }

    pub fn path(&self, frame: u64) -> PathBuf {
        let Self { before, digits, after, .. } = self;
        self.pattern.with_file_name(format!("{before}{frame:0digits$}{after}"))
    }

    /// The frame that would have this file's name, in whatever folder.
    pub fn frame_named(&self, file: &Path) -> Option<u64> {
        file.file_name()?.to_str()?.strip_prefix(&self.before)?.strip_suffix(&self.after)?.parse().ok()
    }
}
