//! Reading and writing files, with errors that name them.

use crate::formats::text;
use crate::study::problem::{Outcome, Problem};
use std::io::{ErrorKind, Write};
use std::path::Path;

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    std::fs::read(path)
        .map_err(|error| format!("Cannot read {}: {error}. Check the path.", path.display()))
}

pub fn read_text(path: &Path) -> Outcome<String> {
    text::decode(read_bytes(path).map_err(Problem::new)?, None)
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
            return std::fs::write(path, contents);
        }
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let create = |path: &Path| std::fs::File::create_new(path);
        let mut file = tempfile::Builder::new().make_in(folder_of(&path), create)?;
        if let Ok(old) = path.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(contents)?;
        file.persist(path)?;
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
pub fn print(text: &str) -> Outcome<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Problem::new(format!("Cannot write to standard output: {error}.")))
        }
        _ => Ok(()),
    }
}
