//! Reading and writing files, with errors that name them.

use super::interrupt::leftovers;
use crate::formats::{bounded, decoding};
use crate::limits;
use crate::study::problem::{Outcome, Problem};
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    let unreadable = |error| format!("Cannot read {}: {error}. Check the path.", path.display());
    let check =
        |size| bounded::check_file(size).map_err(|error| format!("{}: {error}", path.display()));
    let file = std::fs::File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    check(size)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size as usize).map_err(|_| {
        format!("{}: it does not fit in memory. Use a smaller file.", path.display())
    })?;
    // A pipe does not say how long it is.
    file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    check(bytes.len() as u64).map(|()| bytes)
}

pub fn read_text(path: &Path) -> Outcome<String> {
    decoding::decode(read_bytes(path).map_err(Problem::new)?, None)
        .map_err(|error| Problem::reading(&path.to_string_lossy(), &error))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Replaces the file in one step, so that a failure leaves the old one whole.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Outcome<()> {
    let contents = contents.as_ref();
    let attempt = || -> std::io::Result<()> {
        // A device or a pipe is written to, not replaced.
        if path.exists() && !path.is_file() {
            return unless_closed(std::fs::write(path, contents));
        }
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let create = |path: &Path| {
            let mut leftovers = leftovers();
            std::fs::File::create_new(path).inspect(|_| leftovers.file = Some(path.to_owned()))
        };
        let mut file = tempfile::Builder::new().make_in(folder_of(&path), create)?;
        if let Ok(old) = path.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(contents)?;
        file.as_file().sync_all()?;
        let mut leftovers = leftovers();
        file.persist(path)?;
        leftovers.file = None;
        Ok(())
    };
    attempt().map_err(|error| {
        Problem::new(format!(
            "Cannot write {}: {error}. Choose a folder that you can write to.",
            path.display()
        ))
    })
}

/// A reader that has had enough, such as `head`, is no error.
fn unless_closed(written: std::io::Result<()>) -> std::io::Result<()> {
    written.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

pub fn print(text: &str) -> Outcome<()> {
    unless_closed(std::io::stdout().write_all(text.as_bytes()))
        .map_err(|error| Problem::new(format!("Cannot write to standard output: {error}.")))
}

/// To standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn tell(kind: &str, message: &str) {
    let _ = writeln!(std::io::stderr(), "{kind}: {message}");
}
