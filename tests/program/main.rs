//! Tests of the program, run through a shell as a user runs it.
#![cfg(unix)]

mod checkpoints;
mod documents;
mod files;
mod mistakes;
mod play;
mod published;
#[path = "../common/shared.rs"]
mod shared;

use std::path::Path;
use std::process::{Command, Stdio};

const PROGRAM: &str = env!("CARGO_BIN_EXE_grundy");

#[derive(Debug)]
struct Outcome {
    status: Option<i32>,
    out: String,
    err: String,
}

/// Runs a shell command in `folder`, with `grundy` on the path.
fn shell_in(folder: &Path, command: &str) -> Outcome {
    let path = format!(
        "{}:{}",
        Path::new(PROGRAM).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let output = Command::new("sh")
        .args(["-c", command])
        .env("PATH", path)
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .unwrap();
    let [out, err] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Outcome { status: output.status.code(), out, err }
}

fn shell(command: &str) -> Outcome {
    shell_in(tempfile::tempdir().unwrap().path(), command)
}
