//! Where results and messages go.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::drafts::Draft;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A line on standard error. Unlike `eprintln!`, it does not panic when that is closed.
pub fn tell(message: std::fmt::Arguments<'_>) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| tell(format_args!("warning: {warning}")));
}

/// For JSON, so that 13.339 does not print as 13.33899974822998.
pub fn shortest(number: f32) -> Option<f64> {
    number.to_string().parse().ok()
}

pub fn is_closed_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// A bar on standard error, if that is a terminal.
pub fn progress_bar(steps: u64) -> indicatif::ProgressBar {
    bar_of(steps, "steps")
}

pub fn bar_of(count: u64, things: &'static str) -> indicatif::ProgressBar {
    let style =
        indicatif::ProgressStyle::with_template("{bar:40} {pos}/{len} {msg}, {eta} left").expect("a valid template");
    let bar = indicatif::ProgressBar::new(count).with_style(style).with_message(things);
    bar.with_finish(indicatif::ProgressFinish::AndClear)
}

/// Makes the folder that a file is to be in.
pub fn make_folder(file: &Path) -> io::Result<()> {
    let folder = file.with_file_name("");
    std::fs::create_dir_all(&folder).map_err(|error| naming(&folder.display().to_string(), &error))
}

/// Standard output, or a file that takes the place of the old one only when it is whole.
pub struct Output {
    writer: BufWriter<Box<dyn Write>>,
    name: String,
    draft: Option<Draft>,
}

impl Output {
    pub fn stdout() -> Self {
        Self { writer: BufWriter::new(Box::new(io::stdout())), name: "standard output".into(), draft: None }
    }

    /// Refuses to overwrite any of `keep`. `flag` is the one that named the path.
    pub fn create<'a>(
        flag: &str,
        path: &Path,
        keep: impl IntoIterator<Item = &'a PathBuf>,
    ) -> crate::outcome::Result<Self> {
        let name = path.display().to_string();
        if name.ends_with(std::path::is_separator) || name.ends_with("/.") || path.is_dir() {
            return Err(format!("{flag} is {name}, which is a folder: name a file").into());
        }
        if let Some(kept) = keep.into_iter().find(|kept| is_same_file(path, kept)) {
            return Err(format!("{flag} is {name}, which would overwrite {}: name another file", kept.display()).into());
        }
        let (file, draft) = open(path).map_err(|error| naming(&name, &error))?;
        Ok(Self { writer: BufWriter::new(Box::new(file)), name, draft })
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        self.draft.map_or(Ok(()), Draft::put_in_place).map_err(|error| naming(&self.name, &error))
    }
}

fn open(path: &Path) -> io::Result<(File, Option<Draft>)> {
    // A device or a pipe cannot be replaced.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Ok((File::create(path)?, None));
    }
    Draft::of(&resolve(path)?).map(|(file, draft)| (file, Some(draft)))
}

/// A path without links, of a file that need not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let follow = |link: &PathBuf| Some(link.with_file_name("").join(link.read_link().ok()?));
    let path =
        std::iter::successors(Some(std::path::absolute(path)?), follow).take(MOST_LINKS).last().unwrap_or_default();
    match path.canonicalize() {
        Err(_) if !path.is_symlink() => {
            Ok(path.with_file_name("").canonicalize()?.join(path.file_name().unwrap_or_default()))
        }
        resolved => resolved,
    }
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    let is_device = first.metadata().is_ok_and(|metadata| !metadata.is_file());
    !is_device && resolve(first).is_ok_and(|first| resolve(second).is_ok_and(|second| first == second))
}

fn naming(name: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{name} cannot be written: {}", error.kind()))
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| naming(&self.name, &error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| naming(&self.name, &error))
    }
}
