//! Games of one heap, beside ogsolve. That is under the GPL, so it is only installed and run.

use crate::timing::{baseline, grundy, heading, installed, shared, time};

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

/// The code, and the power of two that its published record has reached.
const RECORDS: [(&str, i32); 4] = [(".161", 38), (".014", 36), (".172", 36), (".6", 47)];
/// A short run and a long one, as powers of two. Their difference gives the rate once the rare heaps have ended.
const POWERS: [i32; 2] = [24, 28];

pub fn windows() {
    let Some(sums) = shared("data/octal_sums.txt") else { return };
    let sums = std::fs::read_to_string(sums).unwrap();
    heading(&["code", "to 2^24", "to 2^28", "memory", "heaps a second", "record", "estimate"]);
    for (code, record) in RECORDS {
        let [short, long] = POWERS.map(|power| {
            let run = grundy(&format!("table octal({code}) 1..2^{power} --summary"));
            let figures = ["cells", "sum", "max", "zeros"].map(|word| run.figure(word));
            let line = format!("{code} {power} {}", figures.join(" "));
            assert!(code == ".6" || sums.lines().any(|published| published == line), "{line}");
            run
        });
        let rate = (2f64.powi(POWERS[1]) - 2f64.powi(POWERS[0])) / (long.seconds - short.seconds);
        let hours = 2f64.powi(record) / rate / 3600.0;
        let estimate = match hours {
            ..100.0 => format!("{hours:.0} hours"),
            _ => format!("{:.0} days", hours / 24.0),
        };
        let millions = rate / 1e6;
        let memory = long.memory();
        println!(
            "| {code} | {short} | {long} | {memory} | {millions:.1} million | 2^{record} | {estimate} |"
        );
    }
}

pub fn sieve() {
    heading(&["`grundy …`", "time", "memory", "`by_hand`", "time", "ratio"]);
    let command = "list sub(squares) 0..3*10^7 --count";
    let job = "squares 30000000";
    let run = grundy(command);
    let by_hand = baseline(&format!("by_hand {job}"));
    assert_eq!(run.output.trim(), by_hand.figure("figure"));
    let ratio = run.beside(&by_hand);
    println!("| `{command}` | {run} | {} | `{job}` | {by_hand} | {ratio} |", run.memory());
}

pub fn long_runs() {
    heading(&["`grundy …`", "time", "memory", "result"]);
    let commands = [
        "table sub(squares) 0..10^7 --summary",
        "table sub(primes) 0..10^6 --summary",
        "table grundy 0..10^6 --summary",
        "table octal(.f6) 0..10000 --summary",
        "table octal(.f6) 0..20000 --summary",
        "table octal(.f6) 0..40000 --summary",
        "period sub(5000,10001,15001) 0..",
        "period octal(.376) 0.. --limit 10^7",
        "period octal(.354) 0.. --limit 3*10^7",
        "period octal(.1777) 0.. --limit 3*10^8",
    ];
    for command in commands {
        let run = grundy(command);
        let is_table = command.starts_with("table");
        let result =
            if is_table { format!("max {}", run.figure("max")) } else { run.output.trim().into() };
        println!("| `{command}` | {run} | {} | {result} |", run.memory());
    }
}
