//! Games solved for every size, and what a search for an automaton costs where there is none.

use crate::rules::{FIBONACCI, WIDER_WYTHOFF};
use crate::timing::{baseline, grundy, heading};

const MARK: &str = "rule(n: n-1; n/2 if n > 0)";

pub fn proofs() {
    let sweep = baseline("layer_sweep 1024 1024 1024");
    println!("`layer_sweep 1024 1024 1024` took {sweep}.\n");
    heading(&["`grundy solve …`", "time", "memory", "ratio", "`verify`", "`moves` near 10^100"]);
    for (name, game, heaps, options) in [
        ("`nim`, 4 heaps", "nim+nim+nim+nim", 4, ""),
        ("`nim --misere`, 3 heaps", "nim+nim+nim", 3, "--misere"),
        ("`nim + nim --of value`", "nim+nim", 2, "--of value"),
        ("`aux`", "aux", 3, ""),
        ("`moore(4,2)`", "moore(4,2)", 4, ""),
        ("`moore(5,3)`", "moore(5,3)", 5, ""),
        ("`slow(3,2)`", "slow(3,2)", 3, ""),
        ("`slow(4,2)`", "slow(4,2)", 4, ""),
        ("`circular(5,2)`", "circular(5,2)", 5, ""),
        ("`circular(5,3)`", "circular(5,3)", 5, ""),
        ("`vectors((2,3),(5,1))`", "vectors((2,3),(5,1))", 2, ""),
        ("taking up to a third", "rule(n: n-k for k in 1..n/3)", 1, ""),
        ("taking up to half", "rule(n: n-k for k in 1..n/2)", 1, ""),
        ("Mark", MARK, 1, ""),
        ("Mark, `--of value`", MARK, 1, "--of value"),
        ("`wythoff`", "wythoff", 2, ""),
        ("`wythoff --misere`", "wythoff", 2, "--misere"),
        ("Wythoff's game with a wider diagonal", WIDER_WYTHOFF, 2, ""),
        ("Fibonacci Nim", FIBONACCI, 2, ""),
        ("`block(wythoff, 1)`", "block(wythoff,1)", 2, ""),
        ("`block(wythoff, 2)`", "block(wythoff,2)", 2, ""),
        ("`block(wythoff, 3)`", "block(wythoff,3)", 2, ""),
        ("`block(wythoff, 7)`", "block(wythoff,7)", 2, ""),
    ] {
        let run = grundy(&format!("solve '{game}' {options} --certificate proof.json"));
        let check = grundy("verify proof.json");
        let far = ["10^100+7", "2*10^100+3", "10^100+91", "10^99", "10^100"][..heaps].join(" ");
        let options = options.replace("--of value", "--to 1");
        let moves = grundy(&format!("moves '{game}' {far} {options} --first 3 --quiet"));
        println!(
            "| {name} | {run} | {} | {} | {check} | {moves} |",
            run.memory(),
            run.beside(&sweep)
        );
    }
}

/// `--limit 1` ends a search at once, and leaves the choice of an engine as it is.
pub fn failed_attempts() {
    heading(&["`grundy …`", "time", "with `--limit 1`", "ratio"]);
    for command in [
        "value wythoff 2000 3000",
        "value 'rule(n: n-k for k in 2..n/3)' 10^7 --of outcome",
        "list 'pass(nim+nim+nim)' 0..400 0..400 0..400 1 --count",
        "list 'vectors((1,0)*,(0,1)*,(1,1)*,(1,2)*,(2,1)*)' 0..9999 0..9999 --count",
    ] {
        let (run, plain) = (grundy(command), grundy(&format!("{command} --limit 1")));
        assert_eq!(run.output, plain.output, "{command}");
        println!("| `{command}` | {run} | {plain} | {:.2} |", run.seconds / plain.seconds);
    }
}
