//! Replays commands of every kind, on every kind of game, against what the release d509ebb printed for them.
//!
//! `replay.txt` has each command after a `$`, and then its output. To add one, write its line there and run this
//! test with `GRUNDY_RECORD` set to the path of that release's program, which writes the outputs anew. Keep a later
//! output only where it is no break: an answer for a refusal, a proof for an observation, a better message, or
//! a figure of the same size whose ticks or words are better.

use std::fs;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use crate::{PROGRAM, output_of};

/// Estimates depend on the threads and the memory, so those are the same on every machine.
const PRELUDE: &str = r#"exec 2>&1; grundy() { command grundy "$@" --threads 2 --memory 1GB; }"#;
/// A longer output is recorded as its digest.
const MOST_BYTES_SHOWN: usize = 800;

/// The bytes of a picture with whatever is compressed unpacked, since those depend on the compressor's version.
fn unpacked(output: &[u8]) -> Vec<u8> {
    if output.starts_with(b"\x89PNG") {
        let mut reader = png::Decoder::new(Cursor::new(output)).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut pixels).unwrap().width;
        let palette = reader.info().palette.as_deref().unwrap_or(&[]);
        return [&width.to_le_bytes(), palette, &pixels].concat();
    }
    if !output.starts_with(b"<") {
        return output.to_vec();
    }
    let unpacked_string = |string: &str| {
        if let Some(image) = string.strip_prefix("data:image/png;base64,") {
            return unpacked(&BASE64_STANDARD.decode(image).unwrap());
        }
        let mut cells = Vec::new();
        let is_packed = BASE64_STANDARD.decode(string).is_ok_and(|packed| {
            flate2::read::ZlibDecoder::new(&packed[..]).read_to_end(&mut cells).is_ok()
        });
        if is_packed && !cells.is_empty() { cells } else { string.into() }
    };
    // A page's own scripts come last. They are code, which `tests/browser` tries, and no result.
    let results = str::from_utf8(output).unwrap().split("<script>").next().unwrap();
    results.split('"').flat_map(unpacked_string).collect()
}

/// What stands after a command in the file.
fn record_of(program: &Path, folder: &Path, command: &str) -> String {
    let output = output_of(program, folder, &format!("{PRELUDE}; {command}"));
    let bytes = unpacked(&output.stdout);
    let shown = match str::from_utf8(&bytes) {
        Ok(text) if text.len() <= MOST_BYTES_SHOWN && !text.contains('\0') => text.to_string(),
        _ => {
            let digest = u128::from_be_bytes(Sha256::digest(&bytes)[..16].try_into().unwrap());
            format!("[{} bytes, digest {digest:032x}]\n", bytes.len())
        }
    };
    match output.status.code() {
        Some(0) => shown,
        Some(status) => format!("{shown}[status {status}]\n"),
        None => panic!("{command} died of a signal"),
    }
}

#[test]
fn every_command_prints_what_the_release_did() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/program/replay.txt");
    let transcript = fs::read_to_string(&path).unwrap();
    let mut cases: Vec<(&str, String)> = Vec::new();
    for line in transcript.split_inclusive('\n') {
        match line.strip_prefix("$ ") {
            Some(command) => cases.push((command.trim_end(), String::new())),
            None => cases.last_mut().unwrap().1 += line,
        }
    }
    let folder = tempfile::tempdir().unwrap();
    if let Some(release) = std::env::var_os("GRUNDY_RECORD").map(PathBuf::from) {
        let recorded = cases.iter().map(|(command, _)| {
            format!("$ {command}\n{}", record_of(&release, folder.path(), command))
        });
        fs::write(path, recorded.collect::<String>()).unwrap();
        panic!("the outputs are recorded; run the test without GRUNDY_RECORD to check them");
    }
    let differences = cases.iter().filter_map(|(command, expected)| {
        let found = record_of(Path::new(PROGRAM), folder.path(), command);
        (found != *expected).then(|| format!("$ {command}\n{expected}but now:\n{found}\n"))
    });
    let differences: String = differences.collect();
    assert!(differences.is_empty() && cases.len() > 600, "{differences}");
}
