//! The command line when something outside it gives way.

use crate::rig::assert_mentions;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use tempfile::TempDir;

const KINDLING: &str = env!("CARGO_BIN_EXE_kindling");

fn command(arguments: &str) -> Command {
    let mut command = Command::new(KINDLING);
    command.args(arguments.split(' ')).stdout(Stdio::null());
    command
}

fn interrupt(child: &Child) {
    kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
}

fn folder_with_old_file() -> TempDir {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("net.txt"), "old").unwrap();
    folder
}

/// The number of files, and whether `net.txt` is the old one.
fn state(folder: &Path) -> (usize, bool) {
    (folder.read_dir().unwrap().count(), std::fs::read(folder.join("net.txt")).unwrap() == b"old")
}

#[test]
fn a_write_that_fails_halfway_leaves_the_old_file() {
    let folder = folder_with_old_file();
    let script = r#"trap '' XFSZ; ulimit -f 8 && exec "$0" generate er -n 5000 -o net.txt"#;
    let output =
        Command::new("sh").args(["-c", script, KINDLING]).current_dir(&folder).output().unwrap();
    assert_mentions(&String::from_utf8_lossy(&output.stderr), &["Cannot write net.txt"]);
    assert_eq!((output.status.code(), state(folder.path())), (Some(1), (1, true)));
}

#[test]
fn ctrl_c_during_a_write_leaves_the_old_file_and_no_other() {
    // The write may win the race, and then must be whole.
    let was_caught = |_| {
        let folder = folder_with_old_file();
        let mut command = command("generate grid --rows 700 --columns 700 -o net.txt");
        let mut child = command.current_dir(&folder).spawn().unwrap();
        while folder.path().read_dir().unwrap().count() == 1 && child.try_wait().unwrap().is_none()
        {
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
        if child.try_wait().unwrap().is_none() {
            interrupt(&child);
        }
        let (status, (files, is_old)) = (child.wait().unwrap().code(), state(folder.path()));
        let text = std::fs::read_to_string(folder.path().join("net.txt")).unwrap();
        assert_eq!(files, 1);
        assert!(if is_old { status == Some(130) } else { text.ends_with("489999 489998\n") });
        is_old
    };
    assert!((0..20).any(was_caught));
}

#[test]
fn ctrl_c_clears_the_progress_bar() {
    let terminal = nix::pty::openpty(None, None).unwrap();
    let mut child = command("spread karate --seeds 0 --runs 1000000000 --threads 1")
        .env("TERM", "xterm")
        .stderr(terminal.slave)
        .spawn()
        .unwrap();
    let (mut screen, mut shown) = (std::fs::File::from(terminal.master), Vec::new());
    while !shown.ends_with(b"Simulating") {
        let mut byte = [0];
        screen.read_exact(&mut byte).unwrap();
        shown.extend(byte);
    }
    interrupt(&child);
    // Linux ends a terminal's output with an error.
    let _ = screen.read_to_end(&mut shown);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let shown = String::from_utf8_lossy(&shown);
    assert_eq!(shown.rsplit("\x1b[2K").next().unwrap().trim(), "", "{shown:?}");
}

#[test]
fn closed_pipes_change_no_exit_status() {
    for (arguments, status) in [
        ("select karate -k 99", 0),
        ("generate er -n 50", 0),
        ("generate er -n 50 -o /dev/stdout", 0),
        ("--help", 0),
        ("inspect no-such-file", 1),
        ("no-such-command", 2),
    ] {
        let closed = || std::io::pipe().unwrap().1;
        let ended = command(arguments).stdout(closed()).stderr(closed()).status().unwrap();
        assert_eq!(ended.code(), Some(status), "{arguments}");
    }
}
