//! Running and timing one command.

use std::collections::HashMap;
use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex};
use std::time::Instant;

use wait4::Wait4;

/// The quickest of several runs.
#[derive(Clone)]
pub struct Timing {
    pub seconds: f64,
    pub bytes: u64,
    pub output: String,
}

impl Timing {
    pub fn quickest(runs: impl IntoIterator<Item = Self>) -> Self {
        runs.into_iter().min_by(|x, y| x.seconds.total_cmp(&y.seconds)).unwrap()
    }

    /// The figure that follows `word` in the output.
    pub fn figure(&self, word: &str) -> &str {
        let mut words = self.output.split_whitespace().skip_while(|other| *other != word);
        words.nth(1).unwrap_or_else(|| panic!("no `{word}` in {}", self.output))
    }

    pub fn memory(&self) -> String {
        format!("{:.0} MB", self.bytes as f64 / 1e6)
    }

    /// How many times as fast as `other` this is.
    pub fn beside(&self, other: &Self) -> String {
        let ratio = other.seconds / self.seconds;
        if ratio < 10.0 { format!("{ratio:.1}×") } else { format!("{ratio:.0}×") }
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.seconds {
            ..0.01 => write!(f, "{:.1} ms", self.seconds * 1e3),
            ..1.0 => write!(f, "{:.0} ms", self.seconds * 1e3),
            _ => write!(f, "{:.1} s", self.seconds),
        }
    }
}

/// Runs it until two seconds have passed. Words are parted as by a shell, and `>` at the end discards the output.
pub fn time(program: &Path, arguments: &str) -> Timing {
    let run = || {
        let mut command = Command::new(program);
        command.current_dir(scratch());
        for (number, part) in arguments.trim_end_matches('>').split('\'').enumerate() {
            command.args(if number % 2 == 1 {
                vec![part]
            } else {
                part.split_whitespace().collect()
            });
        }
        command.stdout(if arguments.ends_with('>') { Stdio::null() } else { Stdio::piped() });
        let start = Instant::now();
        let mut output = String::new();
        let mut child = command.spawn().unwrap();
        if let Some(mut pipe) = child.stdout.take() {
            pipe.read_to_string(&mut output).unwrap();
        }
        let usage = child.wait4().unwrap();
        assert!(usage.status.success(), "{command:?}");
        Timing { seconds: start.elapsed().as_secs_f64(), bytes: usage.rusage.maxrss, output }
    };
    let start = Instant::now();
    let more = std::iter::from_fn(|| (start.elapsed().as_secs() < 2).then(run));
    Timing::quickest(more.take(200))
}

pub fn grundy(arguments: &str) -> Timing {
    time(Path::new(env!("CARGO_BIN_EXE_grundy")), arguments)
}

pub fn scratch() -> PathBuf {
    env!("CARGO_TARGET_TMPDIR").into()
}

/// A file of `../shared`. Without it, this says that the section is skipped.
pub fn shared(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(name);
    if !path.exists() {
        println!("skipped: {} is absent", path.display());
        return None;
    }
    Some(path)
}

/// The program of a crate, built for this processor.
pub fn installed(name: &str, version: &str) -> PathBuf {
    let mut install = Command::new(env!("CARGO"));
    install.args(["install", "--quiet", name, "--version", version, "--root"]).arg(scratch());
    assert!(install.env("RUSTFLAGS", "-C target-cpu=native").status().unwrap().success());
    scratch().join("bin").join(name)
}

/// Builds one of the C programs in `benches/baselines`.
pub fn built(name: &str) -> PathBuf {
    let source = format!("{}/benches/baselines/{name}.c", env!("CARGO_MANIFEST_DIR"));
    let program = scratch().join(name);
    let mut gcc = Command::new("gcc");
    gcc.args(["-O3", "-march=native", "-o"]).arg(&program).arg(source);
    gcc.args(cfg!(target_arch = "x86_64").then_some("-mprefer-vector-width=512"));
    assert!(gcc.status().unwrap().success());
    program
}

/// Builds and times one of those. Each command is timed only once in a run.
pub fn baseline(command: &str) -> Timing {
    static TIMED: LazyLock<Mutex<HashMap<String, Timing>>> = LazyLock::new(Mutex::default);
    let measure = || {
        let (name, arguments) = command.split_once(' ').unwrap();
        time(&built(name), arguments)
    };
    TIMED.lock().unwrap().entry(command.to_string()).or_insert_with(measure).clone()
}

pub fn heading(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
