//! Ctrl-C: clears the progress bar, removes a half-written file and exits.

use indicatif::ProgressBar;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// As shells report a command that SIGINT ended.
const STATUS: i32 = 130;

/// What must not outlive the command.
pub struct Leftovers {
    pub bar: Option<ProgressBar>,
    pub file: Option<PathBuf>,
}

static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers { bar: None, file: None });

/// Ctrl-C waits for as long as this is held.
pub fn leftovers() -> MutexGuard<'static, Leftovers> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn listen() {
    // If this fails, Ctrl-C still ends the command, only less tidily.
    let _ = ctrlc::set_handler(|| {
        let leftovers = leftovers();
        leftovers.bar.iter().for_each(ProgressBar::finish_and_clear);
        leftovers.file.iter().for_each(|path| _ = std::fs::remove_file(path));
        std::process::exit(STATUS);
    });
}
