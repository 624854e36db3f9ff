//! Files that take the place of the old ones only when they are whole.
//!
//! On Linux a draft has no name until then. Elsewhere it has one, so an interrupt must drop it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use atomic_write_file::AtomicWriteFile;

const INTERRUPTED: i32 = 130;

/// A draft is put in place under this lock, so an interrupt waits for that.
fn drafts() -> MutexGuard<'static, BTreeMap<PathBuf, AtomicWriteFile>> {
    static DRAFTS: Mutex<BTreeMap<PathBuf, AtomicWriteFile>> = Mutex::new(BTreeMap::new());
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Dropping it leaves the old file as it was.
pub struct Draft(PathBuf);

impl Draft {
    /// It comes with the file to write to, which can be read too.
    pub fn of(path: &Path) -> io::Result<(File, Self)> {
        static HANDLER: Once = Once::new();
        // This fails where the parent has had the signals ignored, and they then stay so.
        HANDLER.call_once(|| drop(ctrlc::try_set_handler(drop_all_and_exit)));
        let (mut drafts, draft) = (drafts(), AtomicWriteFile::options().read(true).open(path)?);
        let file = draft.as_file().try_clone()?;
        drafts.insert(path.into(), draft);
        Ok((file, Self(path.into())))
    }

    pub fn put_in_place(self) -> io::Result<()> {
        let mut drafts = drafts();
        drafts.remove(&self.0).map_or(Ok(()), AtomicWriteFile::commit)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        drafts().remove(&self.0);
    }
}

fn drop_all_and_exit() {
    let mut drafts = drafts();
    drafts.clear();
    std::process::exit(INTERRUPTED);
}
