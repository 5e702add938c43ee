//! Tests of the program, run through a shell as a user runs it.
#![cfg(unix)]

mod checkpoints;
mod claims;
mod documents;
mod families;
mod files;
mod graph_files;
mod json;
mod memory;
mod misere;
mod mistakes;
mod names;
mod offers;
mod play;
mod position_lines;
mod published;
#[path = "../common/shared.rs"]
mod shared;
mod solve;
mod whole_answers;

use std::path::Path;
use std::process::{Command, Output, Stdio};

const PROGRAM: &str = env!("CARGO_BIN_EXE_grundy");

#[derive(Debug)]
struct Outcome {
    status: Option<i32>,
    out: String,
    err: String,
}

/// Runs a shell command in `folder`, with `grundy` on the path.
fn shell_in(folder: &Path, command: &str) -> Outcome {
    let output = output_of(Path::new(PROGRAM), folder, command);
    let [out, err] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Outcome { status: output.status.code(), out, err }
}

/// The same with any build of the program, and with the bytes as they come.
fn output_of(program: &Path, folder: &Path, command: &str) -> Output {
    let path =
        format!("{}:{}", program.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).env("PATH", path).current_dir(folder).stdin(Stdio::null());
    shell.output().unwrap()
}

fn shell(command: &str) -> Outcome {
    shell_in(tempfile::tempdir().unwrap().path(), command)
}

/// Runs a shell command in a folder that has one file.
fn shell_with(name: &str, contents: impl AsRef<[u8]>, command: &str) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), contents).unwrap();
    shell_in(folder.path(), command)
}

/// A text as editors and spreadsheets save it: with each line ending, in each encoding that has a mark.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let encodings = |text: String| {
        let marked = format!("\u{feff}{text}");
        let little_endian = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big_endian = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        [text.into_bytes(), marked.into_bytes(), little_endian, big_endian]
    };
    ["\n", "\r\n", "\r"].into_iter().flat_map(|end| encodings(text.replace('\n', end))).collect()
}
