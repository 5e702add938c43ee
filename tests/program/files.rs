//! A file appears whole or not at all.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::{PROGRAM, shell, shell_in};

const COLUMN: &str = "a,b,c,value\n0,5,6,3\n1,5,6,11\n";

fn folder_with_old_file() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("table.csv"), "old").unwrap();
    folder
}

fn assert_untouched(folder: &Path) {
    assert_eq!(fs::read_to_string(folder.join("table.csv")).unwrap(), "old");
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
}

#[test]
fn a_failure_leaves_the_old_file() {
    let cases = [
        ("grundy table aux 0..511 0..511 0..511 --memory 1kB -o table.csv", 3, "memory limit"),
        (
            "ulimit -f 100; grundy table aux 0..99 0..99 0..99 -o table.csv",
            2,
            "cannot write `table.csv`: File too large",
        ),
        (
            "grundy table nim 0..10^9 0..10^9 --force -o table.csv",
            2,
            "no space left: it needs at least 2000 PB",
        ),
    ];
    for (command, status, cause) in cases {
        let folder = folder_with_old_file();
        let outcome = shell_in(folder.path(), command);
        assert!(
            outcome.status == Some(status) && outcome.err.contains(cause),
            "{command}: {outcome:?}"
        );
        assert_untouched(folder.path());
    }
}

/// Starts a job that writes `table.csv` and would run for minutes, and waits until its file is staged.
fn long_job(folder: &Path, launcher: &str, job: &str) -> Child {
    let command = format!("ulimit -c 0; exec {launcher} {PROGRAM} {job} -o table.csv");
    let mut shell = Command::new("sh");
    shell.args(["-c", &command]).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = shell.spawn().unwrap();
    while fs::read_dir(folder).unwrap().count() == 1 {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(5));
    }
    child
}

#[test]
fn the_program_dies_of_its_signal_and_leaves_the_old_file() {
    let cases = [
        (2, "table aux 0..2 0..100 0..10^10 --summary"),
        (15, "table 'rule(n: n/k for k in 2..n)' 10^9"),
        (1, "table nim 0..10^5 0..10^5 --of '3**(a+b) % 7' --summary"),
    ];
    for (signal, job) in cases {
        let folder = folder_with_old_file();
        // The tests themselves may run under `nohup`.
        let launcher = if cfg!(target_os = "linux") { "env --default-signal" } else { "" };
        let mut child = long_job(folder.path(), launcher, job);
        shell(&format!("kill -{signal} {}", child.id()));
        assert_eq!(child.wait().unwrap().signal(), Some(signal), "{job}");
        assert_untouched(folder.path());
    }
}

#[test]
fn a_hang_up_is_still_ignored_under_nohup() {
    let folder = folder_with_old_file();
    let mut child = long_job(folder.path(), "nohup", "table aux 0..2 0..100 0..10^10 --summary");
    shell(&format!("kill -HUP {0}; sleep 0.2; kill -TERM {0}", child.id()));
    assert_eq!(child.wait().unwrap().signal(), Some(15));
}

#[test]
fn links_pipes_and_permissions_survive() {
    let cases = [
        "echo old > t.csv; chmod 640 t.csv; $write t.csv && ls -l t.csv | grep -q '^-rw-r-----' && cat t.csv",
        "umask 022; $write t.csv && ls -l t.csv | grep -q '^-rw-r--r--' && cat t.csv",
        "echo old > real; ln -s real t.csv; $write t.csv && test -L t.csv && cat real",
        "mkdir d; ln -s new d/t.csv; $write d/t.csv && test -L d/t.csv && cat d/new",
        "mkfifo t.csv; cat t.csv & $write t.csv; wait; test -p t.csv",
        "$write /dev/stdout",
        "$write -",
        "printf a > log; $write /dev/stdout >> log; tail -c +2 log",
    ];
    for case in cases {
        let outcome = shell(&format!("write='grundy table aux 0..1 5 6 --format csv -o'; {case}"));
        assert_eq!(
            (outcome.status, outcome.out.as_str()),
            (Some(0), COLUMN),
            "{case}: {}",
            outcome.err
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_device_is_an_error() {
    for command in [
        "table aux 0..9 0..9 -o /dev/full",
        "table aux 0..9 --summary > /dev/full",
        "value aux 1 5 6 > /dev/full",
    ] {
        let outcome = shell(&format!("grundy {command}"));
        assert!(
            outcome.status == Some(2) && outcome.err.contains("No space left"),
            "{command}: {outcome:?}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for command in
        ["table nim 0..10^5 0..10^5 --format csv", "moves nim 10^15 --to any --first all"]
    {
        let outcome = shell(&format!("(grundy {command}; echo $? >&2) | head -n 2"));
        assert_eq!((outcome.out.lines().count(), outcome.err.as_str()), (2, "0\n"), "{command}");
    }
}
