//! Auxiliary Nim.

use grundy::Vectors;

use crate::timing::{Timing, baseline, grundy, heading};

const CUBE: &str = "layer_sweep 1024 1024 1024";

/// The arguments of `grundy table`, the baseline, and the word before the baseline's sum.
const TABLES: [(&str, &str, &str); 5] = [
    ("aux 0..1023 0..1023 0..1023 --summary", CUBE, "values"),
    ("aux 0..1023 0..1023 0..1023 --format npy >", CUBE, ""),
    ("nim 0..4095 0..4095 --of threshold --summary", "value_sweep 4096", "thresholds"),
    ("aux 0..1 0..4095 0..4095 --summary", "layer_sweep 2 4096 4096", "values"),
    ("aux 0..47 0..47 0..47 0..47 --summary", "option_scan 48 12 13 14", "values"),
];

fn shown(arguments: &str) -> String {
    format!("`{}`", arguments.replace('>', "> /dev/null"))
}

pub fn compare(arguments: &str, command: &str, word: &str) {
    row(arguments, command, &baseline(command), word);
}

/// Prints one row, once the two programs have been seen to agree.
pub fn row(arguments: &str, command: &str, other: &Timing, word: &str) {
    let run = grundy(&format!("table {arguments}"));
    if !word.is_empty() {
        assert_eq!(run.figure("sum"), other.figure(word), "{arguments}");
    }
    let memory = run.memory();
    let ratio = run.beside(other);
    println!("| {} | {run} | {memory} | `{command}` | {other} | {ratio} |", shown(arguments));
}

pub const COMPARISON: [&str; 6] =
    ["`grundy table …`", "time", "memory", "baseline", "time", "ratio"];

pub fn tables() {
    heading(&COMPARISON);
    TABLES.into_iter().for_each(|(arguments, command, word)| compare(arguments, command, word));
}

/// The gain from each vector level on one thread, and then from the second thread.
pub fn machine() {
    let levels = Vectors::available().into_iter().map(|level| format!("{level:?}").to_lowercase());
    let mut flags: Vec<_> = levels.map(|level| format!("--threads 1 --vectors {level}")).collect();
    flags.push("--threads 2".to_string());
    let titles: Vec<_> = flags.iter().map(|flags| format!("`{flags}`")).collect();
    heading(&[vec!["`grundy table …`"], titles.iter().map(String::as_str).collect()].concat());
    for (arguments, ..) in TABLES {
        let timings: Vec<Timing> =
            flags.iter().map(|flags| grundy(&format!("table {flags} {arguments}"))).collect();
        let gains =
            timings.windows(2).map(|pair| format!(" {}, {} |", pair[1], pair[1].beside(&pair[0])));
        println!("| {} | {} |{}", shown(arguments), timings[0], gains.collect::<String>());
    }
}

pub fn thresholds() {
    heading(&["side", "time", "memory", "sum"]);
    for side in [1024, 2048, 4096, 8192, 16384] {
        let run = grundy(&format!("table nim 0..{side}-1 0..{side}-1 --of threshold --summary"));
        println!("| {side} | {run} | {} | {} |", run.memory(), run.figure("sum"));
    }
}

pub fn shapes() {
    heading(&COMPARISON);
    let heights = [1, 2, 4, 5, 9, 33, 129].map(|height| [height, 1100, 1300]);
    for [a, b, c] in heights.into_iter().chain([[129; 3], [513; 3], [700, 33, 2000]]) {
        let arguments = format!("aux 0..{} 0..{} 0..{} --summary", a - 1, b - 1, c - 1);
        compare(&arguments, &format!("layer_sweep {a} {b} {c}"), "values");
    }
    println!();
    heading(&["`grundy table aux 0..2 0..12 0..LENGTH --summary`", "time", "memory"]);
    for length in ["10^5", "10^6", "10^7"] {
        let run = grundy(&format!("table aux 0..2 0..12 0..{length} --summary"));
        println!("| {length} | {run} | {} |", run.memory());
    }
}

pub fn theory() {
    heading(&["`grundy …`", "time"]);
    let commands = [
        "--version",
        "value aux 2^9998-1 2^9999+3 2^9999+2^9998",
        "value aux 2^9999 2^9999+5 2^9999+6",
        "value aux 3 3^6309+4 3^6309+9",
        "value aux 1 3^3000 3^6309",
        "value aux 1 24 2^9999+10",
        "gaps nim 3^6309 5^4306 --from 7^3000 --first 1",
        "table aux 0..3 2^80..2^80+15 2^80..2^80+15",
        "value 'sub(1,2) | sub(1,3,4)' 10^18 10^18+5",
        "gaps 'nim | wythoff' 2 3 10^18",
        "theorems --verify",
    ];
    for command in commands {
        println!("| `{}` | {} |", command.replace('|', "\\|"), grundy(command));
    }
    println!();
    heading(&["`grundy period …`", "time", "memory", &format!("beside `{CUBE}`")]);
    let run = grundy("period aux 1 0..511 0..");
    println!("| `aux 1 0..511 0..` | {run} | {} | {} |", run.memory(), run.beside(&baseline(CUBE)));
}
