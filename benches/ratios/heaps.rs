//! Games of one heap, beside ogsolve. That is under the GPL, so it is only installed and run.

use crate::timing::{grundy, heading, installed, time};

/// The code, the heaps, and the quickest of ogsolve's methods for it.
const OCTALS: [(&str, u64, &str); 4] = [
    (".161", 1_000_000, "rc2s"),
    (".6", 1_000_000, "rc2"),
    (".007", 100_000, "naive"),
    (".56", 700_000, "rcs"),
];

pub fn octal() {
    let ogsolve = installed("ogsolve", "0.0.7");
    heading(&["code", "heaps", "time", "memory", "ogsolve", "time", "ratio"]);
    for (code, heaps, method) in OCTALS {
        let run = grundy(&format!("table octal({code}) 0..{heaps} --summary"));
        let other = time(&ogsolve, &format!("{code} -n {heaps} -m {method}"));
        let last = grundy(&format!("value octal({code}) {heaps}"));
        assert_eq!(last.output.trim(), other.figure(&format!("{heaps}:")), "{code}");
        let memory = run.memory();
        let ratio = run.beside(&other);
        println!("| {code} | {heaps} | {run} | {memory} | `-m {method}` | {other} | {ratio} |");
    }
}

pub fn long_runs() {
    heading(&["`grundy …`", "time", "memory", "result"]);
    let commands = [
        "table sub(squares) 0..10^7 --summary",
        "table sub(primes) 0..10^6 --summary",
        "table grundy 0..10^6 --summary",
        "table sub(2,5,7) 0..10^8 --summary",
        "table sub(2,5,7) 0..10^9 --summary",
        "period sub(5000,10001,15001) 0..",
        "period octal(.376) 0.. --limit 10^7",
        "period octal(.354) 0.. --limit 3*10^7",
    ];
    for command in commands {
        let run = grundy(command);
        let is_table = command.starts_with("table");
        let result =
            if is_table { format!("max {}", run.figure("max")) } else { run.output.trim().into() };
        println!("| `{command}` | {run} | {} | {result} |", run.memory());
    }
}
